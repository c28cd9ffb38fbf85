package dev.logbridge.platform.columns;

import dev.logbridge.platform.Value;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Numbers the lists of values that a column's logs hold. The empty list is 0, and each value of a list is also there by
 * itself. It only grows, so any thread that has a code may read its entry.
 */
final class Dictionary {
    private static final int MAX_BYTES = 40 << 20;
    private static final int BYTES_PER_ENTRY = 90;
    private static final int BYTES_PER_VALUE = 70;

    private final Map<List<Value>, Integer> codes = new ConcurrentHashMap<>();
    private volatile Entry[] entries = new Entry[16];
    private volatile int size;
    private volatile long bytes;
    private volatile boolean hasLists;

    /** @param members the codes of its distinct values */
    record Entry(List<Value> values, int[] members) {}

    Dictionary() {
        code(List.of());
    }

    int size() {
        return size;
    }

    long bytes() {
        return bytes;
    }

    /** Whether some log has several values. */
    boolean hasLists() {
        return hasLists;
    }

    Entry entry(int code) {
        return entries[code];
    }

    Optional<Integer> find(Value value) {
        return Optional.ofNullable(codes.get(List.of(value)));
    }

    int code(List<Value> values) {
        Integer known = codes.get(values);
        return known != null ? known : add(values);
    }

    private synchronized int add(List<Value> values) {
        Integer known = codes.get(values);
        if (known != null) {
            return known;
        }
        if (bytes > MAX_BYTES) {
            throw new Unfit("it has too many distinct values");
        }
        int[] members = values.size() == 1
                ? new int[] {size}
                : values.stream()
                        .distinct()
                        .mapToInt(value -> code(List.of(value)))
                        .toArray();
        int code = size;
        if (code == entries.length) {
            entries = Arrays.copyOf(entries, code * 2);
        }
        entries[code] = new Entry(values, members);
        hasLists |= values.size() > 1;
        bytes += BYTES_PER_ENTRY
                + values.stream()
                        .mapToLong(value ->
                                BYTES_PER_VALUE + (value instanceof Value.Text(String text) ? text.length() : 0))
                        .sum();
        size = code + 1;
        codes.put(values, code);
        return code;
    }
}
