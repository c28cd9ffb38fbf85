package dev.logbridge.platform.columns;

import dev.logbridge.platform.rollup.Timeline;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Some columns of every log from a time on, as of one version. It never changes, but for its dictionaries.
 *
 * @param horizon the earliest time that it covers
 */
record Copy(long horizon, Timeline.Version version, Map<ColumnKey, Dictionary> columns, List<Segment> segments) {
    static final String FULL = "the cache is full";

    /** Dictionaries lie on the heap, which has far less room. */
    private static final int HEAP_WEIGHT = 5;

    Copy keeping(Set<ColumnKey> keys) {
        return new Copy(
                horizon,
                version,
                only(columns, keys),
                segments.stream()
                        .map(segment -> segment.columns().keySet().equals(keys)
                                ? segment
                                : segment.with(only(segment.columns(), keys)))
                        .toList());
    }

    /** Gives up the heaviest columns until it weighs no more than this, or has none. */
    Copy within(long weight, Consumer<ColumnKey> onDrop) {
        if (weight() <= weight || columns.isEmpty()) {
            return this;
        }
        ColumnKey heaviest =
                Collections.max(columns.keySet(), Comparator.comparingLong(key -> bytes(key, HEAP_WEIGHT)));
        onDrop.accept(heaviest);
        var kept = new HashSet<>(columns.keySet());
        kept.remove(heaviest);
        return keeping(kept).within(weight, onDrop);
    }

    private static <T> Map<ColumnKey, T> only(Map<ColumnKey, T> all, Set<ColumnKey> keys) {
        var kept = new HashMap<>(all);
        kept.keySet().retainAll(keys);
        return Map.copyOf(kept);
    }

    long rows() {
        return segments.stream().mapToLong(Segment::size).sum();
    }

    long weight() {
        return segments.stream().mapToLong(Segment::bytes).sum()
                + HEAP_WEIGHT
                        * columns.values().stream().mapToLong(Dictionary::bytes).sum();
    }

    long bytes(ColumnKey key) {
        return bytes(key, 1);
    }

    private long bytes(ColumnKey key, int heapWeight) {
        return heapWeight * Objects.requireNonNull(columns.get(key)).bytes()
                + segments.stream()
                        .mapToLong(segment -> segment.cells(key).bytes())
                        .sum();
    }

    List<Segment> overlapping(long from, long to) {
        return segments.stream().filter(segment -> segment.overlaps(from, to)).toList();
    }
}
