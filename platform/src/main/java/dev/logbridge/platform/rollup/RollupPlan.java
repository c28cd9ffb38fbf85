package dev.logbridge.platform.rollup;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Aggregate;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Group;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.platform.query.QueryTrees;
import dev.logbridge.platform.query.Step;
import dev.logbridge.platform.query.TimeWindow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query taken apart into shapes that rollups can hold, and the way to put its answer together from them. Counts, sums
 * and extremes share the first shape. A distinct count or a quantile has a shape of its own, keyed by the value too.
 */
final class RollupPlan {
    private static final List<Long> WIDTHS = Stream.of(
                    "P1D", "PT6H", "PT1H", "PT30M", "PT15M", "PT5M", "PT1M", "PT30S", "PT10S", "PT1S")
            .map(text -> Duration.parse(text).toMillis())
            .toList();
    /** With fewer slices than this, the two edges would be much of the range. */
    private static final int ENOUGH_SLICES = 48;

    private static final int MAX_SLICES = 5000;

    final long from;
    final long to;
    private final GroupedQuery query;
    private final Timeline timeline;
    private final List<Step> steps = new ArrayList<>();
    private final List<Filter> keptKeys = new ArrayList<>();
    private final List<Calculation> measures = new ArrayList<>(List.of(Calculation.COUNT));
    private final List<Calculation> byValue = new ArrayList<>();
    private final List<Output> outputs = new ArrayList<>();
    private final List<Shape> shapes = new ArrayList<>();
    private @Nullable TimeBuckets buckets;

    /** Makes one calculation's result for a group. */
    private interface Output {
        Value of(Totals totals, int group, List<Map<List<Value>, ValueCounts>> values);
    }

    private RollupPlan(GroupedQuery query, Timeline timeline, long from, long to) {
        this.query = query;
        this.timeline = timeline;
        this.from = from;
        this.to = to;
    }

    static Optional<RollupPlan> of(GroupedQuery query, Timeline timeline) {
        TimeWindow window = TimeWindow.of(query.filter(), timeline.timeField());
        long from = Math.max(window.from(), timeline.bounds().earliest());
        long to = Math.min(window.to(), timeline.bounds().latest());
        boolean sane = from <= to && Math.max(Math.abs((double) from), Math.abs((double) to)) < Long.MAX_VALUE / 4.0;
        if (!sane || (!window.bounded() && timeline.hasUntimedLogs())) {
            return Optional.empty();
        }
        var plan = new RollupPlan(query, timeline, from, to);
        if (!query.steps().stream().allMatch(plan::take)
                || !query.calculations().stream().allMatch(plan::take)
                || plan.selector().isEmpty()) {
            return Optional.empty();
        }
        // The width follows the range that was asked for, so that it does not change as logs arrive.
        double span = window.from() == Long.MIN_VALUE || window.to() == Long.MAX_VALUE
                ? to - from
                : (double) window.to() - window.from();
        return plan.width(span).map(width -> plan.withShapes(window.rest(), width));
    }

    List<Shape> shapes() {
        return shapes;
    }

    /** @param slices those of each shape's rollup */
    List<Group> answer(List<Rollup> rollups, List<List<Rollup.Slice>> slices) {
        GroupSelector selector = selector().orElseThrow();
        List<Totals> totals = rollups.stream().map(Totals::new).toList();
        List<Map<Long, List<Rollup.Slice>>> labelled =
                slices.stream().map(this::byLabel).toList();
        int keys = (int) steps.stream().filter(Step.GroupBy.class::isInstance).count();
        Totals main = totals.getFirst();
        for (long label : labelled.getFirst().keySet()) {
            var values = new ArrayList<Map<List<Value>, ValueCounts>>();
            for (int shape = 0; shape < totals.size(); shape++) {
                totals.get(shape).fill(labelled.get(shape).getOrDefault(label, List.of()));
                if (shape > 0) {
                    values.add(ValueCounts.of(
                            totals.get(shape),
                            keys,
                            byValue.get(shape - 1).aggregate() instanceof Aggregate.Quantiles));
                }
            }
            for (int i = 0; i < main.size(); i++) {
                int group = main.group(i);
                var results = new Value[outputs.size()];
                for (int output = 0; output < results.length; output++) {
                    results[output] = outputs.get(output).of(main, group, values);
                }
                selector.offer(new Group(withLabel(main.key(group), label), Arrays.asList(results)));
            }
        }
        return selector.selected();
    }

    private Optional<GroupSelector> selector() {
        return GroupSelector.of(query.selection(), Filter.allOf(keptKeys));
    }

    private Map<Long, List<Rollup.Slice>> byLabel(List<Rollup.Slice> slices) {
        var labelled = new HashMap<Long, List<Rollup.Slice>>();
        for (Rollup.Slice slice : slices) {
            (buckets == null ? OptionalLong.of(0) : buckets.label(slice.start()))
                    .ifPresent(label -> labelled.computeIfAbsent(label, _ -> new ArrayList<>())
                            .add(slice));
        }
        return labelled;
    }

