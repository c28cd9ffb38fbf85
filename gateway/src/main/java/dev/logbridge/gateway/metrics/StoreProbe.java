package dev.logbridge.gateway.metrics;

import dev.logbridge.platform.Platform;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Says whether ClickHouse answers. Anybody may ask, so there is one question at a time, and one a second at most. */
public final class StoreProbe {
    private static final Duration PATIENCE = Duration.ofSeconds(3);
    private static final Duration FRESH = Duration.ofSeconds(1);

    private final Platform platform;
    private CompletableFuture<Void> question = CompletableFuture.completedFuture(null);
    private CompletableFuture<Boolean> verdict = CompletableFuture.completedFuture(false);
    private long askedAt = System.nanoTime() - FRESH.toNanos();

    public StoreProbe(Platform platform) {
        this.platform = platform;
    }

    public boolean answers() {
        return latest().join();
    }

    private synchronized CompletableFuture<Boolean> latest() {
        if (question.isDone() && System.nanoTime() - askedAt >= FRESH.toNanos()) {
            askedAt = System.nanoTime();
            question = CompletableFuture.runAsync(platform::ping, Thread::startVirtualThread);
            verdict = question.handle((_, failure) -> failure == null)
                    .completeOnTimeout(false, PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        }
        return verdict;
    }
}
