package dev.logbridge.platform.rollup;

import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.View;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Group;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.query.RawQuery;
import dev.logbridge.platform.query.TimeWindow;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The logs that a query reads, as one view sees them. Each has at most one time. */
public interface Timeline {
    Expression.Field timeField();

    /** Holds the time of every log that has one. */
    View.TimeBounds bounds();

    /** Whether its tables are scanned in about the time that a statement takes anyway. */
    boolean isSmall();

    boolean hasUntimedLogs();

    boolean isSingleValued(Expression.Field field);

    Version version();

    /** Whether the logs between two times, both inclusive, are the same now as they were at another version. */
    boolean isUnchanged(Version other, long from, long to);

    /**
     * Runs a query on raw rows. The result may have one group more than its selection allows.
     *
     * @param small whether it covers only a few slices
     */
    List<Group> scan(GroupedQuery query, boolean small);

    /** Runs a query on raw rows. */
    List<Hit> find(RawQuery query);

    /** At most how many logs were written since an earlier version. Empty if any were replaced, deleted or expired. */
    OptionalLong addedSince(Version earlier);

    /** Keeps the logs that this version has and an earlier one, if given, has not. */
    Filter writtenAfter(@Nullable Version earlier);

    /** A filter's range, narrowed to where there are logs. Empty if there are none, or if logs with no time may pass. */
    default Optional<TimeWindow> window(Filter filter) {
        TimeWindow asked = TimeWindow.of(filter, timeField());
        long from = Math.max(asked.from(), bounds().earliest());
        long to = Math.min(asked.to(), bounds().latest());
        boolean sane = from <= to && Math.max(Math.abs((double) from), Math.abs((double) to)) < Long.MAX_VALUE / 4.0;
        return sane && (asked.bounded() || !hasUntimedLogs())
                ? Optional.of(new TimeWindow(from, to, asked.bounded(), asked.rest()))
                : Optional.empty();
    }

    /** One number per table: its newest visible write, and how often logs have expired from it. */
    record Version(List<Long> visible, List<Long> expiries) {
        /** A table joins the lists with its first log. */
        public boolean follows(Version other) {
            return visible.size() != other.visible.size()
                    ? visible.size() > other.visible.size()
                    : !equals(other)
                            && IntStream.range(0, visible.size())
                                    .allMatch(i -> visible.get(i) >= other.visible.get(i)
                                            && expiries.get(i) >= other.expiries.get(i));
        }
    }

    /** Opens a timeline for as long as some work takes. */
    interface Opener {
        /** Returns whether the namespaces still exist and have one. */
        boolean with(List<Namespace> namespaces, Consumer<Timeline> work);
    }
}
