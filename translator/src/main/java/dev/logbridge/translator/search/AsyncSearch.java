package dev.logbridge.translator.search;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.platform.QueryListener;
import dev.logbridge.platform.query.PlatformQuery;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A search that runs on a thread of its own. It listens to its statements, in order to stop them when cancelled. */
final class AsyncSearch implements QueryListener {
    private final long startedAt;
    private final CompletableFuture<SearchResponse> result = new CompletableFuture<>();
    private final Set<Thread> senders = ConcurrentHashMap.newKeySet();
    private volatile boolean cancelled;

    AsyncSearch(long startedAt) {
        this.startedAt = startedAt;
    }

    void start(Supplier<SearchResponse> search) {
        result.completeAsync(search, Thread::startVirtualThread);
    }

    long startedAt() {
        return startedAt;
    }

    /** Null while it is running, which it may still be after the wait. */
    @Nullable
    Ended await(Duration wait) {
        return result.handle((response, failure) -> Optional.of(new Ended(response, failure)))
                .completeOnTimeout(Optional.empty(), wait.toMillis(), TimeUnit.MILLISECONDS)
                .join()
                .orElse(null);
    }

    record Ended(
            @Nullable SearchResponse response, @Nullable Throwable failure) {}

    void onResponse(Consumer<SearchResponse> action) {
        result.thenAccept(action);
    }

    void cancel() {
        cancelled = true;
        if (result.completeExceptionally(cancellation())) {
            senders.forEach(Thread::interrupt);
        }
    }

    @Override
    public void onStatement(PlatformQuery query, String statement) {
        senders.add(Thread.currentThread());
        if (cancelled) {
            throw cancellation();
        }
    }

    private static RequestException cancellation() {
        return new RequestException(400, "task_cancelled_exception", "the search was cancelled");
    }
}
