package dev.logbridge.gateway.config;

import dev.logbridge.gateway.access.AccessSettings;
import dev.logbridge.gateway.dialect.Dialect;
import dev.logbridge.gateway.engine.Visitors;
import dev.logbridge.gateway.kafka.KafkaSettings;
import dev.logbridge.gateway.region.RegionSettings;
import dev.logbridge.gateway.server.HttpSettings;
import dev.logbridge.gateway.upstream.UpstreamSettings;
import dev.logbridge.platform.Optimisation;
import dev.logbridge.platform.PlatformSettings;
import dev.logbridge.platform.cluster.ClusterSettings;
import dev.logbridge.platform.tenant.TenantSettings;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a gateway can be told.
 *
 * @param port 0 picks a free one
 * @param data the embedded engine's folder
 * @param allowAnonymous permits listening beyond loopback with no authentication
 * @param publishAddress the {@code host:port} given to clients that sniff; by default the one that they called
 */
public record Config(
        String host,
        int port,
        Path data,
        boolean allowAnonymous,
        @Nullable String publishAddress,
        String clusterName,
        Dialect dialect,
        int maxBuckets,
        Duration slowQueryTime,
        TenantSettings tenants,
        AccessSettings access,
        HttpSettings http,
        @Nullable Upstream upstream,
        @Nullable KafkaSettings kafka,
        Cluster cluster,
        ClickHouse clickHouse,
        List<RegionSettings> regions,
        SqlViews sqlViews,
        Engine engine,
        Store store) {

    /** @param givesVersion no version was configured, so the upstream's is to be imitated */
    public record Upstream(UpstreamSettings settings, boolean givesVersion) {}

    /** @param trust for other gateways' certificates; null is the system's */
    public record Cluster(
            ClusterSettings settings, @Nullable SSLContext trust) {}

    /** @param url null starts the embedded engine, which has credentials of its own */
    public record ClickHouse(@Nullable URI url, String user, String password, String database) {
        @Override
        public String toString() {
            return "ClickHouse[" + url + ", " + database + "]";
        }
    }

    /**
     * @param library null looks in the usual places
     * @param systemLogs keeps ClickHouse's {@code query_log} and {@code part_log}
     * @param backups the folder of backups; null is one in the data folder
     */
    public record Engine(
            @Nullable Path library,
            boolean systemLogs,
            @Nullable Path backups) {}

    public record SqlViews(boolean enabled, Visitors visitors) {}

    /** See {@link PlatformSettings}. */
    public record Store(
            long queueBytes,
            int columnBudget,
            long columnCacheBytes,
            long sourceCacheBytes,
            Set<Optimisation> optimisations,
            boolean eagerTuning) {
        public Store {
            optimisations = Set.copyOf(optimisations);
        }
    }

    public PlatformSettings platformSettings(URI server, String user, String password) {
        return new PlatformSettings(
                server,
                user,
                password,
                clickHouse.database(),
                store.queueBytes(),
                store.columnBudget(),
                store.columnCacheBytes(),
                store.sourceCacheBytes(),
                store.optimisations(),
                store.eagerTuning());
    }
}
