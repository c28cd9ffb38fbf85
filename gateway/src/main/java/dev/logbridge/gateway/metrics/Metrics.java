package dev.logbridge.gateway.metrics;

import dev.logbridge.platform.tenant.TenantSettings;
import dev.logbridge.platform.tenant.Tenants;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;

/** The meters of one gateway. */
public final class Metrics implements AutoCloseable {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final RequestMeters requests = new RequestMeters(registry);
    private final JvmGcMetrics collections = new JvmGcMetrics();

    public Metrics() {
        collections.bindTo(registry);
        new JvmMemoryMetrics().bindTo(registry);
        new ProcessorMetrics().bindTo(registry);
        new FileDescriptorMetrics().bindTo(registry);
        new UptimeMetrics().bindTo(registry);
    }

    public RequestMeters requests() {
        return requests;
    }

    public MeterRegistry registry() {
        return registry;
    }

    public Tenants meteredTenants(TenantSettings settings, Duration slowQueryTime) {
        Set<String> configured =
                settings.groups().stream().map(TenantSettings.Group::name).collect(Collectors.toSet());
        var tenants = new Tenants(settings, new TenantMeters(registry, configured, new SlowQueryLog(slowQueryTime)));
        Gauge.builder("logbridge.queries.in.flight", tenants::queriesInFlight).register(registry);
        Gauge.builder("logbridge.queries.waiting", tenants::queriesWaiting).register(registry);
        return tenants;
    }

    /** In Prometheus's text format. */
    public String scrape() {
        return registry.scrape();
    }

    @Override
    public void close() {
        collections.close();
        registry.close();
    }
}
