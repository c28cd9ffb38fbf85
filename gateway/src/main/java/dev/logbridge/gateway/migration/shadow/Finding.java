package dev.logbridge.gateway.migration.shadow;

import dev.logbridge.gateway.compare.Difference;
import java.util.List;

/** How one read came out on the two sides. */
public record Finding(Outcome outcome, List<Difference> differences, long elasticsearchNanos, long clickHouseNanos) {
    public enum Outcome {
        MATCHED,
        DIFFERENT,
        /** Logbridge refused the request by name, or failed. */
        REFUSED,
        /** The logs kept changing, so the answers could not be held against each other. */
        UNSETTLED
    }
}
