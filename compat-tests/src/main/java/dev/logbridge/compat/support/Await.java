package dev.logbridge.compat.support;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for a condition, for long enough that a busy machine is no reason to fail. */
public final class Await {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private Await() {}

    public static void until(String what, BooleanSupplier condition) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() > deadline) {
                throw new AssertionError("Waited in vain for " + what);
            }
            pause(Duration.ofMillis(100));
        }
    }

    public static void pause(Duration time) {
        try {
            Thread.sleep(time);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted", e);
        }
    }
}
