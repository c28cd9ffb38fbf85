package dev.logbridge.translator.aggregation.metric;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.aggregation.Aggregation;
import dev.logbridge.dsl.aggregation.BucketOrder;
import dev.logbridge.dsl.aggregation.BucketSpec;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Aggregate;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.query.Step;
import dev.logbridge.platform.read.Reader;
import dev.logbridge.translator.aggregation.plan.Cell;
import dev.logbridge.translator.aggregation.plan.Execution;
import dev.logbridge.translator.aggregation.plan.Node;
import dev.logbridge.translator.aggregation.plan.Place;
import dev.logbridge.translator.aggregation.plan.Scope;
import dev.logbridge.translator.aggregation.plan.Source;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** {@code value_count} and {@code cardinality}. */
final class Counts {
    /** The property that a {@code cumulative_cardinality} pipeline reads. */
    private static final String CUMULATIVE = "_cumulative";

    private Counts() {}

    static Node values(Source source, boolean scripted, Place place) {
        return Folded.of(
                        List.of(new Aggregate.ValueCount(docValues(source, scripted))),
                        cell -> Numbers.count("value_count", place.scale(cell.count())))
                .sortableBy(Numbers.VALUE);
    }

    /** Elasticsearch keeps a document's repeated numbers, but each of its strings and addresses only once. */
    static Expression docValues(Source source, boolean scripted) {
        boolean set = source.kind() == Source.Kind.STRING || source.kind() == Source.Kind.IP;
        return set && !scripted && !source.isUnmapped() ? new Expression.Distinct(source.values()) : source.values();
    }

    static Node distinct(Source source, int exactUpTo, Place place) {
        if (place.sampleRate() < 1) {
            throw RequestException.illegalArgument("[random_sampler] does not support sampling [cardinality]");
        }
        List<Aggregate> aggregates = List.of(new Aggregate.DistinctCount(source.values(), exactUpTo));
        Aggregation parent = place.parent();
        boolean accumulated = parent != null
                && parent.spec().isHistogram()
                && parent.children().pipelines().stream()
                        .anyMatch(each -> each.type().equals("cumulative_cardinality"));
        if (parent == null || !accumulated) {
            return Folded.of(aggregates, cell -> Numbers.count("cardinality", cell.count()))
                    .sortableBy(Numbers.VALUE);
        }
        List<BucketOrder> order = switch (parent.spec()) {
            case BucketSpec.Histogram histogram -> histogram.layout().order();
            case BucketSpec.DateHistogram histogram -> histogram.layout().order();
            default -> List.of(BucketOrder.BY_KEY);
        };
        if (!order.getFirst().equals(BucketOrder.BY_KEY)) {
            throw RequestException.unsupported("[cumulative_cardinality] in a histogram with an [order]");
        }
        return new Accumulated(List.of(Calculation.of(aggregates.getFirst())), source.values(), place.execution());
    }

    /** Also counts the values seen in the histogram so far, from the first bucket that holds each. */
    private record Accumulated(List<Calculation> needs, Expression values, Execution execution) implements Node {
        @Override
        public Reader open(Scope scope, Supplier<List<Cell>> parents) {
            int depth = scope.depth() - 1;
            var totals = new HashMap<List<Value>, TreeMap<Double, Long>>();
            Cell.byParent(firstBuckets(scope), depth).forEach((histogram, cells) -> {
                var running = new TreeMap<Double, Long>();
                cells.stream()
                        .filter(cell -> !Double.isNaN(cell.number(0)))
                        .forEach(cell -> running.merge(cell.number(0), 1L, Long::sum));
                var seen = new AtomicLong();
                running.replaceAll((_, added) -> seen.addAndGet(added));
                totals.put(histogram, running);
            });
            return cell -> {
                Map.Entry<Double, Long> total = totals.getOrDefault(cell.keys().subList(0, depth), new TreeMap<>())
                        .floorEntry(cell.key().asDouble());
                return Numbers.of(
                        "cardinality",
                        Map.of(Numbers.VALUE, cell.number(0), CUMULATIVE, total == null ? 0.0 : total.getValue()),
                        json -> json.writeNumberField(Numbers.VALUE, cell.count()));
            };
        }

        private List<Cell> firstBuckets(Scope scope) {
            if (scope.filter().equals(Filter.NONE)) {
                return List.of();
            }
            if (!(scope.steps().getLast() instanceof Step.GroupBy(Expression axis))) {
                throw RequestException.unsupported("[cumulative_cardinality] with a [min_doc_count] above 1");
            }
            var outer = new Scope(
                    scope.filter(),
                    scope.steps().subList(0, scope.steps().size() - 1),
                    scope.keys().subList(0, scope.depth() - 1));
            return execution.query(
                    outer.groupBy(values),
                    List.of(Calculation.of(new Aggregate.Min(axis))),
                    Selection.all(execution.maxCandidates()));
        }
    }
}
