package dev.logbridge.translator.query;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.Scalar;
import dev.logbridge.dsl.query.Bounds;
import dev.logbridge.dsl.time.DateFormat;
import dev.logbridge.dsl.time.DateMath;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.mapping.FieldKind;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Makes a time range into one test with inclusive bounds, by which the platform can skip partitions. */
final class DateFilters {
    private static final Instant LAST_NANO = Instant.ofEpochSecond(0, Long.MAX_VALUE);

    private DateFilters() {}

    /** A rounded bound takes in its whole period if it is inclusive, and none of it if not. */
    static Filter range(SearchField field, Bounds bounds, @Nullable DateFormat format, @Nullable ZoneId zone) {
        Long lower = bound(field, bounds.lower(), format, zone, !bounds.includeLower());
        Long upper = bound(field, bounds.upper(), format, zone, bounds.includeUpper());
        if ((lower != null && !bounds.includeLower() && lower == Long.MAX_VALUE)
                || (upper != null && !bounds.includeUpper() && upper == Long.MIN_VALUE)) {
            return Filter.NONE;
        }
        Value first = lower == null ? null : new Value.Whole(bounds.includeLower() ? lower : lower + 1);
        Value last = upper == null ? null : new Value.Whole(bounds.includeUpper() ? upper : upper - 1);
        return first != null && last != null && first.asLong() > last.asLong()
                ? Filter.NONE
                : field.matching(new Test.Range(first, true, last, true));
    }

    private static @Nullable Long bound(
            SearchField field,
            @Nullable Scalar value,
            @Nullable DateFormat format,
            @Nullable ZoneId zone,
            boolean roundUp) {
        if (value == null) {
            return null;
        }
        Instant now = Instant.ofEpochMilli(field.scope().targets().now());
        Instant time = DateMath.evaluate(
                value.text(), format == null ? field.mapping().dateFormat() : format, now, zone, roundUp);
        if (field.mapping().kind() != FieldKind.DATE_NANOS) {
            try {
                return time.toEpochMilli();
            } catch (ArithmeticException _) {
                throw RequestException.illegalArgument("date [" + value.text() + "] is out of range");
            }
        }
        if (time.isBefore(Instant.EPOCH) || time.isAfter(LAST_NANO)) {
            throw RequestException.illegalArgument(
                    "date[" + time + "] is not between 1970 and 2262, and cannot be stored in nanosecond resolution");
        }
        return ChronoUnit.NANOS.between(Instant.EPOCH, time);
    }
}
