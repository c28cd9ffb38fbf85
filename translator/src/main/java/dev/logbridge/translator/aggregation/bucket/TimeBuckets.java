package dev.logbridge.translator.aggregation.bucket;

import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.View;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.translator.aggregation.plan.Rounding;
import java.util.Optional;
import java.util.function.Supplier;

/** The keys of a date histogram, for callers outside the aggregation tree. */
public final class TimeBuckets {
    private TimeBuckets() {}

    /** @param span asked for only if the buckets differ in length; empty if there are no times */
    public static Expression keys(Expression times, Rounding rounding, Supplier<Optional<View.TimeBounds>> span) {
        var keys = new DateKeys(times, rounding, 0);
        return rounding.isUniform()
                ? keys.slice(0)
                : span.get()
                        .map(bounds -> keys.over(new Span(bounds.earliest(), bounds.latest())))
                        .orElse(new Expression.Nothing(ValueType.LONG));
    }
}
