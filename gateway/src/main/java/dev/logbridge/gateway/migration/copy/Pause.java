package dev.logbridge.gateway.migration.copy;

import dev.logbridge.dsl.RequestException;
import java.time.Duration;

/** Waits on the calling thread. */
public final class Pause {
    private Pause() {}

    public static void of(Duration duration) {
        try {
            Thread.sleep(duration);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new RequestException(503, "node_closed_exception", "interrupted");
        }
    }
}
