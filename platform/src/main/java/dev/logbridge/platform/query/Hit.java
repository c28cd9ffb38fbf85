package dev.logbridge.platform.query;

import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.Value;
import java.util.List;

/**
 * @param sequence identifies the log in its namespace, grows with arrival and stays below 2^53
 * @param sortValues one per sort key, {@code None} where the log has no value
 * @param values one list per requested expression
 */
public record Hit(
        Namespace namespace, long sequence, List<Value> keys, List<Value> sortValues, List<List<Value>> values) {}
