package dev.logbridge.platform.ingest;

import java.util.Map;
import java.util.NavigableMap;
import java.util.StringJoiner;
import java.util.TreeMap;

/** A set of positions in a stream, kept as ranges. */
final class Positions {
    /** The first position of each range, and the one after its last. No two ranges touch. */
    private final NavigableMap<Long, Long> ranges = new TreeMap<>();

    /** Reads what {@link #toString} wrote. */
    static Positions parse(String text) {
        var positions = new Positions();
        String[] steps = text.split(" ");
        long at = 0;
        for (int i = 0; i + 1 < steps.length; i += 2) {
            long from = at + Long.parseLong(steps[i]);
            at = from + Long.parseLong(steps[i + 1]);
            positions.add(from, at);
        }
        return positions;
    }

    boolean contains(long position) {
        Map.Entry<Long, Long> range = ranges.floorEntry(position);
        return range != null && position < range.getValue();
    }

    void add(long from, long until) {
        if (from >= until) {
            return;
        }
        Map.Entry<Long, Long> before = ranges.floorEntry(from);
        long start = before != null && before.getValue() >= from ? before.getKey() : from;
        long end = until;
        for (Map.Entry<Long, Long> next = ranges.ceilingEntry(start);
                next != null && next.getKey() <= end;
                next = ranges.ceilingEntry(start)) {
            end = Math.max(end, next.getValue());
            ranges.remove(next.getKey());
        }
        ranges.put(start, end);
    }

    void addAll(Positions others) {
        others.ranges.forEach(this::add);
    }

    /** The lengths of the gaps and of the ranges in turn, which stay short when many tables share a stream. */
    @Override
    public String toString() {
        var text = new StringJoiner(" ");
        long at = 0;
        for (Map.Entry<Long, Long> range : ranges.entrySet()) {
            text.add(Long.toString(range.getKey() - at)).add(Long.toString(range.getValue() - range.getKey()));
            at = range.getValue();
        }
        return text.toString();
    }
}
