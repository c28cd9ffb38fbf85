package dev.logbridge.platform.columns;

import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.query.RawQuery;
import dev.logbridge.platform.query.SortKey;
import dev.logbridge.platform.query.TimeWindow;
import dev.logbridge.platform.rollup.Measure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Finds a page of logs, newest or oldest first, in segments. */
final class HitScan {
    private static final int MAX_HITS = 20_000;

    private final RawQuery query;
    private final TimeWindow window;
    private final Sieve sieve;
    private final boolean newestFirst;
    private final List<ValueReader> values;

    private interface ValueReader {
        List<Value> read(Segment segment, int row);
    }

    private record Found(long time, long sequence, Segment segment, int row) {}

    HitScan(RawQuery query, TimeWindow window, Columns columns) {
        List<SortKey> sort = query.sort();
        if (!query.steps().isEmpty() || (long) query.offset() + query.limit() > MAX_HITS || !isByTime(sort, columns)) {
            throw new Unfit("it is not a page in the order of time");
        }
        this.query = query;
        this.window = window;
        sieve = new Sieves(columns).of(window.rest());
        newestFirst = sort.getFirst().descending();
        values = query.values().stream().map(value -> reader(value, columns)).toList();
    }

    private static boolean isByTime(List<SortKey> sort, Columns columns) {
        return !sort.isEmpty()
                && columns.isTime(sort.getFirst().value())
                && (sort.size() == 1 || (sort.size() == 2 && sort.getLast().value() == Expression.Property.SEQUENCE));
    }

    private static ValueReader reader(Expression expression, Columns columns) {
        if (!columns.isNumber(expression)) {
            Columns.Column column = columns.codes(expression);
            return (segment, row) ->
                    column.dictionary().values((int) column.values(segment).get(row));
        }
        Columns.Column column = columns.numbers(expression);
        return (segment, row) -> {
            Cells cells = column.cells().apply(segment);
            RowSet present = cells.present();
            return present == null || present.contains(row)
                    ? List.of(Measure.MIN.decode(cells.values().get(row), expression.type()))
                    : List.of();
        };
    }

    List<Hit> run(List<Segment> segments) {
        int wanted = query.offset() + query.limit();
        boolean laterWritesFirst = query.sort().getLast().descending();
        Comparator<Found> order = (left, right) -> left.time() != right.time()
                ? Long.compare(rank(left.time()), rank(right.time()))
                : Long.compare(left.sequence(), right.sequence()) * (laterWritesFirst ? -1 : 1);
        var best = new ArrayList<Found>();
        for (Segment segment : segments.stream()
                .sorted(Comparator.comparingLong(this::bestRank))
                .toList()) {
            if (best.size() == wanted && bestRank(segment) > rank(best.getLast().time())) {
                break;
            }
            addLeaders(segment, wanted, best);
            if (best.size() >= wanted) {
                best.sort(order);
                best.subList(wanted, best.size()).clear();
            }
        }
        best.sort(order);
        Map<Long, Namespace> namespaces = new HashMap<>();
        query.namespaces().forEach(namespace -> namespaces.put((long) namespace.id(), namespace));
        return best.stream()
                .skip(query.offset())
                .map(found -> hit(found, namespaces))
                .toList();
    }

    private long rank(long time) {
        return newestFirst ? ~time : time;
    }

    private long bestRank(Segment segment) {
        return rank(newestFirst ? segment.times().greatest() : segment.times().least());
    }

    /** Takes the ties of the last one too, since they may be wanted in either order. */
    private void addLeaders(Segment segment, int wanted, List<Found> into) {
        RowSet passing = segment.between(window.from(), window.to());
        sieve.apply(segment, passing);
        int[] rows = new int[passing.count(0, segment.size())];
        passing.list(0, segment.size(), rows);
        for (int i = 0; i < rows.length; i++) {
            int row = rows[newestFirst ? rows.length - 1 - i : i];
            long time = segment.times().get(row);
            if (i >= wanted && time != into.getLast().time()) {
                break;
            }
            into.add(new Found(time, segment.sequences().get(row), segment, row));
        }
    }

    private Hit hit(Found found, Map<Long, Namespace> namespaces) {
        Value time = new Value.Whole(found.time());
        return new Hit(
                Objects.requireNonNull(
                        namespaces.get(found.segment().namespaces().get(found.row()))),
                found.sequence(),
                List.of(),
                query.sort().size() == 1 ? List.of(time) : List.of(time, new Value.Whole(found.sequence())),
                values.isEmpty()
                        ? List.of()
                        : values.stream()
                                .map(value -> value.read(found.segment(), found.row()))
                                .toList());
    }
}
