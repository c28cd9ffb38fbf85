package dev.logbridge.dsl.pipeline;

import dev.logbridge.dsl.script.Script;

/** How a parent pipeline turns one series of values into another. */
public sealed interface SeriesFunction {
    /** @param unitMillis 0 if the change is not also given per unit of time */
    record Derivative(long unitMillis) implements SeriesFunction {}

    record CumulativeSum() implements SeriesFunction {}

    record CumulativeCardinality() implements SeriesFunction {}

    record SerialDifference(int lag) implements SeriesFunction {}

    record MovingFunction(Script script, int window, int shift) implements SeriesFunction {}

    /** A model reads only the settings that it has. */
    record MovingAverage(
            Model model, int window, double alpha, double beta, double gamma, int period, boolean multiplicative)
            implements SeriesFunction {
        public enum Model {
            SIMPLE,
            LINEAR,
            EWMA,
            HOLT,
            HOLT_WINTERS
        }
    }

    enum Normalization implements SeriesFunction {
        RESCALE_0_1,
        RESCALE_0_100,
        PERCENT_OF_SUM,
        MEAN,
        Z_SCORE,
        SOFTMAX
    }
}
