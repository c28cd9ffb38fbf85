package dev.logbridge.gateway.metrics;

import dev.logbridge.platform.tenant.TenantObserver;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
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
        running = Timer.builder("logbridge.queries")
                .description("Statements sent to ClickHouse for requests")
                .withRegistry(registry);
        waiting = Timer.builder("logbridge.query.wait")
                .description("Time that statements spent in their tenant's queue")
                .withRegistry(registry);
        ingested = Counter.builder("logbridge.ingest")
                .baseUnit("bytes")
                .description("Source bytes accepted for writing")
                .withRegistry(registry);
    }

    @Override
    public void onQuery(Query query) {
        String tenant = label(query.tenant());
        running.withTags("tenant", tenant, "outcome", query.outcome().name().toLowerCase(Locale.ROOT))
                .record(query.ran());
        waiting.withTag("tenant", tenant).record(query.waited());
        slowQueries.note(query);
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
