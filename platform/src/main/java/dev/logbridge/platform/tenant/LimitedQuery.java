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
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One read, from joining its tenant's line to its end. One that spans tenants joins the narrowest line and obeys the
 * lowest of each limit, so that naming more namespaces never buys more.
 */
final class LimitedQuery {
    private static final Comparator<Tenant> NARROWEST = Comparator.<Tenant>comparingInt(
                    tenant -> tenant.limits().queriesInFlight())
            .thenComparing(Tenant::name);

    private final TenantObserver observer;
    private final Tenant tenant;
    private final TenantLimits limits;
    private final String statement;
    private final @Nullable Duration timeout;
    private final BooleanSupplier cancelled;
    private final long arrived = System.nanoTime();
    private @Nullable Duration waited;

    LimitedQuery(
            Tenants tenants,
            Collection<Namespace> namespaces,
            String statement,
            @Nullable Duration timeout,
            BooleanSupplier cancelled) {
        List<Tenant> spanned =
                namespaces.stream().map(each -> tenants.of(each.name())).toList();
        this.observer = tenants.observer();
        this.tenant = Collections.min(spanned, NARROWEST);
        this.limits = spanned.stream().map(Tenant::limits).reduce(tenant.limits(), TenantLimits::narrowedBy);
        this.statement = statement;
        this.timeout = timeout;
        this.cancelled = cancelled;
    }

    static Map<String, String> within(@Nullable Duration time) {
        if (time == null) {
            return Map.of();
        }
        if (time.toMillis() <= 0) {
            throw new PlatformException(Kind.TIMED_OUT, "the query ran out of time");
        }
        return Map.of("max_execution_time", Double.toString(time.toMillis() / 1000.0));
    }

    <T> T run(Function<Map<String, String>, T> send) {
        Outcome outcome = Outcome.FAILED;
        try {
            T result = inTurn(send);
            outcome = Outcome.ANSWERED;
            return result;
        } catch (PlatformException e) {
            PlatformException failure = explained(e);
            outcome = switch (failure.kind()) {
                case CANCELLED, TIMED_OUT -> Outcome.CANCELLED;
                case OVERLOADED, TOO_LARGE -> Outcome.LIMITED;
                default -> Outcome.FAILED;
            };
            throw failure;
        } finally {
            Duration total = elapsed();
            Duration inLine = waited == null ? total : waited;
            observer.onQuery(new TenantObserver.Query(tenant.name(), statement, inLine, total.minus(inLine), outcome));
        }
    }

    private <T> T inTurn(Function<Map<String, String>, T> send) {
        try {
            if (!tenant.line().enter(timeLeft())) {
                // Fails if it is the caller's own time that has run out.
                within(timeLeft());
                throw new PlatformException(
                        Kind.OVERLOADED,
                        "rejected execution: the tenant [%s] is at its limit of %d queries in flight and %d waiting"
                                .formatted(tenant.name(), limits.queriesInFlight(), limits.queue()));
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw Errand.cancellation();
        }
        try {
            waited = elapsed();
            return send.apply(settings());
        } finally {
            tenant.line().leave();
        }
    }

    private Map<String, String> settings() {
        var settings = new HashMap<>(within(timeLeft()));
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

    private PlatformException explained(PlatformException failure) {
        if (cancelled.getAsBoolean() || Thread.currentThread().isInterrupted()) {
            return Errand.cancellation();
        }
        // A caller may accept partial results for a timeout of its own, but never asked for them at this one.
        if (failure.kind() == Kind.TIMED_OUT && !callerIsLessPatient()) {
            return new PlatformException(
                    Kind.TOO_LARGE,
                    "the query needs more than the %d ms that the tenant [%s] is allowed"
                            .formatted(limits.time().toMillis(), tenant.name()));
        }
        return failure;
    }

    private boolean callerIsLessPatient() {
        return timeout != null
                && timeout.minus(waited == null ? Duration.ZERO : waited).compareTo(limits.time()) <= 0;
    }

    private Duration timeLeft() {
        return timeout != null && callerIsLessPatient() ? timeout.minus(elapsed()) : limits.time();
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - arrived);
    }
}
