package dev.logbridge.platform.tenant;

import dev.logbridge.platform.Namespace;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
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
    private final Cancellation cancellation;
    private final @Nullable Turn turn;

    Errand(@Nullable Tenants tenants) {
        this(tenants, new Cancellation(), null);
    }

    private Errand(@Nullable Tenants tenants, Cancellation cancellation, @Nullable Turn turn) {
        this.tenants = tenants;
        this.cancellation = cancellation;
        this.turn = turn;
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

    public void cancel() {
        cancellation.trigger();
    }

    public Optional<IngestRate> ingestRate(Namespace namespace) {
        return tenants == null ? Optional.empty() : Optional.of(tenants.ingestRate(namespace.name()));
    }

    /** Runs a large batch of writes, which waits while its tenant crowds out another's queries. */
    public void write(Namespace namespace, Runnable batch) {
        if (tenants == null) {
            batch.run();
        } else {
            tenants.of(namespace.name()).write(batch);
        }
    }

    /** How many threads the query at hand may keep busy, of those that it could. */
    public int threads(int useful) {
        return turn == null || turn.limits().threads() == 0
                ? useful
                : Math.min(useful, turn.limits().threads());
    }

    /**
     * Runs one query when its tenant has a turn, whether memory or ClickHouse answers it. All that it sets off shares
     * the turn. Call it with no lock held that a query might wait for.
     *
     * @param timeout the caller's own, if any
     */
    public <T> T inTurn(Collection<Namespace> namespaces, @Nullable Duration timeout, Supplier<T> query) {
        Tenants limits = tenants;
        if (limits == null || turn != null || namespaces.isEmpty()) {
            return query.get();
        }
        try (Turn granted = cancellation.during(() -> Turn.await(limits, namespaces, timeout))) {
            return new Errand(limits, cancellation, granted).call(query);
        }
    }

    /**
     * Sends one read, in the turn of the query that it belongs to or else in one of its own.
     *
     * @param send is given the ClickHouse settings that hold it to its limits
     */
    public <T> T query(
            Collection<Namespace> namespaces,
            String statement,
            @Nullable Duration timeout,
            Function<Map<String, String>, T> send) {
        Turn held = turn;
        if (held != null) {
            return cancellation.during(() -> held.send(statement, timeout, send));
        }
        return tenants == null || namespaces.isEmpty()
                ? send.apply(Turn.within(timeout))
                : inTurn(namespaces, timeout, () -> current().query(namespaces, statement, timeout, send));
    }

    boolean isCancelled() {
        return cancellation.happened();
    }
}
