package dev.logbridge.dsl.aggregation;

import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;

/** Reads the value of {@code aggs}. */
public final class AggregationParser {
    private AggregationParser() {}

    public static Aggregations parse(JsonValue value) {
        throw RequestException.unsupported("aggregations");
    }
}
