package dev.logbridge.translator.script;

import static dev.logbridge.translator.script.Expressions.constant;
import static dev.logbridge.translator.script.Expressions.real;
import static dev.logbridge.translator.script.Expressions.text;
import static dev.logbridge.translator.script.Expressions.whole;

import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.ScriptFunction;
import dev.logbridge.translator.script.Symbol.Computed;
import dev.logbridge.translator.script.Symbol.Known;

/** Java's casts and its printing, for symbols that are not choices. */
final class Conversions {
    private Conversions() {}

    static Symbol cast(Symbol symbol, String type, boolean explicit) {
        if (symbol instanceof Known(Object value)) {
            return new Known(Operations.cast(value, type, explicit));
        }
        Kind kind = type.equals("String") ? Kind.STRING : Kind.ofPrimitive(type);
        if (kind == null || kind == symbol.simpleKind()) {
            return symbol;
        }
        kind.checkAccepts(symbol.simpleKind(), explicit);
        return new Computed(kind, to(kind, symbol));
    }

    /** As a method's argument, which may only widen. */
    static Expression argument(Kind kind, Symbol symbol) {
        kind.checkAccepts(symbol.simpleKind(), false);
        return to(kind, symbol);
    }

    static Filter filter(Symbol symbol) {
        if (symbol instanceof Symbol.Truth(Filter filter)) {
            return filter;
        }
        return Operations.truth(symbol instanceof Known(Object value) ? value : null) ? Filter.ALL : Filter.NONE;
    }

    /** As an explicit cast converts, or, for a string, as concatenation prints. */
    static Expression to(Kind kind, Symbol symbol) {
        if (kind == Kind.STRING) {
            return printed(symbol);
        }
        kind.checkAccepts(symbol.simpleKind(), true);
        return switch (symbol) {
            case Computed(Kind from, Expression value) -> number(value, from, kind);
            case Known(Number value) -> {
                Number converted = Operations.number(Operations.narrowed(value, kind));
                yield kind.isWhole() ? constant(converted.longValue()) : constant(converted.doubleValue());
            }
            default -> new Expression.Holds(filter(symbol));
        };
    }

    private static Expression number(Expression value, Kind from, Kind to) {
        if (from == to || (from == Kind.INT && to == Kind.LONG) || (from == Kind.FLOAT && to == Kind.DOUBLE)) {
            return value;
        }
        if (to == Kind.INT) {
            return from.isWhole()
                    ? whole(ScriptFunction.WRAP_TO_INT, value)
                    : whole(ScriptFunction.TRUNCATE, value, constant(Integer.MIN_VALUE), constant(Integer.MAX_VALUE));
        }
        if (to == Kind.LONG) {
            return whole(ScriptFunction.TRUNCATE, value, constant(Long.MIN_VALUE), constant(Long.MAX_VALUE));
        }
        return real(to == Kind.FLOAT ? ScriptFunction.ROUND_TO_FLOAT : BasicFunction.TO_DOUBLE, value);
    }

    private static Expression printed(Symbol symbol) {
        return switch (symbol) {
            case Known(Object value) -> constant(String.valueOf(value));
            case Computed(Kind kind, Expression value) ->
                switch (kind) {
                    case FLOAT -> text(ScriptFunction.FLOAT_TO_TEXT, value);
                    case DOUBLE -> text(ScriptFunction.DOUBLE_TO_TEXT, value);
                    case INT, LONG, BOOLEAN -> text(ScriptFunction.TO_TEXT, value);
                    case STRING -> value;
                };
            case Symbol.Truth(Filter filter) -> Expressions.choose(filter, constant("true"), constant("false"));
            case Symbol.Named named -> TimeLayouts.name(named, Enum::name);
            case Symbol.Moment moment when moment.fromField() -> TimeLayouts.iso(moment);
            default -> throw Fault.unsupported("turning this value into a string");
        };
    }
}
