package dev.logbridge.translator.region;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Aggregate;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Group;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.query.Step;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.sql.Evaluator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Answers a grouped query from several regions exactly. No region cuts its groups by a result, because a group that is
 * small in each may be the largest in all. For a distinct count or a quantile, each sends its values with their counts.
 */
final class JoinedGroups {
    private final GroupedQuery query;
    private final Predicate<String> isMultiValued;
    private final Function<GroupedQuery, List<Group>> regions;
    private final List<Calculation> partials = new ArrayList<>();
    private final int keys;

    /** Gives one calculation's result from a group whose partials have been added up. */
    private interface Finish {
        Value of(Group totals);
    }

    /** @param regions gives the rows of every region, one after another */
    JoinedGroups(GroupedQuery query, Predicate<String> isMultiValued, Function<GroupedQuery, List<Group>> regions) {
        this.query = query;
        this.isMultiValued = isMultiValued;
        this.regions = regions;
        keys = (int)
                query.steps().stream().filter(Step.GroupBy.class::isInstance).count();
    }

    List<Group> groups() {
        List<Finish> finishes = query.calculations().stream().map(this::plan).toList();
        Stream<Group> whole = totals().stream()
                .map(totals -> new Group(
                        totals.keys(),
                        finishes.stream().map(finish -> finish.of(totals)).toList()));
        return keys == 0 ? whole.toList() : select(whole);
    }

    private Finish plan(Calculation calculation) {
        Filter filter = calculation.filter();
        return switch (calculation.aggregate()) {
            case Aggregate.Count _, Aggregate.ValueCount _, Aggregate.Sum _, Aggregate.Min _, Aggregate.Max _ ->
                partial(calculation);
            case Aggregate.Average(Expression input) -> {
                Finish sum = partial(new Calculation(new Aggregate.Sum(input), filter));
                Finish count = partial(new Calculation(new Aggregate.ValueCount(input), filter));
                yield totals -> count.of(totals).asLong() == 0
                        ? Value.NONE
                        : new Value.Real(
                                sum.of(totals).asDouble() / count.of(totals).asLong());
            }
            case Aggregate.DistinctCount(Expression input, var _) -> {
                Map<List<Value>, Map<Value, Long>> values = values(input, filter, Calculation.COUNT);
                yield totals -> new Value.Whole(
                        values.getOrDefault(totals.keys(), Map.of()).size());
            }
            case Aggregate.Quantiles(Expression input, List<Double> levels) -> {
                Map<List<Value>, Map<Value, Long>> values = values(input, filter, occurrences(input));
                yield totals -> quantiles(values.getOrDefault(totals.keys(), Map.of()), levels);
            }
        };
    }

    private Finish partial(Calculation calculation) {
        int index = partials.size();
        partials.add(calculation);
        return totals -> totals.results().get(index);
    }

    /** The first groups by key are among the first of each region, so only then may the regions cut. */
    private List<Group> totals() {
        Selection selection = query.selection();
        boolean byKey = selection.having().equals(Filter.ALL)
                && selection.order().stream().allMatch(key -> key.value() instanceof Expression.Key);
        List<Group> rows = byKey
                ? regions.apply(GroupedQuery.of(query.namespaces(), query.filter(), query.steps(), partials, selection))
                : everything(query.steps(), partials);
        var totals = new HashMap<List<Value>, List<Value>>();
        rows.forEach(row -> totals.merge(
                row.keys(),
                row.results(),
                (left, right) -> IntStream.range(0, left.size())
                        .mapToObj(i -> add(partials.get(i).aggregate(), left.get(i), right.get(i)))
                        .toList()));
        return totals.entrySet().stream()
                .map(group -> new Group(group.getKey(), group.getValue()))
                .toList();
    }

