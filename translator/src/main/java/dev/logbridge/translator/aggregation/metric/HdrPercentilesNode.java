package dev.logbridge.translator.aggregation.metric;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Aggregate;
import dev.logbridge.platform.query.BucketFunction;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.aggregation.plan.Cell;
import dev.logbridge.translator.aggregation.plan.Execution;
import dev.logbridge.translator.aggregation.plan.Expressions;
import dev.logbridge.translator.aggregation.plan.Node;
import dev.logbridge.translator.aggregation.plan.Scope;
import dev.logbridge.translator.aggregation.plan.Source;
import dev.logbridge.translator.aggregation.result.Result;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Percentiles as an HDR histogram gives them: one of the values themselves, rounded up to the end of its slot. That
 * value is the greatest that does not exceed the interpolated percentile, so a second statement finds it.
 */
record HdrPercentilesNode(
        Source source,
        Aggregate.Quantiles quantiles,
        int digits,
        Execution execution,
        Function<double[], Result> results)
        implements Node {
    @Override
    public List<Calculation> needs() {
        Test positive = new Test.Range(new Value.Real(0), false, null, false);
        return List.of(
                Calculation.of(quantiles),
                Calculation.of(new Aggregate.Min(Expressions.where(source.doubles(), positive))));
    }

    @Override
    public Reader open(Scope scope, Supplier<List<Cell>> parents) {
        List<Double> levels = quantiles.levels();
        List<Cell> filled = parents.get().stream()
                .filter(cell -> !cell.values().getFirst().asList().isEmpty())
                .toList();
        Map<List<Value>, Cell> found = filled.isEmpty()
                ? Map.of()
                : execution.queryEach(
                        scope,
                        IntStream.range(0, levels.size())
                                .mapToObj(i -> valueAt(i, scope, filled))
                                .toList());
        return parent -> {
            Cell cell = found.get(parent.keys());
            return results.apply(IntStream.range(0, levels.size())
                    .mapToDouble(
                            i -> cell == null ? Double.NaN : round(cell.number(i), parent.number(1), levels.get(i) > 0))
                    .toArray());
        };
    }

    private Calculation valueAt(int level, Scope scope, List<Cell> buckets) {
        Expression bound = scope.perBucket(
                buckets, cell -> cell.values().getFirst().asList().get(level).asDouble());
        return Calculation.of(
                new Aggregate.Max(Expressions.call(BucketFunction.AT_MOST, ValueType.DOUBLE, source.doubles(), bound)));
    }

    /** Each power of two is cut into equal slots, and those of the least positive value are the histogram's unit. */
    private double round(double value, double least, boolean up) {
        if (!(value > 0)) {
            return value;
        }
        double slots = Long.highestOneBit(2 * (long) Math.pow(10, digits) - 1);
        double width = Math.scalb(1 / slots, Math.getExponent(value));
        double unit = Math.scalb(1 / slots, Math.getExponent(least));
        return Math.floor(value / width) * width + (up ? width - unit : 0);
    }
}
