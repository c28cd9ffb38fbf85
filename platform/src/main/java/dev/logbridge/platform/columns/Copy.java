package dev.logbridge.platform.columns;

import dev.logbridge.platform.rollup.Timeline;
import java.util.ArrayList;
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
 * @param lagging the columns that some of the last segments lack
 */
record Copy(
        long horizon,
        Timeline.Version version,
        Map<ColumnKey, Dictionary> columns,
        Set<ColumnKey> lagging,
        List<Segment> segments) {
    static final String FULL = "the cache is full";

    /** Of the segments' columns, it keeps these. */
    static Copy of(long horizon, Timeline.Version version, Map<ColumnKey, Dictionary> columns, List<Segment> segments) {
        Set<ColumnKey> keys = Set.copyOf(columns.keySet());
        var lagging = new HashSet<ColumnKey>();
        var kept = new ArrayList<Segment>();
        for (Segment segment : segments) {
            Segment own = keys.containsAll(segment.columns().keySet())
                    ? segment
                    : segment.with(only(segment.columns(), keys));
            if (own.columns().size() < keys.size()) {
                keys.stream().filter(key -> !own.columns().containsKey(key)).forEach(lagging::add);
            }
            kept.add(own);
        }
        return new Copy(horizon, version, Map.copyOf(columns), lagging, kept);
    }

    /** Whether every segment has these columns. */
    boolean has(Set<ColumnKey> keys) {
        return columns.keySet().containsAll(keys) && Collections.disjoint(lagging, keys);
    }

    /** The rows of the segments that lack some of these columns. */
    long rowsLacking(Set<ColumnKey> keys) {
        return has(keys)
                ? 0
                : segments.stream()
                        .filter(segment -> !segment.columns().keySet().containsAll(keys))
                        .mapToLong(Segment::size)
                        .sum();
    }

    /** Gives up the heaviest columns until it weighs no more than this, or has none. */
    Copy within(long weight, Consumer<ColumnKey> onDrop) {
        if (weight() <= weight || columns.isEmpty()) {
            return this;
        }
        ColumnKey heaviest = Collections.max(columns.keySet(), Comparator.comparingLong(this::bytes));
        onDrop.accept(heaviest);
        var kept = new HashSet<>(columns.keySet());
        kept.remove(heaviest);
        return of(horizon, version, only(columns, kept), segments).within(weight, onDrop);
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
                + columns.values().stream().mapToLong(Dictionary::bytes).sum();
    }

    long bytes(ColumnKey key) {
        return Objects.requireNonNull(columns.get(key)).bytes()
                + segments.stream()
                        .map(segment -> segment.columns().get(key))
                        .filter(Objects::nonNull)
                        .mapToLong(Cells::bytes)
                        .sum();
    }

    List<Segment> overlapping(long from, long to) {
        return segments.stream().filter(segment -> segment.overlaps(from, to)).toList();
    }
}
