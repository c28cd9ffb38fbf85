package dev.logbridge.platform.tenant;

import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.PlatformException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The work done for one request. Its queries are held to their tenants' limits, and stop when it is cancelled. A
 * thread inherits it from the one that starts it. Work that no request started has no limits.
 */
public final class Errand {
    private static final Errand UPKEEP = new Errand(null);
    private static final InheritableThreadLocal<Errand> CURRENT = new InheritableThreadLocal<>();

    private final @Nullable Tenants tenants;
    /** The threads that are waiting for a turn or for ClickHouse. No others are interrupted. */
    private final Set<Thread> querying = new HashSet<>();

    private volatile boolean cancelled;

    Errand(@Nullable Tenants tenants) {
        this.tenants = tenants;
    }

    public static Errand current() {
        Errand bound = CURRENT.get();
        return bound == null ? UPKEEP : bound;
    }

    /** For work that a request sets off, but that serves everybody. */
    public static Errand upkeep() {
        return UPKEEP;
    }

    /** Under the same limits, for work that goes on when the client has left. */
    public Errand detached() {
        return new Errand(tenants);
    }

    public <T> T call(Supplier<T> work) {
        Errand outer = current();
        CURRENT.set(this);
        try {
            return work.get();
        } finally {
            CURRENT.set(outer);
        }
    }

    public void run(Runnable work) {
        call(() -> {
            work.run();
            return true;
        });
    }

    /** An interrupt closes a virtual thread's socket, and ClickHouse ends a read whose client has gone. */
    public synchronized void cancel() {
        cancelled = true;
        querying.forEach(Thread::interrupt);
    }

    public Optional<IngestRate> ingestRate(Namespace namespace) {
        return tenants == null ? Optional.empty() : Optional.of(tenants.ingestRate(namespace.name()));
    }

    /**
     * Runs one read when its tenant has a turn.
     *
     * @param timeout the caller's own, if any
     * @param send is given the ClickHouse settings that hold it to its limits
     */
    public <T> T query(
            Collection<Namespace> namespaces,
            String statement,
            @Nullable Duration timeout,
            Function<Map<String, String>, T> send) {
        if (tenants == null || namespaces.isEmpty()) {
            return send.apply(LimitedQuery.within(timeout));
        }
        var query = new LimitedQuery(tenants, namespaces, statement, timeout, () -> cancelled);
        synchronized (this) {
            if (cancelled) {
                throw cancellation();
            }
            querying.add(Thread.currentThread());
        }
        try {
            return query.run(send);
        } finally {
            synchronized (this) {
                querying.remove(Thread.currentThread());
                if (cancelled) {
                    Thread.interrupted();
                }
            }
        }
    }

    static PlatformException cancellation() {
        return new PlatformException(PlatformException.Kind.CANCELLED, "the query was cancelled");
    }
}
