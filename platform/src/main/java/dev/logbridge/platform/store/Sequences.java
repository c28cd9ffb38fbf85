package dev.logbridge.platform.store;

import java.time.Duration;
import java.time.Instant;

/**
 * Hands out sequence numbers, which are unique in the store. One is the day of arrival (15 bits), a writer (6 bits, all
 * zero) and a counter (32 bits). It stays below 2^53, so that it survives a trip through a browser.
 */
public final class Sequences {
    public static final int DAY_SHIFT = 38;
    private static final long COUNTER_LIMIT = 1L << 32;
    private static final long GAP = 1L << 22;
    private static final Instant FIRST_DAY = Instant.parse("2025-01-01T00:00:00Z");

    private long last;

    /** Notes a number that is in use. */
    public synchronized void skipPast(long sequence) {
        last = Math.max(last, sequence);
    }

    /** Passes over the numbers that a former owner may have handed out and not stored, and may yet act on. */
    public synchronized void leaveGap(Instant now) {
        last = Math.max(last, firstOfDay(now)) + GAP;
    }

    /** The first of {@code count} new numbers, all in one partition. */
    public synchronized long allocate(int count, Instant now) {
        long next = Math.max(last + 1, firstOfDay(now));
        long dayStart = partition(next) << DAY_SHIFT;
        long first = next - dayStart + count <= COUNTER_LIMIT ? next : dayStart + (1L << DAY_SHIFT);
        last = first + count - 1;
        return first;
    }

    /** Whatever arrived on an earlier day has a smaller number. */
    public static long firstOfDay(Instant time) {
        return Duration.between(FIRST_DAY, time).toDays() << DAY_SHIFT;
    }

    public static Instant dayOf(long sequence) {
        return FIRST_DAY.plus(Duration.ofDays(partition(sequence)));
    }

    public static long partition(long sequence) {
        return sequence >> DAY_SHIFT;
    }
}
