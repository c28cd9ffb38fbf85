package dev.logbridge.translator.search;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Runs independent statements side by side. */
public final class Concurrently {
    private Concurrently() {}

    public static <T> Task<T> start(Supplier<T> work) {
        return new Task<>(CompletableFuture.supplyAsync(work, Thread::startVirtualThread));
    }

    /** Closing a task waits for it, so that nothing still reads a view when its owner closes it. */
    public static final class Task<T> implements AutoCloseable {
        private final CompletableFuture<T> result;

        private Task(CompletableFuture<T> result) {
            this.result = result;
        }

        /** Waits for the result, or throws what the work threw. */
        public T join() {
            try {
                return result.join();
            } catch (CompletionException e) {
                throw e.getCause() instanceof RuntimeException cause ? cause : e;
            }
        }

        @Override
        public void close() {
            result.handle((_, _) -> true).join();
        }
    }
}
