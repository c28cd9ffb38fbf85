package dev.logbridge.platform.columns;

import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.rollup.Timeline;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Some logs, at least one, in the order of time and sequence number. It never changes.
 *
 * @param source the filter that finds just these logs, as long as none is replaced or deleted
 * @param after if it holds all that was written between two versions, the first of them
 */
record Segment(
        Filter source,
        Timeline.@Nullable Version after,
        int size,
        Packed times,
        Packed sequences,
        Packed namespaces,
        Map<ColumnKey, Cells> columns) {

    static Segment of(Filter source, Timeline.@Nullable Version after, List<Hit> hits) {
        return new Segment(
                source,
                after,
                hits.size(),
                new Packed(hits.stream()
                        .mapToLong(hit -> hit.sortValues().getFirst().asLong())
                        .toArray()),
                new Packed(hits.stream().mapToLong(Hit::sequence).toArray()),
                new Packed(hits.stream().mapToLong(hit -> hit.namespace().id()).toArray()),
                Map.of());
    }

    Segment with(Map<ColumnKey, Cells> others) {
        return new Segment(source, after, size, times, sequences, namespaces, Map.copyOf(others));
    }

    Cells cells(ColumnKey key) {
        return Objects.requireNonNull(columns.get(key));
    }

    long bytes() {
        return times.bytes()
                + sequences.bytes()
                + namespaces.bytes()
                + columns.values().stream().mapToLong(Cells::bytes).sum();
    }

    boolean overlaps(long from, long to) {
        return times.least() <= to && times.greatest() >= from;
    }

    /** The logs between two times, both inclusive. */
    RowSet between(long from, long to) {
        RowSet rows = RowSet.all(size);
        keepBetween(rows, from, to);
        return rows;
    }

    void keepBetween(RowSet rows, long from, long to) {
        rows.keepBetween(from == Long.MIN_VALUE ? 0 : countUpTo(from - 1), countUpTo(to));
    }

    /** How many logs are no later than this. */
    int countUpTo(long time) {
        return times.firstAbove(time, 0, size);
    }
}
