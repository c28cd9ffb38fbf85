package dev.logbridge.translator.search;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.Scalar;
import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.query.SortKey;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A request's order as the platform's keys, and the way between their values and a reply's {@code sort} arrays. */
public final class SortPlan {
    private final List<SortColumn> columns;
    private final List<SortKey> keys;
    private final Scores scores;
    private final boolean byRelevance;
    private final boolean readsScore;

    /** @param byRelevance the default order, whose hits have scores and no sort values */
    SortPlan(List<SortColumn> columns, Scores scores, boolean byRelevance, boolean readsScore) {
        this.columns = List.copyOf(columns);
        this.keys = keysOf(columns);
        this.scores = scores;
        this.byRelevance = byRelevance;
        this.readsScore = readsScore;
    }

    public List<SortKey> keys() {
        return keys;
    }

    /** The values as a reply prints them; none in the default order. */
    public List<Value> sortValues(Hit hit) {
        if (byRelevance) {
            return List.of();
        }
        var printed = new ArrayList<Value>(columns.size());
        Iterator<Value> found = hit.sortValues().iterator();
        for (SortColumn column : columns) {
            printed.add(column.print().apply(column.constant().orElseGet(found::next)));
        }
        return printed;
    }

    /** The logs that sort after these values. */
    Filter after(List<Optional<Scalar>> values) {
        if (values.isEmpty()) {
            return Filter.ALL;
        }
        if (byRelevance) {
            throw RequestException.illegalArgument("Sort must contain at least one field.");
        }
        if (values.size() != columns.size()) {
            throw RequestException.illegalArgument(
                    "search_after has " + values.size() + " value(s) but sort has " + columns.size() + ".");
        }
        return Keyset.after(
                columns.stream().map(SortColumn::key).toList(),
                IntStream.range(0, values.size())
                        .mapToObj(i -> columns.get(i).parse().apply(values.get(i)))
                        .toList());
    }

    Scores scores() {
        return scores;
    }

    boolean byRelevance() {
        return byRelevance;
    }

    boolean readsScore() {
        return readsScore;
    }

    /** Ties go to the earliest log, as in Elasticsearch, except where that would forgo reading in time order. */
    private static List<SortKey> keysOf(List<SortColumn> columns) {
        var keys = new ArrayList<SortKey>();
        columns.stream().filter(column -> column.constant().isEmpty()).forEach(column -> keys.add(column.key()));
        boolean tiesGoToLatest = !keys.isEmpty()
                && keys.getLast().descending()
                && keys.getLast().value() != Expression.Property.SEQUENCE;
        if (tiesGoToLatest && !(keys.size() == 1 && isTime(keys.getFirst().value()))) {
            keys.add(new SortKey(Expression.Property.SEQUENCE, false, false));
        }
        return List.copyOf(keys);
    }

    private static boolean isTime(Expression value) {
        return value instanceof Expression.Field(var _, FieldType type)
                && (type == FieldType.TIME || type == FieldType.TIME_NANOS);
    }
}
