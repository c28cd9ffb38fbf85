package dev.logbridge.platform.rollup;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Group;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.query.SortKey;
import dev.logbridge.platform.query.Test;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Applies a {@link Selection} in memory, with the meaning that it has in SQL. */
final class GroupSelector {
    private final Selection selection;
    private final Comparator<Group> order;
    private final Map<List<Value>, PriorityQueue<Group>> bestByParent = new HashMap<>();
    private final PriorityQueue<Group> bestOfAll;
    private final Predicate<Group> having;
    private long leastCount;

    private GroupSelector(Selection selection, Predicate<Group> having) {
        this.selection = selection;
        this.having = having;
        order = this::compareGroups;
        bestOfAll = new PriorityQueue<>(order.reversed());
    }

    /** Empty if the selection needs more than comparisons of keys and results. */
    static Optional<GroupSelector> of(Selection selection, Filter kept) {
        if (!selection.order().stream().allMatch(key -> isOutput(key.value()))) {
            return Optional.empty();
        }
        return predicate(Filter.allOf(kept, selection.having())).map(having -> new GroupSelector(selection, having));
    }

    static Optional<Predicate<Group>> predicate(Filter filter) {
        return switch (filter) {
            case Filter.AllOf(List<Filter> parts) -> joined(parts, _ -> true, Predicate::and);
            case Filter.AnyOf(List<Filter> parts) -> joined(parts, _ -> false, Predicate::or);
            case Filter.Not(Filter inner) -> predicate(inner).map(Predicate::negate);
            case Filter.Among(List<Expression> values, List<List<Value>> rows)
            when values.stream().allMatch(GroupSelector::isOutput) -> {
                Set<List<Value>> wanted = new HashSet<>(rows);
                yield Optional.of(group -> wanted.contains(
                        values.stream().map(value -> read(value, group)).toList()));
            }
            case Filter.Matches(Expression output, Test.Range range)
            when isOutput(output) -> Optional.of(group -> ValueTests.isWithin(read(output, group), range));
            default -> Optional.empty();
        };
    }

    /** Copies the group if it keeps it. */
    void offer(Group group) {
        if (selection.limit() == 0 || !having.test(group)) {
            return;
        }
        PriorityQueue<Group> best = selection.parentKeys() == 0
                ? bestOfAll
                : bestByParent.computeIfAbsent(
                        List.copyOf(group.keys().subList(0, selection.parentKeys())),
                        _ -> new PriorityQueue<>(order.reversed()));
        if (best.size() == Math.min(selection.limit(), selection.maxGroups() + 1L)) {
            if (compareGroups(group, best.element()) >= 0) {
                return;
            }
            best.remove();
        }
        best.add(new Group(List.copyOf(group.keys()), List.copyOf(group.results())));
        if (best == bestOfAll
                && best.size() == selection.limit()
                && !selection.order().isEmpty()
                && read(selection.order().getFirst().value(), best.element()) instanceof Value.Whole(long count)) {
            leastCount = count;
        }
    }

    /** If groups are ordered first by a descending count, none with less than this can be kept. */
    long leastCount() {
        return leastCount;
    }

    List<Group> selected() {
        return Stream.concat(Stream.of(bestOfAll), bestByParent.values().stream())
                .flatMap(Collection::stream)
                .sorted(order)
                .toList();
    }

    private int compareGroups(Group left, Group right) {
        int result = compareKeys(left, right, 0, selection.parentKeys());
        for (int i = 0; result == 0 && i < selection.order().size(); i++) {
            SortKey key = selection.order().get(i);
            Value first = read(key.value(), left);
            Value second = read(key.value(), right);
            if (ValueTests.isMissing(first) || ValueTests.isMissing(second)) {
                result = Boolean.compare(ValueTests.isMissing(first), ValueTests.isMissing(second))
                        * (key.missingFirst() ? -1 : 1);
            } else {
                result = key.descending() ? ValueTests.compare(second, first) : ValueTests.compare(first, second);
            }
        }
        return result != 0
                ? result
                : compareKeys(left, right, selection.parentKeys(), left.keys().size());
    }

    private static int compareKeys(Group left, Group right, int from, int to) {
        int result = 0;
        for (int i = from; result == 0 && i < to; i++) {
            result = ValueTests.compare(left.keys().get(i), right.keys().get(i));
        }
        return result;
    }

    private static Optional<Predicate<Group>> joined(
            List<Filter> parts, Predicate<Group> start, BinaryOperator<Predicate<Group>> join) {
        Optional<Predicate<Group>> all = Optional.of(start);
        for (Filter part : parts) {
            all = all.flatMap(sofar -> predicate(part).map(next -> join.apply(sofar, next)));
        }
        return all;
    }

    private static boolean isOutput(Expression expression) {
        return expression instanceof Expression.Key || expression instanceof Expression.Result;
    }

    private static Value read(Expression output, Group group) {
        if (output instanceof Expression.Result(int calculation, int level, var _)) {
            Value result = group.results().get(calculation);
            return result instanceof Value.Many(List<Value> levels)
                    ? levels.isEmpty() ? Value.NONE : levels.get(level)
                    : result;
        }
        return group.keys().get(((Expression.Key) output).index());
    }
}