    private static Value add(Aggregate aggregate, Value left, Value right) {
        if (left instanceof Value.None || right instanceof Value.None) {
            return left instanceof Value.None ? right : left;
        }
        return switch (aggregate) {
            case Aggregate.Min _ -> Evaluator.compare(left, right) <= 0 ? left : right;
            case Aggregate.Max _ -> Evaluator.compare(left, right) >= 0 ? left : right;
            case Aggregate.Sum _ -> new Value.Real(left.asDouble() + right.asDouble());
            default -> new Value.Whole(left.asLong() + right.asLong());
        };
    }

    /** For each group, the weight of each value. */
    private Map<List<Value>, Map<Value, Long>> values(Expression input, Filter filter, Calculation weight) {
        var steps = new ArrayList<>(query.steps());
        if (!filter.equals(Filter.ALL)) {
            steps.add(new Step.Keep(filter));
        }
        steps.add(new Step.GroupBy(input));
        var values = new HashMap<List<Value>, Map<Value, Long>>();
        for (Group row : everything(steps, List.of(weight))) {
            values.computeIfAbsent(row.keys().subList(0, keys), _ -> new HashMap<>())
                    .merge(row.keys().getLast(), row.results().getFirst().asLong(), Long::sum);
        }
        return values;
    }

    /** A log joins a value's group once, however often it holds the value. */
    private Calculation occurrences(Expression input) {
        if (input instanceof Expression.Field field && !isMultiValued.test(field.name())) {
            return Calculation.COUNT;
        }
        var same = new Expression.Call(
                BasicFunction.EQUAL, List.of(input, new Expression.Key(keys, input.type())), ValueType.BOOLEAN);
        return Calculation.of(new Aggregate.ValueCount(new Expression.Where(same, Test.is(new Value.Bool(true)))));
    }

    private List<Group> everything(List<Step> steps, List<Calculation> calculations) {
        try {
            return regions.apply(GroupedQuery.of(
                    query.namespaces(), query.filter(), steps, calculations, Selection.all(Messages.MAX_ROWS)));
        } catch (PlatformException e) {
            throw e.kind() == PlatformException.Kind.TOO_MANY_GROUPS
                    ? RequestException.unsupported("an aggregation across regions that needs more than "
                            + Messages.MAX_ROWS + " groups or distinct values from one of them")
                    : e;
        }
    }

    private static Value quantiles(Map<Value, Long> weights, List<Double> levels) {
        var byRank = new TreeMap<Long, Double>();
        long total = 0;
        for (Value value : weights.keySet().stream()
                .sorted(Comparator.comparingDouble(Value::asDouble))
                .toList()) {
            byRank.put(total, value.asDouble());
            total += weights.getOrDefault(value, 0L);
        }
        var results = new ArrayList<Value>();
        for (double level : total == 0 ? List.<Double>of() : levels) {
            results.add(new Value.Real(Aggregate.Quantiles.at(
                    level,
                    total,
                    rank -> Objects.requireNonNull(byRank.floorEntry(rank)).getValue())));
        }
        return new Value.Many(results);
    }

    private List<Group> select(Stream<Group> groups) {
        record Ranked(Group group, List<Value> parent, List<Value> sortValues) {}
        Selection selection = query.selection();
        Stream<Ranked> sorted = groups.filter(group -> new Evaluator(group).holds(selection.having()))
                .map(group -> new Ranked(
                        group,
                        group.keys().subList(0, selection.parentKeys()),
                        selection.order().stream()
                                .map(key -> new Evaluator(group).value(key.value()))
                                .toList()))
                .sorted(Comparator.comparing(Ranked::parent, Order.ASCENDING)
                        .thenComparing(Ranked::sortValues, Order.by(selection.order()))
                        .thenComparing(ranked -> ranked.group().keys(), Order.ASCENDING));
        List<Ranked> kept = Order.slices(sorted, Ranked::parent, 0, selection.limit());
        if (kept.size() > selection.maxGroups()) {
            throw new PlatformException(
                    PlatformException.Kind.TOO_MANY_GROUPS,
                    "the result has more than " + selection.maxGroups() + " groups");
        }
        return kept.stream().map(Ranked::group).toList();
    }
}
