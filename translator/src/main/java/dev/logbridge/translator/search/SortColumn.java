package dev.logbridge.translator.search;

import dev.logbridge.dsl.Scalar;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.SortKey;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * One entry of a hit's {@code sort} array.
 *
 * @param key gives each log at most one value
 * @param print from the key's value to what the reply shows
 * @param parse from a {@code search_after} value back to the key's
 */
record SortColumn(SortKey key, UnaryOperator<Value> print, Function<Optional<Scalar>, Value> parse) {
    /** The value that every log has, if they all have the same. */
    Optional<Value> constant() {
        return switch (key.value()) {
            case Expression.Constant(Value value) -> Optional.of(value);
            case Expression.Nothing _ -> Optional.of(Value.NONE);
            default -> Optional.empty();
        };
    }
}
