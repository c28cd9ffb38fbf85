package dev.logbridge.translator.aggregation.bucket;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.aggregation.Aggregation;
import dev.logbridge.dsl.aggregation.Aggregations;
import dev.logbridge.dsl.aggregation.BucketOrder;
import dev.logbridge.dsl.aggregation.MetricSpec;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.SortKey;
import dev.logbridge.translator.aggregation.plan.Level;
import dev.logbridge.translator.aggregation.plan.Place;
import dev.logbridge.translator.aggregation.result.Bucket;
import dev.logbridge.translator.aggregation.result.Metric;
import dev.logbridge.translator.aggregation.result.MultiBucket;
import dev.logbridge.translator.aggregation.result.Results;
import dev.logbridge.translator.aggregation.result.SingleBucket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** An {@code order}, applied by ClickHouse where it can be and to finished buckets elsewhere. */
final class Ordering {
    private final List<BucketOrder> orders;

    private record Ranked<T>(T item, Bucket bucket, double[] numbers) {}

    Ordering(List<BucketOrder> orders, Aggregations children) {
        this.orders = orders;
        paths().forEach(path -> validate(path, children));
    }

    private Stream<BucketOrder.ByPath> paths() {
        return orders.stream().filter(BucketOrder.ByPath.class::isInstance).map(BucketOrder.ByPath.class::cast);
    }

    private static void validate(BucketOrder.ByPath path, Aggregations children) {
        Aggregations level = children;
        for (String name : path.names()) {
            Aggregation found = level.find(name)
                    .orElseThrow(() -> invalid(
                            path,
                            "The provided aggregation [" + name
                                    + "] either does not exist, or is a pipeline aggregation and cannot be used to sort"
                                    + " the buckets."));
            if (found.spec().isMultiBucket() || found.spec() instanceof MetricSpec.TopHits) {
                throw invalid(
                        path,
                        "Buckets can only be sorted on a path of single-bucket aggregations that may end in a metric.");
            }
            level = found.children();
        }
    }

    private static RequestException invalid(BucketOrder.ByPath path, String problem) {
        return Place.misplaced("Invalid aggregation order path [" + String.join(">", path.names()) + "]. " + problem);
    }

    boolean startsWithKey() {
        return orders.getFirst() instanceof BucketOrder.ByKey;
    }

    boolean startsWithLargest() {
        return orders.getFirst().equals(BucketOrder.BY_COUNT);
    }

    /** The key's direction, if the buckets with no logs follow one another in key order and come after no others. */
    Optional<BucketOrder> orderOfEmptyBuckets() {
        BucketOrder decisive = orders.get(startsWithLargest() ? 1 : 0);
        return decisive instanceof BucketOrder.ByKey ? Optional.of(decisive) : Optional.empty();
    }

    /** Empty if some number is only known once a bucket has been built. */
    Optional<List<SortKey>> sortKeys(List<Expression> keys, Level children) {
        var sort = new ArrayList<SortKey>();
        for (BucketOrder order : orders) {
            switch (order) {
                case BucketOrder.ByKey(boolean descending) ->
                    keys.forEach(key -> sort.add(new SortKey(key, descending, false)));
                case BucketOrder.ByCount(boolean descending) ->
                    sort.add(new SortKey(Groups.countResult(), descending, false));
                case BucketOrder.ByPath path -> {
                    Optional<SortKey> key = children.sortKey(path.names(), path.property(), path.descending(), 1);
                    if (key.isEmpty()) {
                        return Optional.empty();
                    }
                    sort.add(key.get());
                }
            }
        }
        return Optional.of(sort);
    }

    /** The part of the tree that the order reads. */
    List<Aggregation> prune(Aggregations children) {
        return prune(children, paths().map(BucketOrder.ByPath::names).toList());
    }

    private static List<Aggregation> prune(Aggregations level, List<List<String>> paths) {
        var kept = new ArrayList<Aggregation>();
        for (Aggregation each : level.list()) {
            List<List<String>> tails = paths.stream()
                    .filter(path -> !path.isEmpty() && path.getFirst().equals(each.name()))
                    .map(path -> path.subList(1, path.size()))
                    .toList();
            if (!tails.isEmpty()) {
                var children = new Aggregations(prune(each.children(), tails), List.of());
                kept.add(new Aggregation(each.name(), each.type(), null, each.spec(), children));
            }
        }
        return kept;
    }

    <T> List<T> sort(List<T> items, Function<T, Bucket> bucketOf) {
        return items.stream()
                .map(item -> {
                    Bucket bucket = bucketOf.apply(item);
                    return new Ranked<>(
                            item,
                            bucket,
                            orders.stream()
                                    .mapToDouble(order -> number(order, bucket))
                                    .toArray());
                })
                .sorted(this::compare)
                .map(Ranked::item)
                .toList();
    }

    private int compare(Ranked<?> left, Ranked<?> right) {
        for (int i = 0; i < orders.size(); i++) {
            double a = left.numbers()[i];
            double b = right.numbers()[i];
            int comparison = orders.get(i) instanceof BucketOrder.ByKey
                    ? compareKeys(left.bucket().key(), right.bucket().key())
                    : Double.compare(a, b);
            if (comparison != 0) {
                // A bucket with no number comes last in either direction.
                boolean reverse = orders.get(i).descending() && !Double.isNaN(a) && !Double.isNaN(b);
                return reverse ? -comparison : comparison;
            }
        }
        return 0;
    }

    private static double number(BucketOrder order, Bucket bucket) {
        if (!(order instanceof BucketOrder.ByPath path)) {
            return bucket.docCount();
        }
        Results level = bucket.children();
        long docCount = 0;
        for (String name : path.names()) {
            switch (level.get(name).orElseThrow()) {
                case SingleBucket single -> {
                    level = single.children();
                    docCount = single.docCount();
                }
                case Metric metric -> {
                    try {
                        return metric.value(path.property());
                    } catch (RequestException e) {
                        throw invalid(path, e.reason());
                    }
                }
                case MultiBucket _ -> throw new IllegalStateException("the path was validated: " + path);
            }
        }
        if (path.property() != null && !path.property().equals("doc_count")) {
            throw invalid(path, "Ordering on a single-bucket aggregation can only be done on its doc_count.");
        }
        return docCount;
    }

    /** As ClickHouse orders them. */
    static int compareKeys(Value left, Value right) {
        return switch (left) {
            case Value.Whole(long value) -> Long.compare(value, right.asLong());
            case Value.Text(String text) ->
                Arrays.compareUnsigned(
                        text.getBytes(StandardCharsets.UTF_8), right.asText().getBytes(StandardCharsets.UTF_8));
            case Value.Address address -> Arrays.compareUnsigned(address.bytes(), ((Value.Address) right).bytes());
            case Value.Many(List<Value> parts) ->
                Arrays.compare(
                        parts.toArray(Value[]::new), right.asList().toArray(Value[]::new), Ordering::compareKeys);
            default -> Double.compare(left.asDouble(), right.asDouble());
        };
    }
}
