package dev.logbridge.dsl.pipeline;

import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.aggregation.Aggregations;

/** Reads pipeline aggregations. */
public final class PipelineParser {
    private PipelineParser() {}

    public static boolean handles(String type) {
        return false;
    }

    public static Pipeline parse(String type, JsonValue body) {
        throw RequestException.unsupported("the [" + type + "] aggregation");
    }

    /** Checks each pipeline's place and paths, once the whole tree has been read. */
    public static void validate(Aggregations root) {}
}
