package dev.logbridge.translator.pipeline;

import dev.logbridge.dsl.pipeline.Pipeline.BucketSort;
import dev.logbridge.platform.Value;
import dev.logbridge.translator.aggregation.result.Bucket;
import dev.logbridge.translator.mapping.Addresses;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code bucket_sort}. A gap sorts last, and a bucket with nothing but gaps is dropped. */
final class BucketSorter {
    /** @param values null for a gap */
    private record Row(Bucket bucket, List<@Nullable Value> values) {}

    private BucketSorter() {}

    static List<Bucket> sort(BucketSort sort, List<Bucket> buckets) {
        Comparator<Row> order = (_, _) -> 0;
        for (int i = 0; i < sort.orders().size(); i++) {
            int column = i;
            Comparator<Value> ascending = BucketSorter::compare;
            Comparator<Value> directed = sort.orders().get(i).descending() ? ascending.reversed() : ascending;
            order = order.thenComparing(row -> row.values().get(column), Comparator.nullsLast(directed));
        }
        return buckets.stream()
                .map(bucket -> row(sort, bucket))
                .filter(row -> row.values().isEmpty() || row.values().stream().anyMatch(Objects::nonNull))
                .sorted(order)
                .skip(sort.from())
                .limit(sort.size())
                .map(Row::bucket)
                .toList();
    }

    private static Row row(BucketSort sort, Bucket bucket) {
        var values = new ArrayList<@Nullable Value>();
        for (BucketSort.Order order : sort.orders()) {
            if (order.path().text().equals("_key")) {
                values.add(bucket.key());
            } else {
                double value = BucketValues.orNaN(bucket, order.path().steps(), sort.gaps());
                values.add(Double.isNaN(value) ? null : new Value.Real(value));
            }
        }
        return new Row(bucket, values);
    }

    private static int compare(Value left, Value right) {
        return switch (left) {
            case Value.Whole(long value) when right instanceof Value.Whole(long other) -> Long.compare(value, other);
            case Value.Text(String value) -> value.compareTo(right.asText());
            case Value.Address address
            when right instanceof Value.Address other ->
                Addresses.print(address).compareTo(Addresses.print(other));
            case Value.Many(List<Value> parts) ->
                Arrays.compare(
                        parts.toArray(Value[]::new), right.asList().toArray(Value[]::new), BucketSorter::compare);
            default -> Double.compare(left.asDouble(), right.asDouble());
        };
    }
}
