package dev.logbridge.translator.aggregation.metric;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Aggregate;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.read.Reader;
import dev.logbridge.translator.aggregation.plan.Cell;
import dev.logbridge.translator.aggregation.plan.Execution;
import dev.logbridge.translator.aggregation.plan.Expressions;
import dev.logbridge.translator.aggregation.plan.Node;
import dev.logbridge.translator.aggregation.plan.Scope;
import dev.logbridge.translator.aggregation.plan.Source;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** {@code median_absolute_deviation}: each bucket's median first, and then one statement for the distances from it. */
record MedianDeviationNode(Source source, Execution execution) implements Node {
    @Override
    public List<Calculation> needs() {
        return median(source.numbers());
    }

    private static List<Calculation> median(Expression values) {
        return List.of(Calculation.of(new Aggregate.Quantiles(values, List.of(0.5))));
    }

    private static double median(Cell cell) {
        return Distributions.quantiles(cell, 0, 1)[0];
    }

    @Override
    public Reader open(Scope scope, Supplier<List<Cell>> parents) {
        List<Cell> filled = parents.get().stream()
                .filter(cell -> !Double.isNaN(median(cell)))
                .toList();
        Map<List<Value>, Cell> found =
                filled.isEmpty() ? Map.of() : execution.queryEach(scope, median(distances(scope, filled)));
        return parent -> {
            Cell cell = found.get(parent.keys());
            double deviation = cell == null ? Double.NaN : median(cell);
            return Numbers.single("median_absolute_deviation", deviation, !Double.isNaN(deviation), source);
        };
    }

    private Expression distances(Scope scope, List<Cell> buckets) {
        Expression middle = scope.perBucket(buckets, MedianDeviationNode::median);
        return Expressions.call(
                BasicFunction.ABS,
                ValueType.DOUBLE,
                Expressions.call(BasicFunction.SUBTRACT, ValueType.DOUBLE, source.doubles(), middle));
    }
}
