package dev.logbridge.gateway.metrics;

import dev.logbridge.platform.tenant.TenantObserver;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Counts what each tenant does, and passes slow queries to their log. */
final class TenantMeters implements TenantObserver {
    /** Each label is a series in Prometheus, and tenants that nobody configured can number thousands. */
    private static final int MAX_UNCONFIGURED_LABELS = 200;

    private final Set<String> labelled = ConcurrentHashMap.newKeySet();
    private final int maxLabels;
    private final SlowQueryLog slowQueries;
    private final Meter.MeterProvider<Timer> running;
    private final Meter.MeterProvider<Timer> waiting;
    private final Meter.MeterProvider<Counter> ingested;

    TenantMeters(MeterRegistry registry, Set<String> configured, SlowQueryLog slowQueries) {
        this.slowQueries = slowQueries;
        labelled.addAll(configured);
        maxLabels = configured.size() + MAX_UNCONFIGURED_LABELS;
        running = Timer.builder("logbridge.statements")
                .description("Statements sent to ClickHouse for requests")
                .withRegistry(registry);
        waiting = Timer.builder("logbridge.query.wait")
                .description("Time that queries spent in their tenant's queue")
                .withRegistry(registry);
        ingested = Counter.builder("logbridge.ingest")
                .baseUnit("bytes")
                .description("Source bytes accepted for writing")
                .withRegistry(registry);
    }

    @Override
    public void onWait(String tenant, Duration waited, boolean granted) {
        waiting.withTags("tenant", label(tenant), "outcome", granted ? "admitted" : "rejected")
                .record(waited);
    }

    @Override
    public void onStatement(Statement statement) {
        String outcome = statement.outcome().name().toLowerCase(Locale.ROOT);
        running.withTags("tenant", label(statement.tenant()), "outcome", outcome)
                .record(statement.ran());
        slowQueries.note(statement);
    }

    @Override
    public void onIngest(String tenant, long bytes) {
        ingested.withTag("tenant", label(tenant)).increment(bytes);
    }

    private String label(String tenant) {
        if (labelled.size() < maxLabels) {
            labelled.add(tenant);
        }
        return labelled.contains(tenant) ? tenant : "_other";
    }
}
