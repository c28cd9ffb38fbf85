package dev.logbridge.translator.script;

import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Bounds the work and memory of one run of a script. */
final class Allowance {
    /** Enough for Elasticsearch's own limit of a million statements in loops. */
    static final long MAX_STEPS = 10_000_000;

    static final int MAX_CALL_DEPTH = 50;

    private static final int MAX_VALUE_DEPTH = 200;
    private static final int CHARACTERS_PER_STEP = 8;

    private long left;
    private final long limit;

    Allowance(long limit) {
        this.limit = limit;
        this.left = limit;
    }

    void spend(long steps) {
        left -= steps;
        if (left < 0) {
            throw Fault.unsupported("running for more than " + limit + " steps");
        }
    }

    /** Charges for a value as a tree, since that is how it is printed, hashed and compared. */
    void weigh(@Nullable Object value) {
        weigh(value, 0);
    }

    static void checkCallDepth(int depth) {
        if (depth > MAX_CALL_DEPTH) {
            throw Fault.unsupported("calls nested more than " + MAX_CALL_DEPTH + " deep");
        }
    }

    private void weigh(@Nullable Object value, int depth) {
        if (depth > MAX_VALUE_DEPTH) {
            throw new Fault("illegal_argument_exception", "a value contains itself or is nested too deeply");
        }
        spend(1);
        switch (value) {
            case String text -> {
                Methods.checkLength(text.length());
                spend(text.length() / CHARACTERS_PER_STEP);
            }
            case Collection<?> values -> values.forEach(element -> weigh(element, depth + 1));
            case Map<?, ?> map -> map.entrySet().forEach(entry -> weigh(entry, depth));
            case Map.Entry<?, ?> entry -> {
                weigh(entry.getKey(), depth + 1);
                weigh(entry.getValue(), depth + 1);
            }
            case null, default -> {}
        }
    }
}
