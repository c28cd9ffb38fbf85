package dev.logbridge.translator.analysis;

import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A filter of characters or of tokens.
 *
 * @param normalizer what it does to a whole value: in a normalizer, and to prefixes and wildcards in queries
 */
record Part<T>(UnaryOperator<T> filter, UnaryOperator<T> normalizer, boolean normalizes) {
    Part(UnaryOperator<T> filter, boolean normalizes) {
        this(filter, normalizes ? filter : UnaryOperator.identity(), normalizes);
    }

    static <T> T applyAll(List<Part<T>> parts, T input, Function<Part<T>, UnaryOperator<T>> role) {
        T output = input;
        for (Part<T> part : parts) {
            output = role.apply(part).apply(output);
        }
        return output;
    }
}
