package dev.logbridge.platform.tenant;

import java.time.Duration;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The tenants that have been querying calmly of late, for whose sake a busy one is held back. */
final class Bystanders {
    private static final long MEMORY_NANOS = Duration.ofSeconds(3).toNanos();

    private final LongSupplier nanos;

    /** The last two are enough to know of one other than any. */
    private @Nullable Sighting last;

    private @Nullable Sighting before;

    private record Sighting(String tenant, long nanos) {}

    Bystanders(LongSupplier nanos) {
        this.nanos = nanos;
    }

    synchronized void note(String tenant) {
        // Kibana polls its own indices all day, which is no sign of a second tenant.
        if (!tenant.startsWith(".")) {
            before = last != null && !last.tenant().equals(tenant) ? last : before;
            last = new Sighting(tenant, nanos.getAsLong());
        }
    }

    synchronized boolean hasOtherThan(String tenant) {
        Sighting other = last != null && last.tenant().equals(tenant) ? before : last;
        return other != null && nanos.getAsLong() - other.nanos() < MEMORY_NANOS;
    }
}
