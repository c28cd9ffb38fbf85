package dev.logbridge.translator.aggregation.bucket;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.aggregation.plan.Cell;
import dev.logbridge.translator.aggregation.plan.Execution;
import dev.logbridge.translator.aggregation.plan.Level;
import dev.logbridge.translator.aggregation.plan.Place;
import dev.logbridge.translator.aggregation.plan.Scope;
import dev.logbridge.translator.aggregation.result.Bucket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** The buckets that one statement found within each enclosing bucket, and the aggregations inside them. */
final class Groups {
    private final Place place;
    private final Map<List<Value>, List<Cell>> byParent;
    private final Level.Reader children;

    private Groups(Place place, Map<List<Value>, List<Cell>> byParent, Level.Reader children) {
        this.place = place;
        this.byParent = byParent;
        this.children = children;
    }

    /** The children run beside a statement that keeps every group, and after one that does not. */
    static Groups load(Place place, Level children, Scope grouped, Selection selection) {
        Execution execution = place.execution();
        List<Calculation> needs = children.needsWithCount();
        boolean filtered = !selection.having().equals(Filter.ALL);
        if (filtered || selection.limit() != Selection.UNLIMITED || !children.hasStatements()) {
            var byParent = Cell.byParent(execution.query(grouped, needs, selection), selection.parentKeys());
            boolean cut = filtered || byParent.values().stream().anyMatch(cells -> cells.size() >= selection.limit());
            return of(place, children, grouped, byParent, cut);
        }
        Supplier<List<Cell>> cells = execution.start(() -> execution.query(grouped, needs, selection));
        Level.Reader reader = children.open(grouped, () -> Cell.insides(cells.get()));
        return new Groups(place, Cell.byParent(cells.get(), selection.parentKeys()), reader);
    }

    /** @param cut whether the scope has groups that are not among the chosen */
    static Groups of(Place place, Level children, Scope grouped, Map<List<Value>, List<Cell>> chosen, boolean cut) {
        List<Cell> cells = chosen.values().stream().flatMap(List::stream).toList();
        if (cells.size() > place.execution().maxBuckets()) {
            throw place.execution().tooManyBuckets();
        }
        Scope scope = cells.isEmpty() || (cut && children.hasStatements()) ? grouped.only(cells) : grouped;
        return new Groups(place, chosen, children.open(scope, () -> Cell.insides(cells)));
    }

    static Expression countResult() {
        return new Expression.Result(0, 0, ValueType.LONG);
    }

    /** Every group holds at least one log. */
    static Filter countAtLeast(long least) {
        return least <= 1
                ? Filter.ALL
                : new Filter.Matches(countResult(), new Test.Range(new Value.Whole(least), true, null, false));
    }

    List<Cell> within(Cell parent) {
        return byParent.getOrDefault(parent.keys(), List.of());
    }

    List<Bucket> buckets(List<Cell> cells, Function<Cell, Label> labels) {
        place.execution().reserveBuckets(cells.size());
        var buckets = new ArrayList<Bucket>(cells.size());
        for (Cell cell : cells) {
            buckets.add(labels.apply(cell).bucket(place.scale(cell.count()), children.read(cell.inside())));
        }
        return buckets;
    }
}
