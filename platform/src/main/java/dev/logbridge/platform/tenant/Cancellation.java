package dev.logbridge.platform.tenant;

import dev.logbridge.platform.PlatformException;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Stops the threads of one errand that are waiting for a turn or for ClickHouse, and interrupts no others. An
 * interrupt closes a virtual thread's socket, and ClickHouse ends a read whose client has gone.
 */
final class Cancellation {
    private final Set<Thread> waiting = new HashSet<>();
    private boolean happened;

    static PlatformException failure() {
        return new PlatformException(PlatformException.Kind.CANCELLED, "the query was cancelled");
    }

    synchronized void trigger() {
        happened = true;
        waiting.forEach(Thread::interrupt);
    }

    synchronized boolean happened() {
        return happened;
    }

    <T> T during(Supplier<T> wait) {
        synchronized (this) {
            if (happened) {
                throw failure();
            }
            waiting.add(Thread.currentThread());
        }
        try {
            return wait.get();
        } finally {
            synchronized (this) {
                waiting.remove(Thread.currentThread());
                if (happened) {
                    Thread.interrupted();
                }
            }
        }
    }
}
