package dev.logbridge.platform.sql;

import dev.logbridge.platform.Value;
import java.util.ArrayList;
import java.util.List;

/** A SQL expression. There is no node for raw text: users' text fits only in a literal. */
public sealed interface Sql {
    Sql TRUE = new Literal(new Value.Bool(true));
    Sql FALSE = new Literal(new Value.Bool(false));
    Sql NULL = new Literal(Value.NONE);

    /** A ClickHouse function. Implemented by enums whose constants are spelled as ClickHouse spells them. */
    interface Function {
        String name();

        default Sql of(Sql... arguments) {
            return new Call(this, List.of(arguments));
        }

        default Sql of(List<Sql> arguments) {
            return new Call(this, arguments);
        }
    }

    /** A column, alias or lambda parameter. The platform generates every name. */
    record Name(String name) implements Sql {
        public Name {
            if (name.isEmpty() || !name.chars().allMatch(c -> c == '_' || (c < 128 && Character.isLetterOrDigit(c)))) {
                throw new IllegalArgumentException("not a generated name: " + name);
            }
        }
    }

    record Literal(Value value) implements Sql {}

    record Call(Function function, List<Sql> arguments) implements Sql {
        public Call {
            arguments = List.copyOf(arguments);
        }
    }

    /** An aggregate function with its suffixes, as in {@code quantilesArrayIf(0.5)(x, c)}. */
    record Aggregation(Function function, List<Combinator> combinators, List<Sql> parameters, List<Sql> arguments)
            implements Sql {}

    enum Combinator {
        Array,
        OrNull,
        If,
        State,
        Merge
    }

    record Lambda(List<Name> parameters, Sql body) implements Sql {}

    record Cast(Sql value, SqlType type) implements Sql {}

    /** Each candidate is a literal, or a tuple of literals. */
    record In(Sql value, List<Sql> candidates) implements Sql {}

    /** @param once in a cluster, the query node selects and sends the result along; otherwise each shard selects */
    record InSelect(Sql value, Select select, boolean once) implements Sql {
        public InSelect(Sql value, Select select) {
            this(value, select, false);
        }
    }

    static Sql of(long value) {
        return new Literal(new Value.Whole(value));
    }

    static Sql of(double value) {
        return new Literal(new Value.Real(value));
    }

    static Sql of(String value) {
        return new Literal(new Value.Text(value));
    }

    static Sql and(Sql... conditions) {
        return and(List.of(conditions));
    }

    static Sql and(List<Sql> conditions) {
        return junction(Fn.and, TRUE, FALSE, conditions);
    }

    static Sql or(Sql... conditions) {
        return or(List.of(conditions));
    }

    static Sql or(List<Sql> conditions) {
        return junction(Fn.or, FALSE, TRUE, conditions);
    }

    static Sql not(Sql condition) {
        return condition.equals(TRUE) ? FALSE : condition.equals(FALSE) ? TRUE : Fn.not.of(condition);
    }

    private static Sql junction(Fn function, Sql neutral, Sql decisive, List<Sql> conditions) {
        var kept = new ArrayList<Sql>();
        for (Sql condition : conditions) {
            if (condition.equals(decisive)) {
                return decisive;
            } else if (condition instanceof Call(Function inner, List<Sql> parts) && inner == function) {
                kept.addAll(parts);
            } else if (!condition.equals(neutral)) {
                kept.add(condition);
            }
        }
        return kept.isEmpty() ? neutral : kept.size() == 1 ? kept.getFirst() : function.of(kept);
    }
}
