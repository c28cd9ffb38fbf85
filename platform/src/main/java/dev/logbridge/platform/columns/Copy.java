package dev.logbridge.platform.columns;

import dev.logbridge.platform.rollup.Timeline;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Some columns of every log from a time on, as of one version. It never changes, but for its dictionaries.
 *
 * @param horizon the earliest time that it covers
 */
record Copy(long horizon, Timeline.Version version, Map<ColumnKey, Dictionary> columns, List<Segment> segments) {
    /** Dictionaries lie on the heap, which has far less room. */
    private static final int HEAP_WEIGHT = 5;

    long rows() {
        return segments.stream().mapToLong(Segment::size).sum();
    }

    long weight() {
        return segments.stream().mapToLong(Segment::bytes).sum()
                + HEAP_WEIGHT
                        * columns.values().stream().mapToLong(Dictionary::bytes).sum();
    }

    long bytes(ColumnKey key) {
        return Objects.requireNonNull(columns.get(key)).bytes()
                + segments.stream()
                        .mapToLong(segment -> segment.cells(key).bytes())
                        .sum();
    }

    List<Segment> overlapping(long from, long to) {
        return segments.stream().filter(segment -> segment.overlaps(from, to)).toList();
    }
}
