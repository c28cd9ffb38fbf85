package dev.logbridge.platform;

import dev.logbridge.platform.admin.Administration;
import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.cluster.Cluster;
import dev.logbridge.platform.cluster.ClusterSettings;
import dev.logbridge.platform.cluster.Tenure;
import dev.logbridge.platform.ingest.Ingest;
import dev.logbridge.platform.read.Reader;
import dev.logbridge.platform.store.Catalog;
import dev.logbridge.platform.store.SourceStore;
import dev.logbridge.platform.views.ClusterViews;
import dev.logbridge.platform.write.Indexer;
import dev.logbridge.platform.write.WriteBatch;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts the platform together, and runs its background work. */
public final class ClickHousePlatform implements Platform {
    private static final Logger LOG = LoggerFactory.getLogger(ClickHousePlatform.class);

    private final Cluster cluster;
    private final Catalog catalog;
    private final Ingest ingest;
    private final Reader reader;
    private final Purger purger;
    private final Administration administration;
    private final SqlViews sqlViews;
    private final List<Thread> background = new ArrayList<>();
    private final CountDownLatch closing = new CountDownLatch(1);

    private ClickHousePlatform(Cluster cluster, PlatformSettings settings, Indexer.Recovery recovery, Clock clock) {
        this.cluster = cluster;
        ClickHouse clickHouse = cluster.queries();
        cluster.shards().forEach(Backups::requireWhole);
        catalog = new Catalog(cluster);
        var sources = new SourceStore(clickHouse);
        ingest = new Ingest(clickHouse, catalog, sources, settings, clock);
        ingest.recover(recovery);
        reader = new Reader(clickHouse, catalog, ingest, sources, settings, clock);
        purger = new Purger(catalog, ingest, reader, clock);
        administration = new Administration(catalog, ingest, reader, this::purge, purger::suspended, clock);
        repeat("converge", Duration.ofMillis(100), administration::converge);
        sqlViews = new ClusterViews(catalog);
        repeat("flush", Duration.ofMillis(100), ingest::flushWhatIsDue);
        repeat("tune", Duration.ofMillis(200), reader.tuner()::buildWhatIsWanted);
        repeat("cache columns", Duration.ofMillis(100), reader.columnCache()::keepUp);
        repeat(
                "cache sources",
                Duration.ofMillis(100),
                () -> reader.sourceCache().keepUp(reader.columnCache().pending() > 0));
        repeat("drop idle indexes", Duration.ofHours(1), reader.tuner()::dropWhatIsIdle);
        repeat("checkpoint", Duration.ofSeconds(10), ingest::checkpoint);
        repeat("purge namespaces", Duration.ofSeconds(20), purger::purgeDeletedNamespaces);
        repeat("purge logs", Duration.ofMinutes(10), purger::purgeLogs);
    }

    /** Returns once every log that was ever acknowledged is searchable. */
    public static Platform open(PlatformSettings settings, Indexer.Recovery recovery) {
        return open(settings, recovery, Clock.systemUTC());
    }

    public static Platform open(PlatformSettings settings, Indexer.Recovery recovery, Clock clock) {
        return open(settings, ClusterSettings.ALONE, recovery, clock);
    }

    public static Platform open(
            PlatformSettings settings, ClusterSettings clusterSettings, Indexer.Recovery recovery, Clock clock) {
        Cluster cluster = Cluster.open(settings, clusterSettings);
        try {
            return new ClickHousePlatform(cluster, settings, recovery, clock);
        } catch (RuntimeException e) {
            cluster.close();
            throw e;
        }
    }

    @Override
    public Namespace createNamespace(String name) {
        Namespace namespace = catalog.create(name);
        ingest.created(catalog.tenant(namespace));
        return namespace;
    }

    @Override
    public void deleteNamespace(Namespace namespace) {
        catalog.delete(namespace);
    }

    @Override
    public Optional<Namespace> namespace(String name) {
        return catalog.find(name).map(Catalog.Tenant::namespace);
    }

    @Override
    public List<Namespace> namespaces() {
        return catalog.tenants().stream()
                .map(Catalog.Tenant::namespace)
                .sorted(Comparator.comparing(Namespace::name))
                .toList();
    }

    @Override
    public Metadata metadata() {
        return catalog.metadata();
    }

    @Override
    public WriteBatch newBatch(long sourceBytes) {
        return ingest.newBatch(sourceBytes);
    }

    @Override
    public Map<String, StoredLog> get(Namespace namespace, Collection<String> ids) {
        return ingest.get(catalog.tenant(namespace), ids);
    }

    @Override
    public void refresh(Collection<Namespace> namespaces) {
        ingest.flush(namespaces.stream()
                .flatMap(namespace -> catalog.find(namespace).stream())
                .map(Catalog.Tenant::table)
                .distinct()
                .toList());
    }

    @Override
    public View view(Collection<Namespace> namespaces) {
        return reader.view(namespaces);
    }

    @Override
    public Map<Namespace, NamespaceStats> stats(Collection<Namespace> namespaces) {
        cluster.requireWhole();
        return reader.stats(namespaces);
    }

    @Override
    public void setRetention(Namespace namespace, @Nullable Duration retention) {
        catalog.setRetention(namespace, retention);
    }

    @Override
    public Backups.Summary backUp(String name, @Nullable String base) {
        return Backups.create(cluster, purger, name, base);
    }

    @Override
    public void purge() {
        ingest.flush(catalog.tables());
        ingest.checkpoint();
        purger.purgeDeletedNamespaces();
        purger.purgeLogs();
    }

    @Override
    public void ping() {
        cluster.home().execute("SELECT 1");
    }

    @Override
    public Tenure tenure() {
        return cluster.tenure();
    }

    @Override
    public Administration administration() {
        return administration;
    }

    @Override
    public SqlViews sqlViews() {
        return sqlViews;
    }

    @Override
    public TuningReport tuning() {
        return new TuningReport(
                reader.tuner().pending()
                        + reader.rollups().pending()
                        + reader.columnCache().pending()
                        + reader.sourceCache().pending(),
                Stream.of(
                                reader.tuner().items(),
                                reader.rollups().items(),
                                reader.columnCache().items(),
                                reader.sourceCache().items())
                        .flatMap(List::stream)
                        .toList(),
                reader.tuner().rules());
    }

    @Override
    public void setTuningRule(String itemId, TuningReport.@Nullable Rule rule) {
        reader.tuner().setRule(itemId, rule);
        reader.rollups().reconsider(itemId);
        reader.columnCache().reconsider(itemId);
    }

    @Override
    public void close() {
        if (closing.getCount() == 0) {
            return;
        }
        closing.countDown();
        try (cluster) {
            for (Thread thread : background) {
                thread.join(Duration.ofSeconds(2));
            }
            ingest.flush(catalog.tables());
            ingest.checkpoint();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } catch (PlatformException e) {
            LOG.warn("The newest logs will be made searchable at the next start: {}", e.getMessage());
        } finally {
            // It waits for the statement that is loading, which closing the cluster breaks off.
            reader.sourceCache().close();
        }
    }

    private void repeat(String name, Duration pause, Runnable work) {
        background.add(Thread.ofVirtual().name(name).start(() -> {
            try {
                while (!closing.await(pause.toMillis(), TimeUnit.MILLISECONDS)) {
                    try {
                        work.run();
                    } catch (RuntimeException e) {
                        LOG.warn("Background work [{}] failed, and will be tried again: {}", name, e.toString());
                    }
                }
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        }));
    }
}
