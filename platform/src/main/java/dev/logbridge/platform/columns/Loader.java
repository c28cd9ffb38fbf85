package dev.logbridge.platform.columns;

import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.BucketQuery;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Group;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.query.RawQuery;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.query.SortKey;
import dev.logbridge.platform.query.Step;
import dev.logbridge.platform.query.TimeWindow;
import dev.logbridge.platform.rollup.Timeline;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Reads a copy from ClickHouse, and brings one up to date, through the platform's own queries. */
final class Loader {
    private static final int SEGMENT_ROWS = 32_768;
    private static final int SMALL_SEGMENT = 2048;
    private static final int MANY_SMALL_SEGMENTS = 16;
    private static final int MAX_ROWS_OF_ONE_TIME = 250_000;
    private static final int CELLS_PER_STATEMENT = 200_000;
    private static final int STRETCHES = 2048;

    private final List<Namespace> namespaces;
    private final Timeline timeline;
    private final long budget;
    private final Runnable pace;
    private final BiConsumer<ColumnKey, String> onRefusal;
    private final Map<ColumnKey, Dictionary> columns = new LinkedHashMap<>();

    /**
     * @param pace runs before each statement
     * @param onRefusal is told of a column that is left out, and why
     */
    Loader(
            List<Namespace> namespaces,
            Timeline timeline,
            long budget,
            Runnable pace,
            BiConsumer<ColumnKey, String> onRefusal) {
        this.budget = budget;
        this.namespaces = namespaces;
        this.timeline = timeline;
        this.pace = pace;
        this.onRefusal = onRefusal;
    }

    /** Whether enough small segments have gathered at the end to be worth joining. */
    static boolean isUntidy(Copy copy) {
        return copy.segments().reversed().stream()
                        .takeWhile(segment -> segment.after() != null && segment.size() <= SMALL_SEGMENT)
                        .count()
                >= MANY_SMALL_SEGMENTS;
    }

    long countFrom(long time) {
        return Group.total(timeline.scan(GroupedQuery.count(namespaces, between(time, Long.MAX_VALUE)), false));
    }

    Copy load(long horizon, Collection<ColumnKey> wanted) {
        wanted.forEach(key -> columns.put(key, new Dictionary(key)));
        var segments = new ArrayList<Segment>();
        addByTime(timeline.writtenAfter(null), horizon, timeline.bounds().latest(), segments);
        return copy(horizon, segments);
    }

    /**
     * Adds the logs written since, and keeps just these columns. Small segments at the end are read again with the new
     * logs, so that there are never many.
     *
     * @param added how many logs were written since, at most
     */
    Copy update(Copy old, Collection<ColumnKey> wanted, long added) {
        return copy(old.horizon(), updated(old, wanted, added, SEGMENT_ROWS));
    }

    /** The least that a waiting query needs: nothing is read again, and the copy's other columns lag. */
    Copy follow(Copy old, Set<ColumnKey> needed, long added) {
        List<Segment> segments = updated(old, needed, added, 0);
        var kept = new HashMap<>(old.columns());
        kept.keySet().removeIf(key -> needed.contains(key) && !columns.containsKey(key));
        return Copy.of(old.horizon(), timeline.version(), kept, segments);
    }

    private List<Segment> updated(Copy old, Collection<ColumnKey> wanted, long added, int maxReread) {
        wanted.forEach(key ->
                columns.put(key, Objects.requireNonNullElseGet(old.columns().get(key), () -> new Dictionary(key))));
        var segments = new ArrayList<>(old.segments());
        Timeline.Version since = old.version();
        long rows = added;
        while (!segments.isEmpty()) {
            Segment last = segments.getLast();
            Timeline.Version after = last.after();
            if (after == null || last.size() > Math.max(2 * rows, SMALL_SEGMENT) || last.size() + rows > maxReread) {
                break;
            }
            since = after;
            rows += segments.removeLast().size();
        }
        if (!old.has(columns.keySet())) {
            segments.replaceAll(segment -> filled(segment, null));
        }
        Filter written = timeline.writtenAfter(since);
        if (rows > SEGMENT_ROWS) {
            addByTime(written, old.horizon(), timeline.bounds().latest(), segments);
        } else if (!since.equals(timeline.version())) {
            add(Filter.allOf(between(old.horizon(), Long.MAX_VALUE), written), since, (int) rows, segments);
        }
        return segments;
    }

    private Copy copy(long horizon, List<Segment> segments) {
        return Copy.of(horizon, timeline.version(), columns, segments);
    }

