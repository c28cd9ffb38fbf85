package dev.logbridge.platform.ingest;

import java.util.List;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/** Remembers which stretches of time each recent flush touched, so that cached results can be checked against it. */
public final class ChangeLog {
    private static final long MINUTE = 60_000;
    private static final int MAX_STRETCHES = 100_000;
    private static final AtomicLong TABLES = new AtomicLong();
    private static final int MAX_FLUSHES = 1000;

    /** The newest change to each minute. Guarded by this object's monitor. */
    private final NavigableMap<Long, Long> changedAt = new TreeMap<>();
    /** Anything may have changed at this sequence number. */
    private long lastSweepingChange;

    /** No two tables have the same count, so what was cached of one is never taken for the one that logs moved to. */
    private long expiries = TABLES.incrementAndGet() << 32;

    /** How many logs each recent flush added, by its last write. */
    private final NavigableMap<Long, Integer> flushes = new TreeMap<>();

    /** Since this write, every flush is in {@link #flushes}, and none replaced or deleted a log. */
    private long onlyAddedSince;

    synchronized void record(long sequence, List<long[]> times, boolean retiredLogs) {
        long previous = Long.MAX_VALUE;
        for (long[] block : times) {
            for (long time : block) {
                long minute = Math.floorDiv(time, MINUTE);
                if (minute != previous) {
                    changedAt.put(minute, sequence);
                    previous = minute;
                }
            }
        }
        flushes.put(sequence, times.stream().mapToInt(block -> block.length).sum());
        if (retiredLogs) {
            onlyAddedSince = sequence;
        } else if (flushes.size() > MAX_FLUSHES) {
            onlyAddedSince = Math.max(onlyAddedSince, flushes.firstKey());
        }
        flushes.headMap(onlyAddedSince, true).clear();
        // The times of replaced logs are not known here.
        if (retiredLogs || changedAt.size() > MAX_STRETCHES) {
            changedAt.clear();
            lastSweepingChange = sequence;
        }
    }

    /** How many logs came after one write and up to another. Empty unless it is known that none went. */
    public synchronized OptionalLong added(long after, long upTo) {
        return after < onlyAddedSince && after != upTo
                ? OptionalLong.empty()
                : OptionalLong.of(flushes.subMap(after, false, upTo, true).values().stream()
                        .mapToLong(Integer::longValue)
                        .sum());
    }

    /** Logs that expire leave every view at once, with no write to mark it. */
    public synchronized void noteExpiry() {
        expiries++;
    }

    public synchronized long expiries() {
        return expiries;
    }

    /** The sequence number of the last flush that may have changed the logs between two times, both inclusive. */
    public synchronized long lastChange(long from, long to) {
        long last = lastSweepingChange;
        for (long sequence : changedAt
                .subMap(Math.floorDiv(from, MINUTE), true, Math.floorDiv(to, MINUTE), true)
                .values()) {
            last = Math.max(last, sequence);
        }
        return last;
    }
}
