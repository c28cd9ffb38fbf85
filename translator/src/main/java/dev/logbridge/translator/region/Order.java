package dev.logbridge.translator.region;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.SortKey;
import dev.logbridge.translator.sql.Evaluator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The platform's order of rows, and its limits on them, for rows that come from several stores. */
final class Order {
    static final Comparator<List<Value>> ASCENDING = (left, right) -> {
        int order = 0;
        for (int i = 0; order == 0 && i < left.size(); i++) {
            order = compare(left.get(i), right.get(i), false, false);
        }
        return order;
    };

    private Order() {}

    /** For rows that have one value for each key. */
    static Comparator<List<Value>> by(List<SortKey> keys) {
        return (left, right) -> {
            int order = 0;
            for (int i = 0; order == 0 && i < keys.size(); i++) {
                order = compare(
                        left.get(i),
                        right.get(i),
                        keys.get(i).descending(),
                        keys.get(i).missingFirst());
            }
            return order;
        };
    }

    private static int compare(Value left, Value right, boolean descending, boolean missingFirst) {
        if (absence(left) + absence(right) > 0) {
            return Integer.compare(absence(left), absence(right)) * (missingFirst ? -1 : 1);
        }
        return descending ? Evaluator.compare(right, left) : Evaluator.compare(left, right);
    }

    /** ClickHouse puts NaN between the numbers and NULL. */
    private static int absence(Value value) {
        return value instanceof Value.None
                ? 2
                : value instanceof Value.Real(double number) && Double.isNaN(number) ? 1 : 0;
    }

    /** Keeps, of the sorted rows of each parent, those from the offset up to the limit. */
    static <T> List<T> slices(Stream<T> rows, Function<T, List<Value>> parent, int offset, int limit) {
        var seen = new HashMap<List<Value>, Long>();
        var kept = new ArrayList<T>();
        rows.forEachOrdered(row -> {
            long rank = seen.merge(parent.apply(row), 1L, Long::sum) - offset;
            if (rank > 0 && rank <= limit) {
                kept.add(row);
            }
        });
        return kept;
    }
}
