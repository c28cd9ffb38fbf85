package dev.logbridge.platform.tuning;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Fits the loading of caches into pauses between queries, and gives it a share of the time when there are none. */
public final class Lull {
    private static final Duration PAUSE = Duration.ofMillis(300);
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(20);
    private static final Duration LONGEST_REST = Duration.ofSeconds(1);

    private volatile long lastQueryNanos = System.nanoTime();

    public void noteQuery() {
        lastQueryNanos = System.nanoTime();
    }

    /** Whether work that has waited this long should begin. */
    public boolean admits(Duration waited) {
        return isQuiet() || waited.compareTo(LONGEST_WAIT) > 0;
    }

    /** To run between the steps of some work. While there are queries, it rests twice as long as the last step took. */
    public Runnable pace() {
        var resumed = new AtomicLong(System.nanoTime());
        return () -> {
            if (!isQuiet()) {
                LockSupport.parkNanos(Math.min(2 * (System.nanoTime() - resumed.get()), LONGEST_REST.toNanos()));
            }
            resumed.set(System.nanoTime());
        };
    }

    private boolean isQuiet() {
        return System.nanoTime() - lastQueryNanos > PAUSE.toNanos();
    }
}
