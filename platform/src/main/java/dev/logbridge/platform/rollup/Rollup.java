package dev.logbridge.platform.rollup;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Group;
import dev.logbridge.platform.query.TimeWindow;
import dev.logbridge.platform.rollup.Partials.Slice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;

/** The partial results of one {@link Shape}, by slice. */
final class Rollup {
    /** More than this and merging would no longer be much quicker than ClickHouse's scan. */
    static final int MAX_GROUPS = 400_000;

    private static final int MAX_ROWS_PER_STATEMENT = 100_000;
    private static final int BYTES_PER_GROUP = 220;

    private final Shape shape;
    private final List<Measure> measures;
    private final Map<Long, Held> slices = new ConcurrentHashMap<>();
    private final AtomicLong cells = new AtomicLong();
    private final LongAdder uses = new LongAdder();
    /** Guarded by this object's monitor, as are the fields below. */
    private final Map<List<Value>, Integer> numbers = new HashMap<>();

    private List<Value>[] keys = newKeys(16);
    private long keyBytes;

    private record Held(Slice slice, Timeline.Version version) {}

    Rollup(Shape shape) {
        this.shape = shape;
        measures = shape.part().measures().stream().map(Measure::of).toList();
    }

    Shape shape() {
        return shape;
    }

    long cells() {
        return cells.get();
    }

    long uses() {
        return uses.sum();
    }

    void noteUse() {
        uses.increment();
    }

    synchronized long bytes() {
        return keyBytes + cells.get() * (4 + 8L * measures.size()) + 200L * slices.size();
    }

    /** The keys of each group numbered so far. */
    synchronized List<List<Value>> keys() {
        return Arrays.asList(keys).subList(0, numbers.size());
    }

    /**
     * The slices between two times, both inclusive. What is cut by an end, missing or out of date is read in one
     * statement. Empty if that gives too many groups.
     */
    Optional<Partials> read(Timeline timeline, long from, long to) {
        long width = shape.width();
        var found = new ArrayList<Slice>();
        var missing = new ArrayList<Long>();
        var gaps = new ArrayList<long[]>();
        for (long start = from - Math.floorMod(from, width); start <= to; start += width) {
            long end = start + width - 1;
            boolean whole = start >= from && end <= to;
            Held held = whole ? slices.get(start) : null;
            if (held != null && timeline.isUnchanged(held.version(), start, end)) {
                found.add(held.slice());
                continue;
            }
            if (whole) {
                missing.add(start);
            }
            if (!gaps.isEmpty() && gaps.getLast()[1] == start - 1) {
                gaps.getLast()[1] = Math.min(end, to);
            } else {
                gaps.add(new long[] {Math.max(start, from), Math.min(end, to)});
            }
        }
        if (gaps.isEmpty()) {
            return Optional.of(new Partials(measures, keys(), found));
        }
        Filter times = Filter.allOf(
                TimeWindow.between(timeline.timeField(), gaps.getFirst()[0], gaps.getLast()[1]),
                Filter.anyOf(gaps.stream()
                        .map(gap -> TimeWindow.between(timeline.timeField(), gap[0], gap[1]))
                        .toList()));
        List<Group> rows =
                timeline.scan(shape.query(timeline.timeField(), times, MAX_ROWS_PER_STATEMENT), missing.size() < 2);
        if (rows.size() > MAX_ROWS_PER_STATEMENT) {
            return Optional.empty();
        }
        Map<Long, List<Group>> bySlice = rows.stream()
                .collect(Collectors.groupingBy(row -> row.keys().getFirst().asLong()));
        for (long start : missing) {
            List<Group> ofSlice = bySlice.remove(start);
            Slice slice = pack(start, ofSlice == null ? List.of() : ofSlice);
            Held replaced = slices.put(start, new Held(slice, timeline.version()));
            cells.addAndGet(slice.groups().length
                    - (replaced == null ? 0 : replaced.slice().groups().length));
            found.add(slice);
        }
        bySlice.forEach((start, ofEdge) -> found.add(pack(start, ofEdge)));
        // Sums of doubles then add up in the same order each time.
        found.sort(Comparator.comparingLong(Slice::start));
        return Optional.of(new Partials(measures, keys(), found));
    }

    private synchronized Slice pack(long start, List<Group> rows) {
        int[] groups = new int[rows.size()];
        long[][] columns = new long[measures.size()][rows.size()];
        for (int i = 0; i < groups.length; i++) {
            Group row = rows.get(i);
            groups[i] = number(List.copyOf(row.keys().subList(1, row.keys().size())));
            for (int measure = 0; measure < columns.length; measure++) {
                columns[measure][i] = measures.get(measure).encode(row.results().get(measure));
            }
        }
        return new Slice(start, groups, columns);
    }

    private int number(List<Value> key) {
        Integer known = numbers.putIfAbsent(key, numbers.size());
        if (known != null) {
            return known;
        }
        int number = numbers.size() - 1;
        if (number == keys.length) {
            keys = Arrays.copyOf(keys, number * 2);
        }
        keys[number] = key;
        keyBytes += BYTES_PER_GROUP;
        for (Value value : key) {
            keyBytes += value instanceof Value.Text(String text) ? text.length() : 0;
        }
        return number;
    }

    @SuppressWarnings("unchecked")
    private static List<Value>[] newKeys(int capacity) {
        return (List<Value>[]) new List<?>[capacity];
    }
}
