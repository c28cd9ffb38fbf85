package dev.logbridge.dsl.aggregation;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One key of an {@code order}. */
public sealed interface BucketOrder {
    BucketOrder BY_KEY = new ByKey(false);
    BucketOrder BY_COUNT = new ByCount(true);

    boolean descending();

    record ByKey(boolean descending) implements BucketOrder {}

    record ByCount(boolean descending) implements BucketOrder {}

    /**
     * @param names single-bucket aggregations, each inside the one before, and then perhaps a metric
     * @param property which number of the last aggregation to read
     */
    record ByPath(List<String> names, @Nullable String property, boolean descending) implements BucketOrder {
        public ByPath {
            names = List.copyOf(names);
        }
    }

    /** The order always ends with the key, which settles ties. */
    static List<BucketOrder> parse(JsonObject body, BucketOrder fallback) {
        var orders = new ArrayList<BucketOrder>();
        body.get("order").ifPresent(value -> value.oneOrMany().forEach(each -> orders.add(parseOne(each))));
        if (orders.isEmpty()) {
            orders.add(fallback);
        }
        if (!(orders.getLast() instanceof ByKey)) {
            orders.add(BY_KEY);
        }
        return List.copyOf(orders);
    }

    private static BucketOrder parseOne(JsonValue value) {
        // Of several keys in one object Elasticsearch keeps only the last.
        Map.Entry<String, JsonValue> entry = value.object().rest().lastEntry();
        if (entry == null) {
            throw value.invalid("Must specify at least one field for [order]");
        }
        boolean descending = Options.descending(entry.getValue());
        return switch (entry.getKey()) {
            case "_key", "_term", "_time" -> new ByKey(descending);
            case "_count" -> new ByCount(descending);
            default -> byPath(entry.getKey(), descending, value);
        };
    }

    private static BucketOrder byPath(String path, boolean descending, JsonValue at) {
        var names = new ArrayList<>(
                Arrays.stream(path.split(">", -1)).map(String::strip).toList());
        String last = names.removeLast();
        boolean bracketed = last.endsWith("]");
        int cut = bracketed ? last.indexOf('[') : last.lastIndexOf('.');
        String property = cut < 0 ? null : last.substring(cut + 1, last.length() - (bracketed ? 1 : 0));
        names.add(cut < 0 ? last : last.substring(0, cut));
        if (names.contains("") || "".equals(property)) {
            throw at.invalid("Invalid path element in path [" + path + "]");
        }
        return new ByPath(names, property, descending);
    }
}
