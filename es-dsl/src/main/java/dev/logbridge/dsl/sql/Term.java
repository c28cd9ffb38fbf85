package dev.logbridge.dsl.sql;

import dev.logbridge.dsl.Scalar;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression. Terms hold no position, so two that say the same are equal. */
public sealed interface Term {
    /** A field, or the alias of a column. */
    record Name(String name) implements Term {}

    record Literal(@Nullable Scalar value) implements Term {}

    /** One of the two lengths is 0. */
    record Interval(long months, long millis) implements Term {}

    record Call(Operation operation, List<Term> arguments) implements Term {
        public Call {
            arguments = List.copyOf(arguments);
        }
    }

    record Cast(Term value, DataType type) implements Term {}

    /** @param arguments none for {@code COUNT(*)} */
    record Summary(
            Kind kind, List<Term> arguments, @Nullable Term filter) implements Term {
        public enum Kind {
            COUNT,
            COUNT_DISTINCT,
            SUM,
            AVG,
            MIN,
            MAX,
            PERCENTILE
        }

        public Summary {
            arguments = List.copyOf(arguments);
        }
    }

    default boolean hasSummary() {
        return switch (this) {
            case Summary _ -> true;
            case Call call -> call.arguments().stream().anyMatch(Term::hasSummary);
            case Cast cast -> cast.value().hasSummary();
            case Name _, Literal _, Interval _ -> false;
        };
    }
}
