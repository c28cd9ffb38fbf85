package dev.logbridge.platform.tenant;

import java.time.Duration;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/**
 * One tenant's allowance of source bytes. A writer goes ahead while {@link #delay} is zero and pays afterwards, so a
 * batch of any size gets through, and the debt holds back the next. Up to a second of unused allowance is kept.
 */
public final class IngestRate {
    private static final long BURST_NANOS = 1_000_000_000;

    private final String tenant;
    private final long bytesPerSecond;
    private final LongSupplier nanos;
    private final LongConsumer onCharge;

    /** When all that was charged has been paid for. */
    private long paidAt;

    IngestRate(String tenant, long bytesPerSecond, LongSupplier nanos, LongConsumer onCharge) {
        this.tenant = tenant;
        this.bytesPerSecond = bytesPerSecond;
        this.nanos = nanos;
        this.onCharge = onCharge;
        paidAt = nanos.getAsLong() - BURST_NANOS;
    }

    public String tenant() {
        return tenant;
    }

    /** How long the tenant must wait before it writes again. */
    public synchronized Duration delay() {
        return Duration.ofNanos(Math.max(0, paidAt - nanos.getAsLong()));
    }

    /** Charges the bytes if the tenant has no debt, and otherwise says how long to wait. */
    public synchronized Duration tryCharge(long bytes) {
        Duration delay = delay();
        if (delay.isZero()) {
            charge(bytes);
        }
        return delay;
    }

    public synchronized void charge(long bytes) {
        if (bytesPerSecond > 0) {
            long now = nanos.getAsLong();
            paidAt = now + Math.max(paidAt - now, -BURST_NANOS) + (long) (1e9 * bytes / bytesPerSecond);
        }
        onCharge.accept(bytes);
    }
}
