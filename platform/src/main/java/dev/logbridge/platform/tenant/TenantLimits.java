package dev.logbridge.platform.tenant;

import java.time.Duration;

/**
 * What one tenant may use. A query is one Raw, Aggregation or Bucket query, or one fetch of sources.
 *
 * @param ingestBytesPerSecond of sources; 0 for no limit
 * @param queue how many queries may wait for a turn
 * @param threads per query; 0 leaves it to ClickHouse, as it does for {@code memoryBytes}
 * @param time the longest that a statement may run, and also the longest that a query may wait
 */
public record TenantLimits(
        long ingestBytesPerSecond, int queriesInFlight, int queue, int threads, long memoryBytes, Duration time) {
    public static final TenantLimits DEFAULT = new TenantLimits(0, 16, 1000, 0, 0, Duration.ofMinutes(5));

    /** The lower of each limit on a single query. */
    TenantLimits narrowedBy(TenantLimits other) {
        return new TenantLimits(
                ingestBytesPerSecond,
                queriesInFlight,
                queue,
                (int) lower(threads, other.threads),
                lower(memoryBytes, other.memoryBytes),
                time.compareTo(other.time) <= 0 ? time : other.time);
    }

    TenantLimits withAtMost(int someThreads) {
        return new TenantLimits(
                ingestBytesPerSecond, queriesInFlight, queue, (int) lower(threads, someThreads), memoryBytes, time);
    }

    private static long lower(long one, long other) {
        return one == 0 || other == 0 ? Math.max(one, other) : Math.min(one, other);
    }
}
