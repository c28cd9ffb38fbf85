package dev.logbridge.platform.tenant;

import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.PlatformException.Kind;
import dev.logbridge.platform.tenant.TenantObserver.Outcome;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A tenant's turn to run one query. A query that spans tenants joins the narrowest line and obeys the lowest of each
 * limit, so that naming more namespaces never buys more.
 */
record Turn(Tenant tenant, TenantLimits limits, Duration waited, TenantObserver observer) implements AutoCloseable {
    private static final Comparator<Tenant> NARROWEST = Comparator.<Tenant>comparingInt(
                    tenant -> tenant.limits().queriesInFlight())
            .thenComparing(Tenant::name);

    /** @param timeout the caller's own, if any */
    static Turn await(Tenants tenants, Collection<Namespace> namespaces, @Nullable Duration timeout) {
        List<Tenant> spanned =
                namespaces.stream().map(each -> tenants.of(each.name())).toList();
        Tenant tenant = Collections.min(spanned, NARROWEST);
        TenantLimits limits = spanned.stream().map(Tenant::limits).reduce(tenant.limits(), TenantLimits::narrowedBy);
        long arrived = System.nanoTime();
        boolean granted;
        try {
            granted = tenant.line().enter(sooner(timeout, limits.time()));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw Cancellation.failure();
        }
        Duration waited = Duration.ofNanos(System.nanoTime() - arrived);
        tenants.observer().onWait(tenant.name(), waited, granted);
        if (granted) {
            return new Turn(tenant, limits.withAtMost(tenant.line().threads()), waited, tenants.observer());
        }
        if (timeout != null && waited.compareTo(timeout) >= 0) {
            throw timedOut();
        }
        throw new PlatformException(
                Kind.OVERLOADED,
                "rejected execution: the tenant [%s] is at its limit of %d queries in flight and %d waiting"
                        .formatted(tenant.name(), limits.queriesInFlight(), limits.queue()));
    }

    static Map<String, String> within(@Nullable Duration time) {
        if (time == null) {
            return Map.of();
        }
        if (time.toMillis() <= 0) {
            throw timedOut();
        }
        return Map.of("max_execution_time", Double.toString(time.toMillis() / 1000.0));
    }

    <T> T send(String statement, @Nullable Duration timeout, Function<Map<String, String>, T> send) {
        Duration time = sooner(timeout, limits.time());
        Map<String, String> settings = settings(time);
        Outcome outcome = Outcome.FAILED;
        long start = System.nanoTime();
        try {
            T result = send.apply(settings);
            outcome = Outcome.ANSWERED;
            return result;
        } catch (PlatformException e) {
            PlatformException failure = explained(e, time.equals(timeout));
            outcome = switch (failure.kind()) {
                case CANCELLED, TIMED_OUT -> Outcome.CANCELLED;
                case OVERLOADED, TOO_LARGE, NO_MEMORY -> Outcome.LIMITED;
                default -> Outcome.FAILED;
            };
            throw failure;
        } finally {
            Duration ran = Duration.ofNanos(System.nanoTime() - start);
            observer.onStatement(new TenantObserver.Statement(tenant.name(), statement, waited, ran, outcome));
        }
    }

    private Map<String, String> settings(Duration time) {
        var settings = new HashMap<>(within(time));
        settings.put("readonly", "2");
        settings.put("cancel_http_readonly_queries_on_client_close", "1");
        if (limits.threads() > 0) {
            settings.put("max_threads", Integer.toString(limits.threads()));
        }
        if (limits.memoryBytes() > 0) {
            settings.put("max_memory_usage", Long.toString(limits.memoryBytes()));
        }
        return settings;
    }

    private PlatformException explained(PlatformException failure, boolean callersOwnTime) {
        if (Thread.currentThread().isInterrupted() || Errand.current().isCancelled()) {
            return Cancellation.failure();
        }
        // A caller may accept partial results at a timeout of its own, but never asked for them at this one.
        if (failure.kind() == Kind.TIMED_OUT && !callersOwnTime) {
            return new PlatformException(
                    Kind.TOO_LARGE,
                    "the query needs more than the %d ms that the tenant [%s] is allowed"
                            .formatted(limits.time().toMillis(), tenant.name()));
        }
        return failure;
    }

    private static Duration sooner(@Nullable Duration own, Duration allowed) {
        return own != null && own.compareTo(allowed) <= 0 ? own : allowed;
    }

    private static PlatformException timedOut() {
        return new PlatformException(Kind.TIMED_OUT, "the query ran out of time");
    }

    @Override
    public void close() {
        tenant.line().leave();
    }
}
