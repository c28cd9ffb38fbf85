package dev.logbridge.platform.read;

import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.NamespaceStats;
import dev.logbridge.platform.Optimisation;
import dev.logbridge.platform.PlatformSettings;
import dev.logbridge.platform.QueryListener;
import dev.logbridge.platform.View;
import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.columns.ColumnCache;
import dev.logbridge.platform.ingest.Flusher;
import dev.logbridge.platform.ingest.Ingest;
import dev.logbridge.platform.query.BucketQuery;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Group;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.query.Step;
import dev.logbridge.platform.rollup.Rollups;
import dev.logbridge.platform.rollup.Timeline;
import dev.logbridge.platform.sources.SourceCache;
import dev.logbridge.platform.sources.SourceFetcher;
import dev.logbridge.platform.store.Catalog;
import dev.logbridge.platform.store.LogTable;
import dev.logbridge.platform.store.SourceStore;
import dev.logbridge.platform.store.TableSizes;
import dev.logbridge.platform.tenant.Errand;
import dev.logbridge.platform.tuning.Lull;
import dev.logbridge.platform.tuning.Tuner;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The read side: opens views, and knows the oldest one, which purging must not overtake. */
public final class Reader {
    private final Catalog catalog;
    private final Ingest ingest;
    private final SourceFetcher sources;
    private final TableSizes sizes;
    private final ClickHouse clickHouse;
    private final PlatformSettings settings;
    private final Tuner tuner;
    private final Rollups rollups;
    private final ColumnCache columnCache;
    private final SourceCache sourceCache;
    private final Lull lull = new Lull();
    private final SharedResults sharedResults = new SharedResults();
    /** Guarded by its own monitor. */
    private final Map<Object, List<TableView>> open = new HashMap<>();

    public Reader(
            ClickHouse clickHouse,
            Catalog catalog,
            Ingest ingest,
            SourceStore sources,
            PlatformSettings settings,
            Clock clock) {
        this.clickHouse = clickHouse;
        this.catalog = catalog;
        this.ingest = ingest;
        this.settings = settings;
        sizes = new TableSizes(catalog.cluster());
        tuner = new Tuner(clickHouse, catalog, sizes, settings, clock);
        rollups = new Rollups(this::withTimeline, tuner::rule, settings.eagerTuning());
        columnCache = new ColumnCache(this::withTimeline, tuner::isForbidden, lull, settings);
        sourceCache = new SourceCache(
                catalog,
                sources,
                table -> ingest.flusher(table).progress().visible(),
                tuner::isForbidden,
                lull,
                settings);
        this.sources = new SourceFetcher(sources, sourceCache, isOn(Optimisation.SHARED_RESULTS));
    }

    private boolean withTimeline(List<Namespace> namespaces, Consumer<Timeline> work) {
        if (namespaces.stream().anyMatch(namespace -> catalog.find(namespace).isEmpty())) {
            return false;
        }
        try (Snapshot snapshot = snapshot(namespaces)) {
            Optional<ViewTimeline> timeline = snapshot.timeline(namespaces);
            Errand.upkeep().run(() -> timeline.ifPresent(work));
            return timeline.isPresent();
        }
    }

    public View view(Collection<Namespace> namespaces) {
        return snapshot(namespaces);
    }

    private Snapshot snapshot(Collection<Namespace> namespaces) {
        var tenants = new HashMap<Namespace, Catalog.Tenant>();
        var byTable = new LinkedHashMap<LogTable, List<Catalog.Tenant>>();
        for (Namespace namespace : new LinkedHashSet<>(namespaces)) {
            Catalog.Tenant tenant = catalog.tenant(namespace);
            tenants.put(namespace, tenant);
            byTable.computeIfAbsent(tenant.table(), _ -> new ArrayList<>()).add(tenant);
        }
        ingest.flush(byTable.keySet().stream()
                .filter(table -> ingest.flusher(table).noteSearch())
                .toList());
        var tables = new ArrayList<TableView>();
        var handle = new Object();
        synchronized (open) {
            byTable.forEach((table, members) -> {
                Flusher flusher = ingest.flusher(table);
                tables.add(new TableView(table, flusher, flusher.progress(), members));
            });
            open.put(handle, tables);
        }
        if (tables.stream().anyMatch(TableView::hasLostANamespace)) {
            synchronized (open) {
                open.remove(handle);
            }
            return snapshot(namespaces);
        }
        return new Snapshot(this, tables, tenants, new StatementRunner(this, null, QueryListener.NONE), () -> {
            synchronized (open) {
                open.remove(handle);
            }
        });
    }

    /** Every view of the table, open or to come, sees all writes up to this sequence number. */
    public long oldestVisible(LogTable table) {
        // Two tables that hold one namespace share its list of retired logs, so neither may be purged alone.
        if (catalog.moves().leftovers().values().stream()
                .anyMatch(moved -> !Collections.disjoint(moved, table.tenants()))) {
            return 0;
        }
        synchronized (open) {
            return open.values().stream()
                    .flatMap(List::stream)
                    .filter(view -> view.table() == table)
                    .mapToLong(view -> view.progress().visible())
                    .reduce(ingest.flusher(table).progress().visible(), Math::min);
        }
    }

    /** Whether an open view reads any of these namespaces from the table. */
    public boolean isReading(LogTable table, Collection<Integer> namespaces) {
        synchronized (open) {
            return open.values().stream()
                    .flatMap(List::stream)
                    .filter(view -> view.table() == table)
                    .flatMap(view -> view.tenants().stream())
                    .anyMatch(tenant -> namespaces.contains(tenant.namespace().id()));
        }
    }

    public Map<Namespace, NamespaceStats> stats(Collection<Namespace> namespaces) {
        var stats = new HashMap<Namespace, NamespaceStats>();
        namespaces.forEach(namespace -> stats.put(namespace, new NamespaceStats(0, 0)));
        try (View view = view(namespaces)) {
            var perNamespace = new BucketQuery(
                    List.copyOf(namespaces),
                    Filter.ALL,
                    List.of(new Step.GroupBy(Expression.Property.NAMESPACE)),
                    List.of(Calculation.COUNT),
                    Selection.all(namespaces.size()));
            var measured = new HashMap<LogTable, TableSizes.Size>();
            for (Group group : view.aggregate(perNamespace)) {
                catalog.find(group.keys().getFirst().asText()).ifPresent(tenant -> {
                    long logs = group.results().getFirst().asLong();
                    TableSizes.Size size = measured.computeIfAbsent(tenant.table(), sizes::measure);
                    stats.put(tenant.namespace(), new NamespaceStats(logs, (long)
                            ((double) size.bytes() * logs / Math.max(size.rows(), 1))));
                });
            }
        }
        return stats;
    }

    public Tuner tuner() {
        return tuner;
    }

    public Rollups rollups() {
        return rollups;
    }

    public ColumnCache columnCache() {
        return columnCache;
    }

    public SourceCache sourceCache() {
        return sourceCache;
    }

    Lull lull() {
        return lull;
    }

    boolean isOn(Optimisation optimisation) {
        return settings.optimisations().contains(optimisation);
    }

    boolean isEager() {
        return settings.eagerTuning();
    }

    ClickHouse clickHouse() {
        return clickHouse;
    }

    Catalog catalog() {
        return catalog;
    }

    SharedResults sharedResults() {
        return sharedResults;
    }

    SourceFetcher sources() {
        return sources;
    }

    TableSizes sizes() {
        return sizes;
    }
}
