package dev.logbridge.translator.script;

import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;

/** The window functions of {@code moving_fn}, which {@code moving_avg} shares. They pass over NaN. */
public final class MovingFunctions {
    /** Keeps a multiplicative season from dividing by zero. */
    private static final double PADDING = 1e-10;

    private MovingFunctions() {}

    static double call(String name, Arguments arguments) {
        if (arguments.values().isEmpty()) {
            throw arguments.unsupported(name);
        }
        List<?> window = arguments.as(List.class, 0);
        double[] values = window.stream()
                .mapToDouble(value -> Operations.number(value).doubleValue())
                .filter(value -> !Double.isNaN(value))
                .toArray();
        return switch (arguments.signature(name)) {
            case "max/1" -> DoubleStream.of(values).max().orElse(Double.NaN);
            case "min/1" -> DoubleStream.of(values).min().orElse(Double.NaN);
            case "sum/1" -> DoubleStream.of(values).sum();
            case "unweightedAvg/1" -> average(values);
            case "stdDev/2" -> deviation(values, arguments.number(1));
            case "linearWeightedAvg/1" -> linearAverage(values);
            case "ewma/2" -> exponentialAverage(values, arguments.number(1));
            case "holt/3" -> holt(values, arguments.number(1), arguments.number(2));
            case "holtWinters/6" -> {
                var season = new Season(arguments.number(3), arguments.index(4), arguments.as(Boolean.class, 5));
                yield values.length == 0
                        ? Double.NaN
                        : holtWinters(values, arguments.number(1), arguments.number(2), season);
            }
            default ->
                throw Classes.unsupported(
                        "MovingFunctions", name, arguments.values().size());
        };
    }

    public record Season(double gamma, int period, boolean multiplicative) {}

    public static double average(double[] values) {
        return DoubleStream.of(values).reduce(0, Double::sum) / values.length;
    }

    public static double deviation(double[] values, double mean) {
        return Math.sqrt(average(DoubleStream.of(values)
                .map(value -> (value - mean) * (value - mean))
                .toArray()));
    }

    /** The total weight starts at 1, not 0, as it does in Elasticsearch. */
    public static double linearAverage(double[] values) {
        double total = 0;
        long weights = 1;
        for (int i = 0; i < values.length; i++) {
            total += values[i] * (i + 1);
            weights += i + 1;
        }
        return values.length == 0 ? Double.NaN : total / weights;
    }

    public static double exponentialAverage(double[] values, double alpha) {
        return DoubleStream.of(values)
                .reduce((average, value) -> value * alpha + average * (1 - alpha))
                .orElse(Double.NaN);
    }

    /** Double exponential smoothing. */
    public static double holt(double[] values, double alpha, double beta) {
        double level = values.length == 0 ? Double.NaN : values[0];
        double trend = 0;
        for (int i = 1; i < values.length; i++) {
            double previous = level;
            level = alpha * values[i] + (1 - alpha) * (previous + trend);
            trend = beta * (level - previous) + (1 - beta) * trend;
        }
        return level;
    }

    /** Triple exponential smoothing, started from the first two periods. */
    public static double holtWinters(double[] window, double alpha, double beta, Season season) {
        int period = season.period();
        if (period < 1 || window.length < 2L * period) {
            throw new IllegalArgumentException("Holt-Winters aggregation requires at least (2 * period == 2 * " + period
                    + " == " + 2L * period + ") data-points to function.  Only [" + window.length + "] were provided.");
        }
        boolean scales = season.multiplicative();
        double[] values = DoubleStream.of(window)
                .map(value -> value + (scales ? PADDING : 0))
                .toArray();
        double level = average(Arrays.copyOf(values, period));
        double trend = 0;
        double[] seasonal = new double[values.length];
        for (int i = 0; i < period && level != 0; i++) {
            seasonal[i] = values[i] / level;
        }
        for (int i = period; i < values.length; i++) {
            double last = seasonal[i - period];
            double expected = level + trend;
            double previous = level;
            level = alpha * (scales ? values[i] / last : values[i] - last) + (1 - alpha) * expected;
            double observed = scales ? values[i] / expected : values[i] - (previous - trend);
            trend = beta * (level - previous) + (1 - beta) * trend;
            seasonal[i] = season.gamma() * observed + (1 - season.gamma()) * last;
        }
        double factor = seasonal[values.length - period];
        return scales ? (level + trend) * factor : level + trend + factor;
    }
}
