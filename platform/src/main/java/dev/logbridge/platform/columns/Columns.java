package dev.logbridge.platform.columns;

import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.QueryTrees;
import dev.logbridge.platform.rollup.Timeline;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Hands a query the columns of a copy while it is planned, and notes which it asked for. */
final class Columns {
    /** For columns that need none, and for those that the copy lacks. */
    private static final Dictionary UNUSED = new Dictionary(ColumnKey.numbers(Expression.Property.SEQUENCE));

    private final Timeline timeline;
    private final Map<ColumnKey, Dictionary> held;
    private final Set<ColumnKey> refused;
    private final Set<ColumnKey> asked = new LinkedHashSet<>();

    /** @param cells finds the column in a segment, if the copy has it */
    record Column(Function<Segment, Cells> cells, Dictionary dictionary) {
        Packed values(Segment segment) {
            return cells.apply(segment).values();
        }
    }

    Columns(Timeline timeline, Map<ColumnKey, Dictionary> held, Set<ColumnKey> refused) {
        this.refused = refused;
        this.timeline = timeline;
        this.held = held;
    }

    Set<ColumnKey> asked() {
        return asked;
    }

    boolean isTime(Expression values) {
        return values.equals(timeline.timeField());
    }

    /** Whether the values are likely to fit {@link ColumnKey.Form#NUMBERS}. Loading them decides. */
    boolean isNumber(Expression values) {
        return (values.type() == ValueType.LONG || values.type() == ValueType.DOUBLE)
                && !QueryTrees.anyIn(
                        values, part -> part instanceof Expression.Field field && !timeline.isSingleValued(field));
    }

    Column numbers(Expression values) {
        if (isTime(values) || values == Expression.Property.SEQUENCE) {
            boolean time = isTime(values);
            return new Column(segment -> new Cells(time ? segment.times() : segment.sequences(), null), UNUSED);
        }
        if (!isNumber(values)) {
            throw new Unfit("a log may have several numbers");
        }
        return get(ColumnKey.numbers(values));
    }

    Column codes(Expression values) {
        if (isTime(values) || values == Expression.Property.SEQUENCE || values == Expression.Property.ID) {
            throw new Unfit("every log has a value of its own");
        }
        return get(ColumnKey.codes(values));
    }

    boolean isRefused(ColumnKey key) {
        return refused.contains(key);
    }

    Column get(ColumnKey key) {
        asked.add(key);
        return new Column(segment -> segment.cells(key), dictionary(key));
    }

    /** Empty if the copy has no such column. This does not ask for it. */
    Dictionary dictionary(ColumnKey key) {
        return held.getOrDefault(key, UNUSED);
    }
}