    private List<Value> withLabel(List<Value> key, long label) {
        if (buckets == null) {
            return key;
        }
        var keys = new ArrayList<>(key);
        keys.add(buckets.position(), new Value.Whole(label));
        return keys;
    }

    private Optional<Long> width(double span) {
        return WIDTHS.stream()
                .filter(width -> span / width >= ENOUGH_SLICES && (buckets == null || buckets.fits(width, from, to)))
                .findFirst()
                .filter(width -> (to - from) / width <= MAX_SLICES);
    }

    private RollupPlan withShapes(Filter filter, long width) {
        shapes.add(new Shape(query.namespaces(), filter, List.copyOf(steps), List.copyOf(measures), width));
        for (Calculation calculation : byValue) {
            var keyed = new ArrayList<>(steps);
            if (!calculation.filter().equals(Filter.ALL)) {
                keyed.add(new Step.Keep(calculation.filter()));
            }
            keyed.add(new Step.GroupBy(QueryTrees.input(calculation.aggregate()).orElseThrow()));
            shapes.add(new Shape(query.namespaces(), filter, List.copyOf(keyed), List.of(Calculation.COUNT), width));
        }
        return this;
    }

    private boolean take(Step step) {
        return switch (step) {
            case Step.GroupBy(Expression key)
            when buckets == null && TimeBuckets.isKey(key, timeline.timeField()) -> {
                buckets = new TimeBuckets(key, (int)
                        steps.stream().filter(Step.GroupBy.class::isInstance).count());
                yield true;
            }
            case Step.GroupBy(Expression key) -> !QueryTrees.anyIn(key, RollupPlan::isKey) && steps.add(step);
            case Step.Keep(Filter filter) ->
                QueryTrees.anyIn(filter, RollupPlan::isKey) ? keptKeys.add(filter) : steps.add(step);
            case Step.Enter _, Step.Leave _, Step.Sample _ -> false;
        };
    }

    /** A key's number changes when the time key is taken out of a shape. */
    private static boolean isKey(Expression expression) {
        return expression instanceof Expression.Key;
    }

    private boolean take(Calculation calculation) {
        Filter filter = calculation.filter();
        if (QueryTrees.anyIn(filter, RollupPlan::isKey)
                || QueryTrees.input(calculation.aggregate())
                        .filter(input -> QueryTrees.anyIn(input, RollupPlan::isKey))
                        .isPresent()) {
            return false;
        }
        Output output = switch (calculation.aggregate()) {
            case Aggregate.Count _, Aggregate.ValueCount _ -> measure(calculation, ValueType.LONG);
            case Aggregate.Sum _ -> measure(calculation, ValueType.DOUBLE);
            case Aggregate.Min(Expression input) -> extreme(calculation, input);
            case Aggregate.Max(Expression input) -> extreme(calculation, input);
            case Aggregate.Average(Expression input) -> {
                Output sum = measure(new Calculation(new Aggregate.Sum(input), filter), ValueType.DOUBLE);
                int count = index(new Calculation(new Aggregate.ValueCount(input), filter));
                yield (totals, group, values) -> totals.value(group, count) == 0
                        ? Value.NONE
                        : new Value.Real(sum.of(totals, group, values).asDouble() / totals.value(group, count));
            }
            case Aggregate.DistinctCount _ -> fromValues(calculation, counts -> new Value.Whole(counts.distinct()));
            // Grouping counts a value once a log, and quantiles count its repeats.
            case Aggregate.Quantiles(Expression input, List<Double> levels) ->
                input instanceof Expression.Field field && timeline.isSingleValued(field)
                        ? fromValues(calculation, counts -> counts.quantiles(levels))
                        : null;
        };
        return output != null && outputs.add(output);
    }

    private @Nullable Output extreme(Calculation calculation, Expression input) {
        if (input.type() != ValueType.LONG && input.type() != ValueType.DOUBLE) {
            return null;
        }
        Output extreme = measure(calculation, input.type());
        int count = index(new Calculation(new Aggregate.ValueCount(input), calculation.filter()));
        return (totals, group, values) ->
                totals.value(group, count) == 0 ? Value.NONE : extreme.of(totals, group, values);
    }

    private Output measure(Calculation calculation, ValueType type) {
        int index = index(calculation);
        Measure measure = Measure.of(calculation);
        return (totals, group, _) -> measure.decode(totals.value(group, index), type);
    }

    private Output fromValues(Calculation calculation, Function<ValueCounts, Value> result) {
        int index = byValue.size();
        byValue.add(calculation);
        var none = new ValueCounts();
        return (totals, group, values) -> result.apply(values.get(index).getOrDefault(totals.key(group), none));
    }

    private int index(Calculation measure) {
        if (!measures.contains(measure)) {
            measures.add(measure);
        }
        return measures.indexOf(measure);
    }
}
