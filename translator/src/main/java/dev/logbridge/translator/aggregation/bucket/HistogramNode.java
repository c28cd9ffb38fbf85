package dev.logbridge.translator.aggregation.bucket;

import dev.logbridge.dsl.aggregation.Aggregation;
import dev.logbridge.dsl.aggregation.Bounds;
import dev.logbridge.dsl.aggregation.BucketOrder;
import dev.logbridge.dsl.aggregation.BucketSpec;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.read.Reader;
import dev.logbridge.translator.aggregation.plan.Cell;
import dev.logbridge.translator.aggregation.plan.Level;
import dev.logbridge.translator.aggregation.plan.Node;
import dev.logbridge.translator.aggregation.plan.Place;
import dev.logbridge.translator.aggregation.plan.Scope;
import dev.logbridge.translator.aggregation.result.Bucket;
import dev.logbridge.translator.aggregation.result.Fields;
import dev.logbridge.translator.aggregation.result.MultiBucket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** {@code histogram} and {@code date_histogram}. */
final class HistogramNode implements Node {
    private final String type;
    private final BucketSpec.Layout<?> layout;
    private final Axis axis;
    private final Place place;
    private final Level children;
    private final Ordering ordering;

    HistogramNode(Aggregation aggregation, BucketSpec.Layout<?> layout, Axis axis, Place place) {
        this.type = aggregation.type();
        this.layout = layout;
        this.axis = axis;
        this.place = place;
        children = place.children(aggregation);
        ordering = new Ordering(layout.order(), aggregation.children());
    }

    @Override
    public boolean partitions(Filter filter) {
        return layout.minDocCount() <= 1 && axis.partitions(filter);
    }

    @Override
    public Reader open(Scope scope, Supplier<List<Cell>> parents) {
        var selection = new Selection(
                Groups.countAtLeast((long) Math.ceil(layout.minDocCount() * place.sampleRate())),
                List.of(),
                scope.depth(),
                Selection.UNLIMITED,
                place.execution().maxBuckets());
        Groups groups = Groups.load(place, children, scope.groupBy(axis.keys(scope)), selection);
        List<Value> zeros = Cell.empty(List.of(), children.needsWithCount()).values();
        // Sibling histograms mostly share their keys, and printing a date is slow.
        var labels = new ConcurrentHashMap<Value, Label>();
        return parent -> {
            List<Cell> cells =
                    layout.minDocCount() == 0 ? filled(parent, groups.within(parent), zeros) : groups.within(parent);
            List<Bucket> buckets = groups.buckets(
                    cells, cell -> labels.computeIfAbsent(cell.key(), key -> Label.of(key, axis.source())));
            boolean inKeyOrder = layout.order().getFirst().equals(BucketOrder.BY_KEY);
            return new MultiBucket(
                    type,
                    Fields.NONE,
                    layout.keyed(),
                    inKeyOrder ? buckets : ordering.sort(buckets, Function.identity()));
        };
    }

    private List<Cell> filled(Cell parent, List<Cell> found, List<Value> zeros) {
        Bounds<Value> extent = axis.extent();
        var cells = new ArrayList<Cell>();
        Consumer<Value> addEmpty = key -> {
            if (cells.size() > place.execution().maxBuckets()) {
                throw place.execution().tooManyBuckets();
            }
            cells.add(new Cell(parent.keysWith(List.of(key)), zeros));
        };
        Value key = extent.min();
        for (Cell cell : found) {
            for (; key != null && Ordering.compareKeys(key, cell.key()) < 0; key = axis.next(key)) {
                addEmpty.accept(key);
            }
            cells.add(cell);
            key = axis.next(cell.key());
        }
        Value last = extent.max();
        for (; key != null && last != null && Ordering.compareKeys(key, last) <= 0; key = axis.next(key)) {
            addEmpty.accept(key);
        }
        return cells;
    }
}
