package dev.logbridge.translator.script;

import dev.logbridge.dsl.script.Term;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.translator.index.FieldValues;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a term stands for while a script is compiled: a value, or the way to compute one for each log. */
sealed interface Symbol {
    Symbol NULL = new Known(null);

    /** The same for every log. */
    record Known(@Nullable Object value) implements Symbol {}

    /** Exactly one number or string. */
    record Computed(Kind kind, Expression expression) implements Symbol {}

    record Truth(Filter filter) implements Symbol {}

    /**
     * @param ticks milliseconds or nanoseconds since the epoch
     * @param zone null for an instant
     * @param fromField a date field's own value, which in Elasticsearch 7 prints and names its weekday as Joda did
     */
    record Moment(Expression ticks, boolean nanos, @Nullable ZoneId zone, boolean fromField) implements Symbol {}

    /** A weekday or a month, by its number from 1. */
    record Named(Expression number, List<? extends Enum<?>> constants) implements Symbol {}

    record Point(Expression encoded) implements Symbol {}

    /** The variable {@code doc}. */
    record Document() implements Symbol {}

    /** All the values of a field, as in {@code doc['host']}. */
    record Column(FieldValues field) implements Symbol {}

    /** The result of {@code splitOnToken}. */
    record Pieces(Expression text, String separator) implements Symbol {}

    record Items(List<Symbol> items) implements Symbol {}

    record Closure(Term.Lambda lambda, Variables<Symbol> captured) implements Symbol {}

    /** A choice between values of unlike types. An operation on it is applied to each side. */
    record Either(Filter condition, Symbol then, Symbol otherwise) implements Symbol {}

    /** Fails the request, but only if some log comes this way. */
    record Failure(String message) implements Symbol {}

    static Symbol of(@Nullable Object value) {
        return value instanceof Symbol symbol ? symbol : new Known(value);
    }

    static Symbol truth(Filter filter) {
        if (filter.equals(Filter.ALL) || filter.equals(Filter.NONE)) {
            return new Known(filter.equals(Filter.ALL));
        }
        return new Truth(filter);
    }

    default @Nullable Kind simpleKind() {
        return switch (this) {
            case Known known -> Kind.of(known.value());
            case Computed computed -> computed.kind();
            case Truth _ -> Kind.BOOLEAN;
            default -> null;
        };
    }
}
