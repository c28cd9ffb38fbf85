package dev.logbridge.dsl.query;

import dev.logbridge.dsl.Scalar;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The ends of a range. A null end is open. */
public record Bounds(
        @Nullable Scalar lower,
        boolean includeLower,
        @Nullable Scalar upper,
        boolean includeUpper) {

    public static Bounds exactly(Scalar value) {
        return new Bounds(value, true, value, true);
    }

    public Bounds map(UnaryOperator<Scalar> change) {
        return new Bounds(
                lower == null ? null : change.apply(lower),
                includeLower,
                upper == null ? null : change.apply(upper),
                includeUpper);
    }
}
