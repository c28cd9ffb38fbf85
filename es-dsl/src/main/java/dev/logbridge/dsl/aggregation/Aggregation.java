package dev.logbridge.dsl.aggregation;

import org.jspecify.annotations.Nullable;

/**
 * @param type the kind as requests spell it, such as {@code date_histogram}
 * @param meta JSON to echo in the reply
 */
public record Aggregation(
        String name, String type, @Nullable String meta, Spec spec, Aggregations children) {}
