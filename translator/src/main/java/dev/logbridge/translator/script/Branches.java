package dev.logbridge.translator.script;

import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.translator.script.Symbol.Computed;
import dev.logbridge.translator.script.Symbol.Either;
import dev.logbridge.translator.script.Symbol.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Joins the values of a script's branches, and carries operations into those that could not be joined. */
final class Branches {
    /** Work allowed in compiling one script. Loops are unrolled and functions inlined, so it is not the length. */
    private static final long MAX_STEPS = 100_000;

    private final Allowance allowance = new Allowance(MAX_STEPS);
    private final Growth growth = new Growth();

    /** Counts one step, and refuses a value that has grown too large to send. */
    Symbol checked(Symbol symbol) {
        allowance.weigh(symbol instanceof Symbol.Known(String text) ? text : null);
        growth.check(symbol);
        return symbol;
    }

    Allowance allowance() {
        return allowance;
    }

    Symbol choose(Filter condition, Symbol then, Symbol otherwise) {
        if (then == otherwise || condition.equals(Filter.ALL)) {
            return then;
        }
        if (condition.equals(Filter.NONE)) {
            return otherwise;
        }
        Kind kind = then.simpleKind();
        if (kind == null || kind != otherwise.simpleKind()) {
            return checked(new Either(condition, then, otherwise));
        }
        return checked(
                kind == Kind.BOOLEAN
                        ? Symbol.truth(choose(condition, filter(then), filter(otherwise)))
                        : new Computed(
                                kind,
                                new Expression.Choose(
                                        condition, Conversions.to(kind, then), Conversions.to(kind, otherwise))));
    }

    /** A runtime error in the operation becomes a {@link Failure}, since no log may ever reach it. */
    Symbol map(Symbol symbol, UnaryOperator<Symbol> operation) {
        if (symbol instanceof Either(Filter condition, Symbol then, Symbol otherwise)) {
            return choose(condition, map(then, operation), map(otherwise, operation));
        }
        try {
            return symbol instanceof Failure ? symbol : checked(operation.apply(symbol));
        } catch (Fault fault) {
            if (fault.isRefusal()) {
                throw fault;
            }
            return new Failure(fault.problem());
        }
    }

    Symbol mapAll(List<Symbol> symbols, Function<List<Symbol>, Symbol> operation) {
        for (int i = 0; i < symbols.size(); i++) {
            if (symbols.get(i) instanceof Either || symbols.get(i) instanceof Failure) {
                int open = i;
                return map(symbols.get(open), side -> {
                    var narrowed = new ArrayList<>(symbols);
                    narrowed.set(open, side);
                    return mapAll(narrowed, operation);
                });
            }
        }
        return map(Symbol.NULL, _ -> operation.apply(symbols));
    }

    Filter filter(Symbol symbol) {
        return switch (map(symbol, value -> Conversions.cast(value, "boolean", false))) {
            case Either(Filter condition, Symbol then, Symbol otherwise) ->
                ordered(condition, filter(then), filter(otherwise));
            case Symbol single -> leaf(single);
        };
    }

    private static Filter leaf(Symbol symbol) {
        return symbol instanceof Failure(String message)
                ? Expressions.isTrue(Expressions.failure(ValueType.BOOLEAN, message))
                : Conversions.filter(symbol);
    }

    private Filter choose(Filter condition, Filter then, Filter otherwise) {
        // ClickHouse may reorder the parts of an AND or an OR, which would expose a part that the first one guards.
        if (!growth.canFail(then) && !growth.canFail(otherwise)) {
            if (then.equals(Filter.ALL)) {
                return Filter.anyOf(condition, otherwise);
            } else if (then.equals(Filter.NONE)) {
                return Filter.allOf(Filter.not(condition), otherwise);
            } else if (otherwise.equals(Filter.ALL)) {
                return Filter.anyOf(Filter.not(condition), then);
            } else if (otherwise.equals(Filter.NONE)) {
                return Filter.allOf(condition, then);
            }
        }
        return ordered(condition, then, otherwise);
    }

    private static Filter ordered(Filter condition, Filter then, Filter otherwise) {
        return Expressions.isTrue(
                new Expression.Choose(condition, new Expression.Holds(then), new Expression.Holds(otherwise)));
    }
}
