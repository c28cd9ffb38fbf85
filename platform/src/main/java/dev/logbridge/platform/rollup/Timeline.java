package dev.logbridge.platform.rollup;

import dev.logbridge.platform.View;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Group;
import dev.logbridge.platform.query.GroupedQuery;
import java.util.List;

/** The logs that a query reads, as one view sees them. Each has at most one time. */
public interface Timeline {
    Expression.Field timeField();

    /** Holds the time of every log that has one. */
    View.TimeBounds bounds();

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

    /** One number per table: its newest visible write, and how often logs have expired from it. */
    record Version(List<Long> visible, List<Long> expiries) {}
}
