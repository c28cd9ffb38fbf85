package dev.logbridge.translator.aggregation.bucket;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.aggregation.Bounds;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.translator.aggregation.plan.Scope;
import dev.logbridge.translator.aggregation.plan.Source;

/** The line along which a histogram's buckets lie. */
sealed interface Axis permits NumberAxis, DateAxis {
    Source source();

    /** Each value's key. Making the expression may take a statement. */
    Expression keys(Scope scope);

    /** The key of the following bucket. */
    Value next(Value key);

    /** The keys that {@code extended_bounds} stretches the axis to. */
    Bounds<Value> extent();

    /** Whether each log that passes the filter has exactly one key. */
    default boolean partitions(Filter filter) {
        return false;
    }

    static <T extends Comparable<T>> void requireInside(Bounds<T> extended, Bounds<T> hard) {
        boolean below =
                extended.min() != null && hard.min() != null && extended.min().compareTo(hard.min()) < 0;
        boolean above =
                extended.max() != null && hard.max() != null && extended.max().compareTo(hard.max()) > 0;
        if (below || above) {
            throw RequestException.illegalArgument("Extended bounds have to be inside hard bounds, hard bounds: ["
                    + hard.min() + "--" + hard.max() + "], extended bounds: [" + extended.min() + "--" + extended.max()
                    + "]");
        }
    }
}