    /** Counts the logs in stretches of time, and joins neighbours until they fill a segment. */
    private void addByTime(Filter written, long horizon, long to, List<Segment> into) {
        long from = Math.max(horizon, timeline.bounds().earliest());
        long width = Math.max(1, to / STRETCHES - from / STRETCHES);
        var stretch = new Expression.Slice(timeline.timeField(), new Value.Whole(width), new Value.Whole(0));
        long start = from;
        int rows = 0;
        pace.run();
        for (Group group : timeline.scan(
                counting(Filter.allOf(between(from, to), written), List.of(new Step.GroupBy(stretch))), false)) {
            long first = group.keys().getFirst().asLong();
            long count = group.results().getFirst().asLong();
            if (rows > 0 && rows + count > SEGMENT_ROWS) {
                add(Filter.allOf(between(start, first - 1), written), null, rows, into);
                start = first;
                rows = 0;
            }
            if (count > SEGMENT_ROWS && width > 1) {
                addByTime(written, Math.max(from, first), Math.min(to, first + width - 1), into);
                start = first + width;
            } else if (count > MAX_ROWS_OF_ONE_TIME) {
                throw new Unfit("too many logs have the same time");
            } else {
                rows += (int) count;
            }
        }
        if (rows > 0) {
            add(Filter.allOf(between(start, to), written), null, rows, into);
        }
    }

    private void add(Filter source, Timeline.@Nullable Version after, int maxRows, List<Segment> into) {
        Batch first = read(source, maxRows, nextKeys(Set.of(), maxRows));
        if (!first.hits().isEmpty()) {
            into.add(filled(Segment.of(source, after, first.hits()), first));
        }
    }

    /** @param keys those whose values the hits carry */
    private record Batch(List<ColumnKey> keys, List<Hit> hits) {}

    private Segment filled(Segment segment, @Nullable Batch first) {
        if (first == null && segment.columns().keySet().containsAll(columns.keySet())) {
            return segment;
        }
        var cells = new HashMap<>(segment.columns());
        if (first != null) {
            pack(first, cells);
        }
        for (List<ColumnKey> keys; !(keys = nextKeys(cells.keySet(), segment.size())).isEmpty(); ) {
            Batch batch = read(segment.source(), segment.size(), keys);
            if (batch.hits().size() != segment.size()) {
                throw new Unfit("logs went while it was being read");
            }
            pack(batch, cells);
        }
        return segment.with(cells);
    }

    private List<ColumnKey> nextKeys(Set<ColumnKey> done, int rows) {
        return columns.keySet().stream()
                .filter(key -> !done.contains(key))
                .limit(Math.max(1, CELLS_PER_STATEMENT / Math.max(1, rows)))
                .toList();
    }

    private void pack(Batch batch, Map<ColumnKey, Cells> into) {
        for (int i = 0; i < batch.keys().size(); i++) {
            ColumnKey key = batch.keys().get(i);
            var rows = new ArrayList<List<Value>>(batch.hits().size());
            for (Hit hit : batch.hits()) {
                rows.add(hit.values().get(i));
            }
            try {
                into.put(key, Cells.of(key, rows, Objects.requireNonNull(columns.get(key))));
            } catch (Unfit e) {
                refuse(key, String.valueOf(e.getMessage()));
            }
        }
        while (columns.values().stream().mapToLong(Dictionary::bytes).sum() > budget / 2) {
            Comparator<Map.Entry<ColumnKey, Dictionary>> bySize =
                    Map.Entry.comparingByValue(Comparator.comparingLong(Dictionary::bytes));
            refuse(Collections.max(columns.entrySet(), bySize).getKey(), Copy.FULL);
        }
    }

    /** A script may fail on logs that no query would have given it, so a failure is traced to its column. */
    private Batch read(Filter source, int maxRows, List<ColumnKey> keys) {
        pace.run();
        try {
            List<Hit> hits = timeline.find(new RawQuery(
                    namespaces,
                    source,
                    List.of(),
                    List.of(new SortKey(timeline.timeField(), false, false)),
                    keys.stream().map(ColumnKey::values).toList(),
                    0,
                    maxRows + 1));
            if (hits.size() > maxRows) {
                throw new Unfit("there are more logs than were counted");
            }
            return new Batch(keys, hits);
        } catch (PlatformException e) {
            if (e.kind() != PlatformException.Kind.EVALUATION_FAILED || keys.isEmpty()) {
                throw e;
            }
            if (keys.size() == 1) {
                refuse(keys.getFirst(), "it cannot be evaluated for every log");
            }
            return read(source, maxRows, keys.subList(0, keys.size() / 2));
        }
    }

    private void refuse(ColumnKey key, String reason) {
        columns.remove(key);
        onRefusal.accept(key, reason);
    }

    private GroupedQuery counting(Filter filter, List<Step> steps) {
        return new BucketQuery(namespaces, filter, steps, List.of(Calculation.COUNT), Selection.all(4 * STRETCHES));
    }

    private Filter between(long from, long to) {
        return TimeWindow.between(timeline.timeField(), from, to);
    }
}
