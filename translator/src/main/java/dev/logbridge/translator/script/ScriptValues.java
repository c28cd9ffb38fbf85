package dev.logbridge.translator.script;

import static dev.logbridge.translator.script.Expressions.constant;

import dev.logbridge.dsl.script.Script;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.ScriptFunction;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.script.Symbol.Known;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a script gives for each log: no value for null, and several for a list. */
public final class ScriptValues {
    private final Script script;
    private final Symbol result;

    ScriptValues(Script script, Symbol result) {
        this.script = script;
        this.result = result;
    }

    /** The values in the one type that holds them all. Dates are milliseconds. */
    public Expression expression() {
        Set<ValueType> types = leaves(result).map(ScriptValues::naturalType).collect(Collectors.toSet());
        if (types.size() == 1) {
            return as(types.iterator().next());
        }
        return as(types.contains(ValueType.STRING) ? ValueType.STRING : ValueType.DOUBLE);
    }

    /** Anything prints as a string. Booleans are the numbers 1 and 0, and dates are milliseconds. */
    public Expression as(ValueType type) {
        return flatten(script, result, type, single -> convert(single, type), new Expression.Nothing(type));
    }

    /** Joins the choices and lists of a result into one expression. */
    static Expression flatten(
            Script script, Symbol symbol, ValueType type, Function<Symbol, Expression> single, Expression ifNull) {
        Function<Symbol, Expression> inner = part -> flatten(script, part, type, single, ifNull);
        try {
            return switch (symbol) {
                case Symbol.Either(Filter condition, Symbol then, Symbol otherwise) ->
                    Expressions.choose(condition, inner.apply(then), inner.apply(otherwise));
                case Symbol.Items(List<Symbol> items) ->
                    Expressions.union(items.stream().map(inner).toList(), type);
                case Known(Collection<?> items) ->
                    Expressions.union(items.stream().map(Symbol::of).map(inner).toList(), type);
                case Known(Object value) when value == null -> ifNull;
                case Symbol.Failure(String message) -> Expressions.failure(type, message);
                case Symbol.Column column
                when column.field().expression().type() == ValueType.BOOLEAN -> {
                    // A boolean symbol is a filter, which has one value, so each value present is listed.
                    var present = new ArrayList<Expression>();
                    for (boolean value : List.of(false, true)) {
                        present.add(Expressions.choose(
                                new Filter.Matches(column.field().expression(), Test.is(new Value.Bool(value))),
                                single.apply(new Known(value)),
                                new Expression.Nothing(type)));
                    }
                    yield Expressions.union(present, type);
                }
                case Symbol.Column column ->
                    single.apply(DocValues.element(column.field(), DocValues.listed(column.field())));
                default -> single.apply(symbol);
            };
        } catch (Fault fault) {
            if (fault.isRefusal()) {
                throw fault.at(script, 0);
            }
            return Expressions.failure(type, fault.problem());
        }
    }

    /** The single values that a result can hold, other than null. */
    static Stream<Symbol> leaves(Symbol symbol) {
        return switch (symbol) {
            case Symbol.Either either -> Stream.concat(leaves(either.then()), leaves(either.otherwise()));
            case Symbol.Items(List<Symbol> items) -> items.stream().flatMap(ScriptValues::leaves);
            case Known(Collection<?> items) -> items.stream().map(Symbol::of).flatMap(ScriptValues::leaves);
            case Known(Object value) when value == null -> Stream.empty();
            case Symbol.Failure _ -> Stream.empty();
            case Symbol.Column column ->
                Stream.of(DocValues.element(column.field(), column.field().expression()));
            default -> Stream.of(symbol);
        };
    }

    static Expression convert(Symbol single, ValueType type) {
        if (type == ValueType.STRING || type == ValueType.IP) {
            Expression text = Conversions.to(Kind.STRING, single);
            return type == ValueType.STRING
                    ? text
                    : new Expression.Required(
                            Expressions.call(ScriptFunction.PARSE_ADDRESS, type, text),
                            "a script gave a string that is not an IP address");
        }
        if (type == ValueType.BOOLEAN) {
            return Conversions.to(Kind.BOOLEAN, single);
        }
        Symbol number = single;
        if (single instanceof Symbol.Moment moment) {
            number = new Symbol.Computed(Kind.LONG, CompiledTime.millis(moment));
        } else if (single.simpleKind() == Kind.BOOLEAN) {
            number = new Symbol.Computed(
                    Kind.LONG, Expressions.choose(Conversions.filter(single), constant(1), constant(0)));
        }
        return Conversions.to(type == ValueType.LONG ? Kind.LONG : Kind.DOUBLE, number);
    }

    private static ValueType naturalType(Symbol single) {
        Kind kind = single.simpleKind();
        return kind != null ? kind.valueType() : single instanceof Symbol.Moment ? ValueType.LONG : ValueType.STRING;
    }
}
