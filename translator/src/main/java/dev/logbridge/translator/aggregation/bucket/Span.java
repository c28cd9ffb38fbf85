package dev.logbridge.translator.aggregation.bucket;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Aggregate;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.aggregation.plan.Cell;
import java.util.List;

/** A stretch of time, with both ends inside it. */
record Span(long first, long last) {
    static final Span ALL = new Span(Long.MIN_VALUE, Long.MAX_VALUE);
    static final Span NONE = new Span(Long.MAX_VALUE, Long.MIN_VALUE);

    static List<Calculation> calculations(Expression times) {
        return List.of(Calculation.of(new Aggregate.Min(times)), Calculation.of(new Aggregate.Max(times)));
    }

    /** From the results of {@link #calculations}. */
    static Span of(Cell cell) {
        return cell.values().getFirst() instanceof Value.Whole(long first)
                ? new Span(first, cell.values().get(1).asLong())
                : NONE;
    }

    boolean isEmpty() {
        return first > last;
    }

    boolean isBounded() {
        return first != Long.MIN_VALUE && last != Long.MAX_VALUE;
    }

    Span union(Span other) {
        return new Span(Math.min(first, other.first), Math.max(last, other.last));
    }

    /** Narrowed by the ranges that the filter demands of a single-valued time. */
    Span within(Filter filter, Expression times) {
        Span narrowed = this;
        if (filter instanceof Filter.AllOf(List<Filter> parts)) {
            for (Filter part : parts) {
                narrowed = narrowed.within(part, times);
            }
        } else if (filter instanceof Filter.Matches(Expression values, Test.Range range) && values.equals(times)) {
            narrowed = new Span(
                    range.lower() == null
                            ? first
                            : Math.max(first, range.lower().asLong()),
                    range.upper() == null ? last : Math.min(last, range.upper().asLong()));
        }
        return narrowed;
    }
}
