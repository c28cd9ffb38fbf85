package dev.logbridge.translator.search;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.translator.access.Clearance;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Things that clients hold between requests, under ids that cannot be guessed and mean nothing to another caller. Each
 * lives until it is released or its keep-alive runs out, and is disposed of only when no request is using it.
 */
public final class Leases<T> {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int ID_BYTES = 24;
    /** The limit is each caller's, so that one cannot shut the others out. All together may hold this many times it. */
    private static final int SHARES = 8;

    private static final String ID_PATTERN = "[A-Za-z0-9_-]{32}";

    private final Map<String, Entry> entries = new HashMap<>();
    private final String plural;
    private final int limit;
    private final Clock clock;

    public Leases(String plural, int limit, Clock clock) {
        this.plural = plural;
        this.limit = limit;
        this.clock = clock;
    }

    static boolean isId(String text) {
        return text.matches(ID_PATTERN);
    }

    /** Takes over the duty to dispose of the value, unless it throws. */
    public String add(T value, Duration keepAlive, Runnable dispose) {
        byte[] random = new byte[ID_BYTES];
        RANDOM.nextBytes(random);
        String id = Base64.getUrlEncoder().encodeToString(random);
        sweep();
        synchronized (this) {
            if (entries.size() >= limit && (entries.size() >= limit * SHARES || owned().size() >= limit)) {
                throw new RequestException(
                        429,
                        "es_rejected_execution_exception",
                        "Trying to create too many " + plural + ". Must be less than or equal to: [" + limit
                                + "]. Clear those that are no longer needed.");
            }
            entries.put(id, new Entry(value, keepAlive, dispose));
        }
        return id;
    }

    /** @param keepAlive if given, the time to live starts again, from the end of this use */
    public synchronized Optional<Lease> acquire(String id, @Nullable Duration keepAlive) {
        Entry entry = entries.get(id);
        if (entry == null || entry.isExpired() || !entry.isOwned()) {
            return Optional.empty();
        }
        entry.users++;
        return Optional.of(new Lease(entry, keepAlive));
    }

    /** @return whether it was still alive */
    public synchronized boolean release(String id) {
        Entry entry = entries.get(id);
        return entry != null && entry.isOwned() && evict(id);
    }

    /** Whoever holds it. */
    synchronized boolean evict(String id) {
        Entry entry = entries.remove(id);
        if (entry == null) {
            return false;
        }
        boolean alive = !entry.isExpired();
        entry.released = true;
        entry.disposeIfUnused();
        return alive;
    }

    /** The caller's own, or everybody's for a caller who manages the gateway. */
    public synchronized int releaseAll() {
        List<String> ids = Clearance.current().caller().mayManage() ? List.copyOf(entries.keySet()) : owned();
        return (int) ids.stream().filter(this::evict).count();
    }

    private List<String> owned() {
        return entries.entrySet().stream()
                .filter(entry -> entry.getValue().isOwned())
                .map(Map.Entry::getKey)
                .toList();
    }

    public synchronized void sweep() {
        entries.entrySet().stream()
                .filter(entry -> entry.getValue().isExpired())
                .map(Map.Entry::getKey)
                .toList()
                .forEach(this::evict);
    }

    private final class Entry {
        final T value;
        final Runnable dispose;
        final String owner = Clearance.current().caller().name();
        long expiresAt;
        int users;
        boolean released;

        Entry(T value, Duration keepAlive, Runnable dispose) {
            this.value = value;
            this.dispose = dispose;
            renew(keepAlive);
        }

        void renew(Duration keepAlive) {
            expiresAt = clock.millis() + keepAlive.toMillis();
        }

        boolean isOwned() {
            return owner.equals(Clearance.current().caller().name());
        }

        boolean isExpired() {
            return users == 0 && clock.millis() > expiresAt;
        }

        void disposeIfUnused() {
            if (released && users == 0) {
                dispose.run();
            }
        }
    }

    public final class Lease implements AutoCloseable {
        private final Entry entry;
        private final @Nullable Duration keepAlive;

        private Lease(Entry entry, @Nullable Duration keepAlive) {
            this.entry = entry;
            this.keepAlive = keepAlive;
        }

        public T value() {
            return entry.value;
        }

        long expiresAt() {
            synchronized (Leases.this) {
                return keepAlive == null ? entry.expiresAt : clock.millis() + keepAlive.toMillis();
            }
        }

        @Override
        public void close() {
            synchronized (Leases.this) {
                if (keepAlive != null) {
                    entry.renew(keepAlive);
                }
                entry.users--;
                entry.disposeIfUnused();
            }
        }
    }
}
