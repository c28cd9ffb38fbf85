package dev.logbridge.gateway.server;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** What the connections of one server have in common. */
record Shared(
        Supplier<Dispatcher> dispatcher,
        BodyBudget budget,
        OpenConnections connections,
        Executor workers,
        Duration idleTime) {
    private static final Duration STALL = Duration.ofSeconds(60);

    /** How long a body may stand still on its way in or out. */
    Duration stallTime() {
        return idleTime.compareTo(STALL) < 0 ? idleTime : STALL;
    }
}
