package dev.logbridge.platform.columns;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.clickhouse.ByteReader;
import dev.logbridge.platform.clickhouse.Bytes;
import dev.logbridge.platform.store.StringPool;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Numbers the lists of values that a column's logs hold. The empty list is 0, and each value of a list is also there by
 * itself, with a lower code. It only grows, so any thread that has a code may read its values. They are kept as bytes,
 * in a fifth of the room that objects would take.
 */
final class Dictionary {
    private static final int MAX_BYTES = 36 << 20;

    /** Every wording is searched for each word. With more, an index of words is quicker. */
    private static final int MAX_WORDING_BYTES = 4 << 20;

    private static final int BYTES_PER_LIST = 80;

    private final ValueType type;
    private final int maxBytes;

    /** Guarded by this object's monitor. */
    private final StringPool pool = new StringPool();

    private final Map<Integer, int[]> members = new ConcurrentHashMap<>();
    private long memberBytes;
    private volatile StringPool.Contents contents;

    Dictionary(ColumnKey key) {
        type = key.values().type();
        maxBytes = key.form() == ColumnKey.Form.WORDING ? MAX_WORDING_BYTES : MAX_BYTES;
        pool.internTail();
        contents = pool.contents();
    }

    int size() {
        return contents.size();
    }

    synchronized long bytes() {
        return pool.memory() + memberBytes;
    }

    /** Whether some log has several values. */
    boolean hasLists() {
        return !members.isEmpty();
    }

    List<Value> values(int code) {
        ByteReader in = contents.read(code);
        if (!in.hasMore()) {
            return List.of();
        }
        Value first = read(in);
        if (!in.hasMore()) {
            return List.of(first);
        }
        var values = new ArrayList<>(List.of(first));
        while (in.hasMore()) {
            values.add(read(in));
        }
        return values;
    }

    /** The codes of its distinct values. */
    int[] members(int code) {
        int[] ofList = members.get(code);
        return ofList != null ? ofList : code == 0 ? new int[0] : new int[] {code};
    }

    synchronized OptionalInt find(Value value) {
        var sought = new Bytes(32);
        write(value, sought);
        int code = pool.find(sought.array(), 0, sought.size());
        return code < 0 || code >= size() ? OptionalInt.empty() : OptionalInt.of(code);
    }

    synchronized long[] codes(Stream<List<Value>> rows) {
        long[] codes = rows.mapToLong(this::code).toArray();
        contents = pool.contents();
        return codes;
    }

    private int code(List<Value> values) {
        int[] own = values.size() < 2
                ? null
                : values.stream()
                        .mapToInt(value -> code(List.of(value)))
                        .distinct()
                        .toArray();
        pool.discardTail();
        for (Value value : values) {
            write(value, pool.tail());
        }
        int known = pool.size();
        int code = pool.internTail();
        if (code == known && own != null) {
            members.put(code, own);
            memberBytes += BYTES_PER_LIST + (long) Integer.BYTES * own.length;
        }
        if (code == known && bytes() > maxBytes) {
            throw new Unfit("it has too many distinct values");
        }
        return code;
    }

    private void write(Value value, Bytes out) {
        if (value.type() != type) {
            throw new Unfit("a value is not of the column's type");
        }
        switch (value) {
            case Value.Text(String text) -> out.string(text);
            case Value.Whole(long whole) -> out.int64(whole);
            case Value.Real(double real) -> out.int64(Double.doubleToLongBits(real));
            case Value.Bool(boolean truth) -> out.int8(truth ? 1 : 0);
            case Value.Address(long high, long low) -> {
                out.int64(high);
                out.int64(low);
            }
            case Value.Many _, Value.None _ -> throw new IllegalArgumentException("not a single value: " + value);
        }
    }

    private Value read(ByteReader in) {
        return switch (type) {
            case STRING -> new Value.Text(in.string());
            case LONG -> new Value.Whole(in.int64());
            case DOUBLE -> new Value.Real(Double.longBitsToDouble(in.int64()));
            case BOOLEAN -> new Value.Bool(in.int8() != 0);
            case IP -> new Value.Address(in.int64(), in.int64());
        };
    }
}
