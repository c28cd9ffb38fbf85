package dev.logbridge.gateway.server;

import dev.logbridge.dsl.RequestException;
import java.util.concurrent.atomic.AtomicLong;

/** Bounds the memory that request bodies hold, from their first byte until they are answered. */
final class BodyBudget {
    /** Bodies this small are never turned away, so that searches go on while ingest is being pushed back. */
    static final int ALWAYS_ALLOWED = 64 << 10;

    private final int bodyLimit;
    private final long capacity;
    private final AtomicLong used = new AtomicLong();

    BodyBudget(int bodyLimit, long capacity) {
        this.bodyLimit = bodyLimit;
        this.capacity = capacity;
    }

    int bodyLimit() {
        return bodyLimit;
    }

    long used() {
        return used.get();
    }

    void checkSize(long bytes) {
        if (bytes > bodyLimit) {
            throw new RequestException(
                    413, "content_too_long_exception", "the request body is larger than " + bodyLimit + " bytes");
        }
    }

    /** Changes one body's share. */
    void resize(int from, int to) {
        long change = charge(to) - charge(from);
        if (used.addAndGet(change) > capacity && change > 0) {
            used.addAndGet(-change);
            throw new RequestException(
                    429,
                    "es_rejected_execution_exception",
                    "rejected execution: request bodies in flight are at their limit of " + capacity + " bytes");
        }
    }

    private static long charge(int bytes) {
        return bytes <= ALWAYS_ALLOWED ? 0 : bytes;
    }
}
