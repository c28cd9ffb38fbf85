package dev.logbridge.translator.pipeline;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.pipeline.Pipeline;
import dev.logbridge.dsl.pipeline.Pipeline.GapPolicy;
import dev.logbridge.dsl.pipeline.SeriesFunction;
import dev.logbridge.translator.aggregation.result.Bucket;
import dev.logbridge.translator.aggregation.result.Metric;
import dev.logbridge.translator.script.MovingFunctions;
import dev.logbridge.translator.script.ScriptInterpreter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/** The parent pipelines that read one value from each bucket. */
final class SeriesStage implements Stage {
    private final Pipeline.Series series;
    private final List<String> path;
    private final Numbers numbers;
    private final ToDoubleFunction<double[]> overWindow;

    SeriesStage(Pipeline.Series series) {
        this.series = series;
        this.path = series.input().path().steps();
        this.numbers = new Numbers(series.input().format());
        this.overWindow = switch (series.function()) {
            case SeriesFunction.MovingFunction function -> scripted(ScriptInterpreter.of(function.script(), "values"));
            case SeriesFunction.MovingAverage average -> window -> average(average, window);
            default -> _ -> Double.NaN;
        };
    }

    @Override
    public void run(List<Bucket> buckets, BiConsumer<Integer, Metric> results) {
        BiConsumer<Integer, Double> plain = (index, value) -> results.accept(index, numbers.simple(value));
        GapPolicy gaps = series.input().gaps();
        switch (series.function()) {
            case SeriesFunction.Derivative(long unitMillis) -> derive(buckets, unitMillis, results);
            case SeriesFunction.CumulativeSum _ -> {
                double[] values = values(buckets, GapPolicy.INSERT_ZEROS);
                double sum = 0;
                for (int i = 0; i < values.length; i++) {
                    sum += Double.isNaN(values[i]) ? 0 : values[i];
                    plain.accept(i, sum);
                }
            }
            case SeriesFunction.CumulativeCardinality _ -> accumulateDistinct(buckets, results);
            case SeriesFunction.SerialDifference(int lag) -> {
                double[] values = values(buckets, gaps);
                for (int i = lag; i < values.length; i++) {
                    if (!Double.isNaN(values[i] - values[i - lag])) {
                        plain.accept(i, values[i] - values[i - lag]);
                    }
                }
            }
            case SeriesFunction.MovingFunction(var _, int window, int shift) ->
                slide(values(buckets, gaps), window, shift, 0, plain);
            case SeriesFunction.MovingAverage average -> {
                boolean seasonal = average.model() == SeriesFunction.MovingAverage.Model.HOLT_WINTERS;
                slide(values(buckets, gaps), average.window(), 0, seasonal ? 2 * average.period() : 1, plain);
            }
            case SeriesFunction.Normalization method -> {
                double[] values = values(buckets, GapPolicy.SKIP);
                DoubleUnaryOperator scale = normalizer(method, withoutGaps(values));
                for (int i = 0; i < values.length; i++) {
                    plain.accept(i, scale.applyAsDouble(values[i]));
                }
            }
        }
    }

    private double[] values(List<Bucket> buckets, GapPolicy gaps) {
        return buckets.stream()
                .mapToDouble(bucket -> BucketValues.orNaN(bucket, path, gaps))
                .toArray();
    }

    private static double[] withoutGaps(double[] values) {
        return DoubleStream.of(values).filter(value -> !Double.isNaN(value)).toArray();
    }

    private void derive(List<Bucket> buckets, long unitMillis, BiConsumer<Integer, Metric> results) {
        Double previous = null;
        for (int i = 0; i < buckets.size(); i++) {
            Double value =
                    BucketValues.read(buckets.get(i), path, series.input().gaps());
            if (previous != null && value != null) {
                double elapsed = (long) buckets.get(i).key().asDouble()
                        - (long) buckets.get(i - 1).key().asDouble();
                results.accept(i, numbers.derivative(value - previous, unitMillis > 0 ? elapsed / unitMillis : 0));
            }
            previous = value;
        }
    }

    private void accumulateDistinct(List<Bucket> buckets, BiConsumer<Integer, Metric> results) {
        List<String> running = List.of(series.input().path().first(), "_cumulative");
        double distinct = 0;
        for (int i = 0; i < buckets.size(); i++) {
            Double value = BucketValues.inBucket(buckets.get(i), running);
            if (value == null) {
                throw RequestException.illegalArgument("buckets_path must reference a cardinality aggregation");
            }
            distinct = Double.isNaN(value) ? distinct : Math.max(distinct, value);
            results.accept(i, numbers.whole((long) distinct));
        }
    }

    /** Gaps get no result and take no place in a window. */
    private void slide(double[] values, int window, int shift, int leastValues, BiConsumer<Integer, Double> results) {
        double[] present = withoutGaps(values);
        long seen = 0;
        for (int i = 0; i < values.length; i++) {
            if (!Double.isNaN(values[i])) {
                int from = Math.clamp(seen - window + shift, 0, present.length);
                int to = Math.clamp(seen + shift, 0, present.length);
                if (to - from >= leastValues) {
                    results.accept(i, overWindow.applyAsDouble(Arrays.copyOfRange(present, from, to)));
                }
                seen++;
            }
        }
    }

    private static ToDoubleFunction<double[]> scripted(ScriptInterpreter script) {
        return window -> {
            List<Double> values = DoubleStream.of(window).boxed().collect(Collectors.toCollection(ArrayList::new));
            Object result = script.run(Map.of("values", values));
            return result == null ? 0 : ScriptStage.number(result);
        };
    }

    private static double average(SeriesFunction.MovingAverage average, double[] window) {
        return switch (average.model()) {
            case SIMPLE -> MovingFunctions.average(window);
            case LINEAR -> MovingFunctions.linearAverage(window);
            case EWMA -> MovingFunctions.exponentialAverage(window, average.alpha());
            case HOLT -> MovingFunctions.holt(window, average.alpha(), average.beta());
            case HOLT_WINTERS ->
                MovingFunctions.holtWinters(
                        window,
                        average.alpha(),
                        average.beta(),
                        new MovingFunctions.Season(average.gamma(), average.period(), average.multiplicative()));
        };
    }

    private static DoubleUnaryOperator normalizer(SeriesFunction.Normalization method, double[] values) {
        DoubleSummaryStatistics all = DoubleStream.of(values).summaryStatistics();
        double range = all.getMax() - all.getMin();
        return switch (method) {
            case RESCALE_0_1 -> value -> (value - all.getMin()) / range;
            case RESCALE_0_100 -> value -> 100 * (value - all.getMin()) / range;
            case PERCENT_OF_SUM -> value -> value / all.getSum();
            case MEAN -> value -> (value - all.getAverage()) / range;
            case Z_SCORE -> {
                double deviation = MovingFunctions.deviation(values, all.getAverage());
                yield value -> (value - all.getAverage()) / deviation;
            }
            case SOFTMAX -> {
                double total = DoubleStream.of(values).map(Math::exp).sum();
                yield value -> Math.exp(value) / total;
            }
        };
    }
}
