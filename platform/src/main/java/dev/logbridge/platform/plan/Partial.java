package dev.logbridge.platform.plan;

import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate that a calculation is made from. It can be computed at once, or as a state per table or time slice and
 * then merged.
 *
 * @param input null for a count of rows
 */
record Partial(Kind kind, List<Sql> parameters, @Nullable Values input, Sql condition) {
    enum Kind {
        COUNT(Fn.count, Fn.sum),
        SUM(Fn.sum, Fn.sum),
        MIN(Fn.min, Fn.min),
        MAX(Fn.max, Fn.max),
        DISTINCT(Fn.uniqCombined64, null),
        FIRST_VALUES(Fn.groupArray, null),
        EXACT_QUANTILES(Fn.quantilesExactInclusive, null),
        SKETCHED_QUANTILES(Fn.quantilesTDigest, null);

        private final Fn function;
        /** Null if the state is not a plain value. */
        private final @Nullable Fn merger;

        Kind(Fn function, @Nullable Fn merger) {
            this.function = function;
            this.merger = merger;
        }
    }

    Sql direct() {
        return aggregate(false);
    }

    Sql state() {
        return aggregate(kind.merger == null);
    }

    Sql merge(Sql state) {
        return kind.merger == null
                ? new Sql.Aggregation(kind.function, List.of(Sql.Combinator.Merge), parameters, List.of(state))
                : new Sql.Aggregation(kind.merger, orNull(), List.of(), List.of(state));
    }

    private List<Sql.Combinator> orNull() {
        return kind == Kind.MIN || kind == Kind.MAX ? List.of(Sql.Combinator.OrNull) : List.of();
    }

    private Sql aggregate(boolean asState) {
        var combinators = new ArrayList<>(orNull());
        var arguments = new ArrayList<Sql>();
        Sql passes = condition;
        if (asState) {
            combinators.add(Sql.Combinator.State);
        }
        if (input != null) {
            if (input.isList()) {
                combinators.add(Sql.Combinator.Array);
            }
            // A state must have one type in every table, however the field lies there.
            boolean bare = kind.merger == null || input.form() == Values.Form.FILLED;
            arguments.add(bare ? input.assumed() : input.sql());
            passes = bare && !input.isList() ? Sql.and(condition, input.present()) : condition;
        }
        if (!passes.equals(Sql.TRUE)) {
            combinators.add(Sql.Combinator.If);
            arguments.add(passes);
        }
        return new Sql.Aggregation(kind.function, combinators, parameters, arguments);
    }
}
