package dev.logbridge.platform.query;

import dev.logbridge.platform.Value;
import java.util.ArrayList;
import java.util.List;

/**
 * A filter split into a range of the time field, both ends inclusive, and everything else.
 *
 * @param bounded whether the filter has a range at all, and so leaves out logs with no time
 */
public record TimeWindow(long from, long to, boolean bounded, Filter rest) {

    /** The field must have at most one value a log, or its ranges could not be intersected. */
    public static TimeWindow of(Filter filter, Expression.Field time) {
        long from = Long.MIN_VALUE;
        long to = Long.MAX_VALUE;
        var rest = new ArrayList<Filter>();
        List<Filter> parts = filter instanceof Filter.AllOf(List<Filter> all) ? all : List.of(filter);
        for (Filter part : parts) {
            if (part instanceof Filter.Matches(Expression values, Test.Range range)
                    && values.equals(time)
                    && isPlain(range)) {
                if (range.lower() instanceof Value.Whole(long lower)) {
                    from = Math.max(from, range.includeLower() ? lower : lower + 1);
                }
                if (range.upper() instanceof Value.Whole(long upper)) {
                    to = Math.min(to, range.includeUpper() ? upper : upper - 1);
                }
            } else {
                rest.add(part);
            }
        }
        return new TimeWindow(from, to, rest.size() < parts.size(), Filter.allOf(rest));
    }

    public static Filter between(Expression.Field time, long from, long to) {
        return new Filter.Matches(time, new Test.Range(new Value.Whole(from), true, new Value.Whole(to), true));
    }

    /** Whole bounds that can be made inclusive without overflow. */
    private static boolean isPlain(Test.Range range) {
        return (range.lower() == null || range.lower() instanceof Value.Whole(long lower) && lower != Long.MAX_VALUE)
                && (range.upper() == null
                        || range.upper() instanceof Value.Whole(long upper) && upper != Long.MIN_VALUE);
    }
}
