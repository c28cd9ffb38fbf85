package dev.logbridge.gateway.migration.sync;

import dev.logbridge.dsl.RequestException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;

/** The writes that are under way. */
public final class Traffic {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final ReentrantReadWriteLock gate = new ReentrantReadWriteLock(true);
    private final Set<CompletableFuture<Void>> running = ConcurrentHashMap.newKeySet();

    /** Runs a write, which sees one state of the write flags from start to end. */
    public <T> T write(Supplier<T> write) {
        gate.readLock().lock();
        try {
            return write.get();
        } finally {
            gate.readLock().unlock();
        }
    }

    /** Runs a write that may reach one side before the other. */
    public <T> T dual(Supplier<T> write) {
        var done = new CompletableFuture<Void>();
        running.add(done);
        try {
            return write.get();
        } finally {
            running.remove(done);
            done.complete(null);
        }
    }

    /** Waits for the dual writes that have begun. Each has then reached ClickHouse, or left a gap. */
    public void drain() {
        try {
            CompletableFuture.allOf(running.toArray(CompletableFuture[]::new))
                    .get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw stillRunning(503);
        } catch (ExecutionException | TimeoutException _) {
            throw stillRunning(503);
        }
    }

    /** Runs an action between writes: those that have begun finish first, and new ones wait. */
    public <T> T between(Supplier<T> action) {
        try {
            if (!gate.writeLock().tryLock(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
                throw stillRunning(409);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw stillRunning(503);
        }
        try {
            return action.get();
        } finally {
            gate.writeLock().unlock();
        }
    }

    private static RequestException stillRunning(int status) {
        return new RequestException(
                status,
                "illegal_state_exception",
                "a write has been running for over " + PATIENCE.toSeconds() + " seconds; try again when it has ended");
    }
}
