package dev.logbridge.translator.aggregation.metric;

import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Aggregate;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.SortKey;
import dev.logbridge.platform.read.Reader;
import dev.logbridge.translator.aggregation.plan.Cell;
import dev.logbridge.translator.aggregation.plan.Node;
import dev.logbridge.translator.aggregation.plan.Scope;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A metric that costs no statement: its calculations join those of the enclosing buckets.
 *
 * @param columns which calculation, if any, holds the number that a path names
 */
record Folded(List<Calculation> needs, Function<String, Optional<Column>> columns, Node.Reader reader) implements Node {
    /** @param quantile which of a calculation's quantiles, and otherwise 0 */
    record Column(int calculation, int quantile) {}

    static Folded of(List<Aggregate> aggregates, Node.Reader reader) {
        return new Folded(aggregates.stream().map(Calculation::of).toList(), _ -> Optional.empty(), reader);
    }

    /** Names the first calculations, so that ClickHouse can sort buckets by them. */
    Folded sortableBy(String... names) {
        List<String> known = List.of(names);
        return sortableBy(
                name -> known.contains(name) ? Optional.of(new Column(known.indexOf(name), 0)) : Optional.empty());
    }

    Folded sortableBy(Function<String, Optional<Column>> named) {
        return new Folded(needs, named, reader);
    }

    @Override
    public Reader open(Scope scope, Supplier<List<Cell>> parents) {
        return reader;
    }

    @Override
    public boolean hasStatements() {
        return false;
    }

    @Override
    public Optional<SortKey> sortKey(List<String> path, @Nullable String property, boolean descending, int offset) {
        return columns.apply(property == null ? Numbers.VALUE : property).map(column -> {
            Aggregate aggregate = needs.get(column.calculation()).aggregate();
            ValueType type = switch (aggregate) {
                case Aggregate.Min min -> min.input().type();
                case Aggregate.Max max -> max.input().type();
                case Aggregate.Count _, Aggregate.ValueCount _, Aggregate.DistinctCount _ -> ValueType.LONG;
                case Aggregate.Sum _, Aggregate.Average _, Aggregate.Quantiles _ -> ValueType.DOUBLE;
            };
            // The least of no values sorts as infinity, the greatest as minus infinity, and the rest come last.
            boolean missingFirst = descending ? aggregate instanceof Aggregate.Min : aggregate instanceof Aggregate.Max;
            return new SortKey(
                    new Expression.Result(offset + column.calculation(), column.quantile(), type),
                    descending,
                    missingFirst);
        });
    }
}
