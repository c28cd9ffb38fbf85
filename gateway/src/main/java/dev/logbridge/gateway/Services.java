package dev.logbridge.gateway;

import dev.logbridge.gateway.config.Config;
import dev.logbridge.gateway.dialect.Dialect;
import dev.logbridge.gateway.kafka.KafkaIngest;
import dev.logbridge.gateway.kafka.KafkaSettings;
import dev.logbridge.gateway.kafka.LogSink;
import dev.logbridge.gateway.metrics.Metrics;
import dev.logbridge.gateway.region.RegionSettings;
import dev.logbridge.gateway.sql.ViewKeeper;
import dev.logbridge.platform.Platform;
import dev.logbridge.platform.tenant.Tenants;
import dev.logbridge.translator.document.DocumentServices;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.region.Regions;
import dev.logbridge.translator.search.SearchService;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds and holds the services that the routes share. */
public final class Services implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Services.class);

    private final Deque<AutoCloseable> toClose = new ArrayDeque<>();
    private final Config config;
    private final Platform platform;
    private final Clock clock;
    private final Metrics metrics = closeOnExit(new Metrics());
    private final Tenants tenants;
    private final IndexCatalog catalog;
    private final DocumentServices documents;
    private final Regions regions;
    private final SearchService searches;

    Services(Config config, Platform platform, Clock clock) {
        this.config = config;
        this.platform = platform;
        this.clock = clock;
        tenants = metrics.meteredTenants(config.tenants(), config.slowQueryTime());
        catalog = new IndexCatalog(platform, clock);
        documents = closeOnExit(DocumentServices.create(platform, catalog, clock));
        regions = new Regions(
                catalog, config.regions().stream().map(RegionSettings::connect).toList());
        searches = closeOnExit(new SearchService(catalog, regions, clock, config.maxBuckets()));
        closeOnExit(
                new ViewKeeper(catalog, platform.sqlViews(), config.sqlViews().enabled()));
        KafkaSettings kafka = config.kafka();
        if (kafka != null) {
            closeOnExit(new KafkaIngest(kafka, logSink(), metrics.registry()));
        }
    }

    /** Where logs from Kafka go. */
    public LogSink logSink() {
        return logs -> documents.writer().deliver(logs, tenants);
    }

    public IndexCatalog catalog() {
        return catalog;
    }

    public DocumentServices documents() {
        return documents;
    }

    public Regions regions() {
        return regions;
    }

    public SearchService searches() {
        return searches;
    }

    public Tenants tenants() {
        return tenants;
    }

    public Metrics metrics() {
        return metrics;
    }

    public Config config() {
        return config;
    }

    public Dialect dialect() {
        return config.dialect();
    }

    public Platform platform() {
        return platform;
    }

    public Clock clock() {
        return clock;
    }

    /** Closes the resource after the last request and before the platform, the newest first. */
    public <T extends AutoCloseable> T closeOnExit(T resource) {
        toClose.push(resource);
        return resource;
    }

    @Override
    public void close() {
        while (!toClose.isEmpty()) {
            try {
                toClose.pop().close();
            } catch (Exception e) {
                LOG.warn("A service did not close cleanly", e);
            }
        }
    }
}
