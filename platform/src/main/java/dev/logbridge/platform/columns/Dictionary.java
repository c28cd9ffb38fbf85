package dev.logbridge.platform.columns;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.clickhouse.ByteReader;
import dev.logbridge.platform.clickhouse.Bytes;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Test;
import dev.logbridge.platform.rollup.ValueTests;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the lists of values that a column's logs hold. The empty list is 0, and each value of a list is also there by
 * itself, with a lower code. It only grows, so any thread that has a code may read its values. They are kept as bytes,
 * outside the heap.
 */
final class Dictionary {
    private static final int MAX_BYTES = 96 << 20;

    /** Past so many words, most are ids, which an index in ClickHouse finds as well. */
    private static final int MAX_WORD_BYTES = 32 << 20;

    /** What a list takes on the heap, weighed five times, since the heap has far less room. */
    private static final int BYTES_PER_LIST = 5 * 80;

    private final ValueType type;
    private final int maxBytes;

    /** Guarded by this object's monitor. */
    private final ByteStrings pool = new ByteStrings();

    private final Bytes scratch = new Bytes(32);

    private final Map<Integer, int[]> members = new ConcurrentHashMap<>();
    private long memberBytes;
    private volatile ByteStrings.Contents contents;

    /** A request's hits, its total and its panels mostly have the same filter. */
    private volatile @Nullable Judged lastJudged;

    private record Judged(Test test, int size, int[] codes) {}

    Dictionary(ColumnKey key) {
        type = key.values().type();
        maxBytes = key.values() instanceof Expression.StoredText ? MAX_WORD_BYTES : MAX_BYTES;
        pool.intern(scratch);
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
        var in = new ByteReader(contents.get(code));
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

    /** The codes of the lists in which some value passes, ascending. */
    int[] passing(Test test) {
        Judged judged = lastJudged;
        int size = size();
        if (judged == null || judged.size() != size || !judged.test().equals(test)) {
            judged = new Judged(test, size, withLists(singlesPassing(test, size), size));
            lastJudged = judged;
        }
        return judged.codes();
    }

    private int[] singlesPassing(Test test, int size) {
        if (test instanceof Test.OneOf(List<Value> wanted)) {
            return wanted.stream()
                    .flatMapToInt(value -> find(value).stream())
                    .sorted()
                    .distinct()
                    .toArray();
        }
        IntStream passing;
        if (test instanceof Test.Prefix(String prefix)) {
            passing = startingWith(prefix.getBytes(StandardCharsets.UTF_8), contents, size);
        } else {
            Predicate<Value> predicate = ValueTests.predicate(test);
            passing = IntStream.range(1, size).filter(code -> predicate.test(read(new ByteReader(contents.get(code)))));
        }
        return passing.filter(code -> !members.containsKey(code)).toArray();
    }

    private static IntStream startingWith(byte[] prefix, ByteStrings.Contents held, int size) {
        IntStream.Builder codes = IntStream.builder();
        for (int code = 1, start = 0, end; code < size; code++, start = end) {
            end = held.end(code);
            // A string begins with its length, as a varint.
            while (held.bytes().get(start) < 0) {
                start++;
            }
            if (held.holds(start + 1, end, prefix, prefix.length)) {
                codes.add(code);
            }
        }
        return codes.build();
    }

    private int[] withLists(int[] singles, int size) {
        if (!hasLists()) {
            return singles;
        }
        var passing = new BitSet(size);
        Arrays.stream(singles).forEach(passing::set);
        members.forEach((list, own) -> {
            if (Arrays.stream(own).anyMatch(passing::get)) {
                passing.set(list);
            }
        });
        return passing.stream().toArray();
    }

    synchronized OptionalInt find(Value value) {
        // An empty one stands in for columns of any type while a query is planned.
        if (size() == 1) {
            return OptionalInt.empty();
        }
        var sought = new Bytes(32);
        write(value, sought);
        int code = pool.find(sought);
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
        scratch.truncate(0);
        for (Value value : values) {
            write(value, scratch);
        }
        int known = pool.size();
        int code = pool.intern(scratch);
        if (code == known && own != null) {
            members.put(code, own);
            memberBytes += BYTES_PER_LIST + 5L * Integer.BYTES * own.length;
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
