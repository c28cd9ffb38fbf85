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
import dev.logbridge.platform.query.SortKey;
import dev.logbridge.platform.query.Step;
import dev.logbridge.platform.query.TimeWindow;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A query taken apart into partial results that add up over time, and the way to put its answer together from them.
 * Counts, sums and extremes share the first part. A distinct count or a quantile has its own, keyed by the value too.
 */
public final class MergePlan {
    private final TimeWindow window;
    private final GroupedQuery query;
    private final Timeline timeline;
    private final List<Step> steps = new ArrayList<>();
    private final List<Filter> keptKeys = new ArrayList<>();
    private final List<Calculation> measures = new ArrayList<>(List.of(Calculation.COUNT));
    private final List<Calculation> byValue = new ArrayList<>();
    private final List<Output> outputs = new ArrayList<>();

    private @Nullable TimeBuckets buckets;

    /** Makes one calculation's result for a group. */
    private interface Output {
        Value of(Totals totals, int group, List<Map<List<Value>, ValueCounts>> values);
    }

    /**
     * Some of a query, without its time range, its time buckets and its choice of groups.
     *
     * @param measures the first is a count, which is above 0 for the groups that exist
     */
    public record Part(Filter filter, List<Step> steps, List<Calculation> measures) {}

    private MergePlan(GroupedQuery query, Timeline timeline, TimeWindow window) {
        this.query = query;
        this.timeline = timeline;
        this.window = window;
    }

    public static Optional<MergePlan> of(GroupedQuery query, Timeline timeline) {
        return timeline.window(query.filter())
                .map(window -> new MergePlan(query, timeline, window))
                .filter(plan -> query.steps().stream().allMatch(plan::take)
                        && query.calculations().stream().allMatch(plan::take)
                        && plan.selector().isPresent());
    }

    public long from() {
        return window.from();
    }

    public long to() {
        return window.to();
    }

    /** The last time that certainly shares a bucket with this one. */
    public long endOfBucket(long time) {
        return buckets == null ? Long.MAX_VALUE : buckets.end(time);
    }

    /** Whether no time bucket begins inside a slice of this width. */
    boolean fits(long width) {
        return buckets == null || buckets.fits(width, from(), to());
    }

    public List<Part> parts() {
        var parts = new ArrayList<>(List.of(new Part(window.rest(), List.copyOf(steps), List.copyOf(measures))));
        for (Calculation calculation : byValue) {
            var keyed = new ArrayList<>(steps);
            if (!calculation.filter().equals(Filter.ALL)) {
                keyed.add(new Step.Keep(calculation.filter()));
            }
            keyed.add(new Step.GroupBy(QueryTrees.input(calculation.aggregate()).orElseThrow()));
            parts.add(new Part(window.rest(), List.copyOf(keyed), List.of(Calculation.COUNT)));
        }
        return parts;
    }

    /** @param partials those of each part */
    public List<Group> answer(List<Partials> partials) {
        GroupSelector selector = selector().orElseThrow();
        List<Totals> totals = partials.stream().map(Totals::new).toList();
        List<Map<Long, List<Partials.Slice>>> labelled =
                partials.stream().map(part -> byLabel(part.slices())).toList();
        int keys = keyCount();
        Totals main = totals.getFirst();
        int ranking = rankingCount();
        for (long label : labelled.getFirst().keySet()) {
            var values = new ArrayList<Map<List<Value>, ValueCounts>>();
            for (int part = 0; part < totals.size(); part++) {
                totals.get(part).fill(labelled.get(part).getOrDefault(label, List.of()));
                if (part > 0) {
                    values.add(ValueCounts.of(
                            totals.get(part), keys, byValue.get(part - 1).aggregate() instanceof Aggregate.Quantiles));
                }
            }
            var candidate = new Candidate(main, label, values);
            var shown = new Group(candidate.keys, candidate.results);
            for (int i = 0; i < main.size(); i++) {
                if (ranking < 0 || main.value(main.group(i), ranking) >= selector.leastCount()) {
                    candidate.moveTo(main.group(i));
                    selector.offer(shown);
                }
            }
        }
        return selector.selected();
    }

    /** The measure by which the groups that count most are chosen, or -1. Most groups can be passed over by it alone. */
    private int rankingCount() {
        List<SortKey> order = query.selection().order();
        if (!order.isEmpty()
                && order.getFirst().descending()
                && order.getFirst().value() instanceof Expression.Result(int index, var _, var _)
                && query.calculations().get(index).aggregate() instanceof Aggregate.Count) {
            return measures.indexOf(query.calculations().get(index));
        }
        return -1;
    }

    /** Without the key on time. */
    private int keyCount() {
        return (int) steps.stream().filter(Step.GroupBy.class::isInstance).count();
    }

    private Optional<GroupSelector> selector() {
        return GroupSelector.of(query.selection(), Filter.allOf(keptKeys));
    }

    private Map<Long, List<Partials.Slice>> byLabel(List<Partials.Slice> slices) {
        var labelled = new HashMap<Long, List<Partials.Slice>>();
        for (Partials.Slice slice : slices) {
            (buckets == null ? OptionalLong.of(0) : buckets.label(slice.start()))
                    .ifPresent(label -> labelled.computeIfAbsent(label, _ -> new ArrayList<>())
                            .add(slice));
        }
        return labelled;
    }

    /** Shows one group after another, and works out only what is read of each. Most lose at their first result. */
    private final class Candidate {
        private final Totals totals;
        private final Value label;
        private final List<Map<List<Value>, ValueCounts>> values;
        private final @Nullable Value[] known = new Value[outputs.size()];
        private final int keyCount = keyCount();
        private int group;

        final List<Value> keys = new AbstractList<>() {
            @Override
            public Value get(int index) {
                int position = buckets == null ? Integer.MAX_VALUE : buckets.position();
                return index == position ? label : totals.key(group).get(index > position ? index - 1 : index);
            }

            @Override
            public int size() {
                return keyCount + (buckets == null ? 0 : 1);
            }
        };

        final List<Value> results = new AbstractList<>() {
            @Override
            public Value get(int index) {
                Value result = known[index];
                return result != null
                        ? result
                        : (known[index] = outputs.get(index).of(totals, group, values));
            }

            @Override
            public int size() {
                return known.length;
            }
        };

        Candidate(Totals totals, long label, List<Map<List<Value>, ValueCounts>> values) {
            this.totals = totals;
            this.label = new Value.Whole(label);
            this.values = values;
        }

        void moveTo(int other) {
            group = other;
            Arrays.fill(known, null);
        }
    }

    private boolean take(Step step) {
        return switch (step) {
            case Step.GroupBy(Expression key)
            when buckets == null && TimeBuckets.isKey(key, timeline.timeField()) -> {
                buckets = new TimeBuckets(key, keyCount());
                yield true;
            }
            case Step.GroupBy(Expression key) -> !QueryTrees.anyIn(key, MergePlan::isKey) && steps.add(step);
            case Step.Keep(Filter filter) ->
                QueryTrees.anyIn(filter, MergePlan::isKey) ? keptKeys.add(filter) : steps.add(step);
            case Step.Enter _, Step.Leave _, Step.Sample _ -> false;
        };
    }

    /** A key's number changes when the time key is taken out of a part. */
    private static boolean isKey(Expression expression) {
        return expression instanceof Expression.Key;
    }

    private boolean take(Calculation calculation) {
        Filter filter = calculation.filter();
        if (QueryTrees.anyIn(filter, MergePlan::isKey)
                || QueryTrees.input(calculation.aggregate())
                        .filter(input -> QueryTrees.anyIn(input, MergePlan::isKey))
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
