package dev.logbridge.gateway.migration.copy;

/**
 * How far the copy of an index has come.
 *
 * @param from the time, in milliseconds, of the first slice that this phase has still to do
 * @param operations the index's writes when verification began
 * @param startedAt when verification began, by the gateway's clock
 */
public record Progress(Phase phase, long from, long done, long total, long operations, long startedAt) {
    public static final long START = Long.MIN_VALUE;

    public enum Phase {
        COPYING,
        VERIFYING
    }

    Progress reached(long time, long logs) {
        return new Progress(phase, time, logs, Math.max(total, logs), operations, startedAt);
    }
}
