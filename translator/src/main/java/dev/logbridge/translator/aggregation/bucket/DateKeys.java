package dev.logbridge.translator.aggregation.bucket;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.translator.aggregation.plan.Expressions;
import dev.logbridge.translator.aggregation.plan.Rounding;
import java.util.ArrayList;
import java.util.Optional;

/**
 * Turns a {@link Rounding} into an expression that gives the same keys over some span. All the calendar and zone
 * rules stay in Java: ClickHouse only cuts at equal steps, or at listed edges.
 *
 * @param offset how far every bucket is shifted
 */
record DateKeys(Expression times, Rounding rounding, long offset) {
    static final int FEW_EDGES = 1_000;

    private static final int MANY_EDGES = 30_000;
    private static final int MAX_CLOCK_CHANGES = 1_000;

    /** Equal steps, by the clock at this time. */
    Expression slice(long time) {
        return slice(times, time);
    }

    private Expression slice(Expression values, long time) {
        long width = rounding.interval().millis();
        long origin = Math.floorMod(rounding.origin(time - offset) + offset, width);
        return new Expression.Slice(values, new Value.Whole(width), new Value.Whole(origin));
    }

    Expression over(Span span) {
        return uniformOver(span)
                .or(() -> listed(span, FEW_EDGES))
                .or(() -> piecewise(span, 8))
                .or(() -> listed(span, MANY_EDGES))
                .or(() -> piecewise(span, MAX_CLOCK_CHANGES))
                .orElseThrow(() -> RequestException.unsupported("a date histogram over more than " + MANY_EDGES
                        + " calendar buckets and " + MAX_CLOCK_CHANGES + " changes of the clocks"));
    }

    /** Equal steps, if no change of the clocks within the span disturbs them. */
    Optional<Expression> uniformOver(Span span) {
        if (rounding.interval().months() > 0 || !span.isBounded()) {
            return Optional.empty();
        }
        long width = rounding.interval().millis();
        long origin = rounding.origin(span.first() - offset);
        int changes = 0;
        for (long time = span.first() - offset; time <= span.last() - offset; time = rounding.nextChange(time)) {
            long start = time - Math.floorMod(time - origin, width);
            boolean undisturbed = rounding.origin(time) == origin
                    && rounding.round(time) == start
                    && rounding.round(start + width) == start + width;
            if (!undisturbed || ++changes > MAX_CLOCK_CHANGES) {
                return Optional.empty();
            }
        }
        return Optional.of(slice(span.first()));
    }

    /** Every edge within the span, if there are no more than the limit. */
    Optional<Expression> listed(Span span, int limit) {
        boolean few = span.isBounded()
                && ((double) span.last() - span.first()) / rounding.interval().millis() < limit;
        return few ? Optional.of(stretch(times, span)) : Optional.empty();
    }

    private Expression stretch(Expression values, Span span) {
        var edges = new ArrayList<Long>();
        var labels = new ArrayList<Long>();
        long first = span.first() - offset;
        for (long edge = Math.min(first, rounding.round(first));
                edge <= span.last() - offset;
                edge = rounding.nextEdge(edge)) {
            long label = rounding.round(edge) + offset;
            if (labels.isEmpty() || labels.getLast() != label) {
                edges.add(edge + offset);
                labels.add(label);
            }
        }
        return new Expression.Stretch(values, edges, labels);
    }

    /** Equal steps between the changes of the clocks, and listed edges for the buckets just after each. */
    private Optional<Expression> piecewise(Span span, int maxChanges) {
        if (rounding.interval().months() > 0) {
            return Optional.empty();
        }
        var parts = new ArrayList<Expression>();
        long end = span.last() - offset + 1;
        for (long start = span.first() - offset; start < end; start = rounding.nextChange(start)) {
            if (parts.size() > 2 * maxChanges) {
                return Optional.empty();
            }
            long stop = Math.min(end, rounding.nextChange(start));
            long settled = Math.min(stop, rounding.nextEdge(rounding.nextEdge(start)));
            parts.add(stretch(between(start, settled), new Span(start + offset, settled - 1 + offset)));
            parts.add(slice(between(settled, stop), start + offset));
        }
        return Optional.of(Expressions.union(parts));
    }

    private Expression between(long from, long to) {
        return Expressions.where(times, Expressions.between(from + offset, to + offset));
    }
}
