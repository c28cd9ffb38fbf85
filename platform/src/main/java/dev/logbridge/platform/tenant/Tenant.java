package dev.logbridge.platform.tenant;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Namespaces that share limits.
 *
 * @param line for queries
 * @param writes for large batches
 */
record Tenant(String name, TenantLimits limits, IngestRate ingest, Turns.Line line, Turns.Line writes) {
    /** Then it goes ahead anyway, before its shipper gives up and sends it again. */
    private static final Duration LONGEST_WAIT_TO_WRITE = Duration.ofSeconds(10);

    private static final int REST_PER_WRITE = 3;
    private static final Duration LONGEST_REST = Duration.ofSeconds(1);

    void write(Runnable batch) {
        boolean granted = false;
        try {
            granted = writes.enter(LONGEST_WAIT_TO_WRITE);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        long started = System.nanoTime();
        try {
            batch.run();
            if (granted && writes.threads() > 0 && line.threads() > 0) {
                // Its queries use up its share already.
                LockSupport.parkNanos(Math.min(REST_PER_WRITE * (System.nanoTime() - started), LONGEST_REST.toNanos()));
            }
        } finally {
            if (granted) {
                writes.leave();
            }
        }
    }
}
