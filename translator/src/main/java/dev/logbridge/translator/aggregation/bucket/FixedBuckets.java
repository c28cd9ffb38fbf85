package dev.logbridge.translator.aggregation.bucket;

import dev.logbridge.dsl.aggregation.Aggregation;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.SortKey;
import dev.logbridge.platform.read.Reader;
import dev.logbridge.translator.aggregation.plan.Cell;
import dev.logbridge.translator.aggregation.plan.Execution;
import dev.logbridge.translator.aggregation.plan.Expressions;
import dev.logbridge.translator.aggregation.plan.Level;
import dev.logbridge.translator.aggregation.plan.Node;
import dev.logbridge.translator.aggregation.plan.Place;
import dev.logbridge.translator.aggregation.plan.Scope;
import dev.logbridge.translator.aggregation.result.Bucket;
import dev.logbridge.translator.aggregation.result.Fields;
import dev.logbridge.translator.aggregation.result.MultiBucket;
import dev.logbridge.translator.aggregation.result.Result;
import dev.logbridge.translator.aggregation.result.Results;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Buckets that the request lists, each with a condition. A few of them cost no statement: their counts and metrics
 * join the enclosing buckets' statement, with the condition as each calculation's own filter.
 */
final class FixedBuckets implements Node {
    /** Beyond this, grouping by the bucket's number is cheaper than testing once per calculation. */
    private static final int MAX_FOLDED = 64;

    private final Place place;
    private final List<Filter> conditions;
    private final Level children;
    private final List<Calculation> perBucket;
    private final boolean single;
    private final boolean folded;
    private final Assembly assembly;

    /** Makes the result from each bucket's count, and a way to build what is inside it. */
    @FunctionalInterface
    interface Assembly {
        Result assemble(long[] counts, IntFunction<Results> children);
    }

    FixedBuckets(Aggregation aggregation, Place place, List<Filter> conditions, Assembly assembly) {
        this.place = place;
        this.conditions = conditions;
        this.assembly = assembly;
        int scriptsBefore = place.execution().scriptCount();
        children = place.children(aggregation);
        perBucket = children.needsWithCount();
        single = conditions.size() == 1;
        // A calculation's input is also evaluated on the logs that its filter drops, where a script might fail.
        boolean scripted = place.execution().scriptCount() > scriptsBefore;
        folded = !scripted && (single || (long) conditions.size() * perBucket.size() <= MAX_FOLDED);
    }

    /** Buckets that are all shown, under these labels. */
    static FixedBuckets listed(
            Aggregation aggregation, Place place, List<Filter> conditions, List<Label> labels, boolean keyed) {
        return new FixedBuckets(aggregation, place, conditions, (counts, children) -> {
            place.execution().reserveBuckets(counts.length);
            List<Bucket> buckets = IntStream.range(0, counts.length)
                    .mapToObj(i -> labels.get(i).bucket(counts[i], children.apply(i)))
                    .toList();
            return new MultiBucket(aggregation.type(), Fields.NONE, keyed, buckets);
        });
    }

    @Override
    public List<Calculation> needs() {
        if (!folded) {
            return List.of();
        }
        return conditions.stream()
                .flatMap(condition -> perBucket.stream()
                        .map(each -> new Calculation(each.aggregate(), Filter.allOf(condition, each.filter()))))
                .toList();
    }

    @Override
    public boolean hasStatements() {
        return !folded || children.hasStatements();
    }

    @Override
    public Optional<SortKey> sortKey(List<String> path, @Nullable String property, boolean descending, int offset) {
        if (!folded) {
            return Optional.empty();
        }
        if (!path.isEmpty()) {
            return children.sortKey(path, property, descending, offset + 1);
        }
        return property == null || property.equals("doc_count")
                ? Optional.of(new SortKey(new Expression.Result(offset, 0, ValueType.LONG), descending, false))
                : Optional.empty();
    }

    @Override
    public Reader open(Scope scope, Supplier<List<Cell>> parents) {
        Scope inner = scope.where(Filter.anyOf(conditions));
        Scope grouped = single ? inner : inner.groupBy(numbers());
        Execution execution = place.execution();
        Supplier<Map<List<Value>, Cell>> own =
                folded ? Map::of : execution.start(() -> execution.queryEach(grouped, perBucket));
        Level.Reader reader = children.open(grouped, () -> {
            List<Cell> enclosing = parents.get();
            if ((long) enclosing.size() * conditions.size() > execution.maxCandidates()) {
                throw execution.tooManyBuckets();
            }
            return enclosing.stream()
                    .flatMap(parent -> cells(parent, own.get()).stream())
                    .map(Cell::inside)
                    .toList();
        });
        return parent -> {
            List<Cell> cells = cells(parent, own.get());
            long[] counts =
                    cells.stream().mapToLong(cell -> place.scale(cell.count())).toArray();
            return assembly.assemble(counts, i -> reader.read(cells.get(i).inside()));
        };
    }

    private Expression numbers() {
        return Expressions.union(IntStream.range(0, conditions.size())
                .mapToObj(i -> Expressions.when(conditions.get(i), Expressions.of(i)))
                .toList());
    }

    private List<Cell> cells(Cell parent, Map<List<Value>, Cell> own) {
        var cells = new ArrayList<Cell>(conditions.size());
        int width = perBucket.size();
        for (int i = 0; i < conditions.size(); i++) {
            List<Value> keys = single ? parent.keys() : parent.keysWith(List.of(new Value.Whole(i)));
            Cell cell = folded ? new Cell(keys, parent.values().subList(i * width, (i + 1) * width)) : own.get(keys);
            cells.add(cell == null ? Cell.empty(keys, perBucket) : cell);
        }
        return cells;
    }
}
