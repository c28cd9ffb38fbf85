package dev.logbridge.translator.aggregation.result;

import org.jspecify.annotations.Nullable;

/** A result with no buckets. */
public non-sealed interface Metric extends Result {
    /**
     * The number that a path reads. With no data it is NaN or infinite, except for sums and counts.
     *
     * @param property what follows the name in the path, such as {@code avg} or {@code 99.0}, if anything does
     * @throws dev.logbridge.dsl.RequestException if the metric has no such number
     */
    double value(@Nullable String property);
}
