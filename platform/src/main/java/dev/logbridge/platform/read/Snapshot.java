package dev.logbridge.platform.read;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.QueryListener;
import dev.logbridge.platform.StoredLog;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.View;
import dev.logbridge.platform.plan.GroupedPlanner;
import dev.logbridge.platform.plan.RawPlanner;
import dev.logbridge.platform.query.Aggregate;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Group;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.query.PlatformQuery;
import dev.logbridge.platform.query.RawQuery;
import dev.logbridge.platform.query.Step;
import dev.logbridge.platform.store.Catalog;
import dev.logbridge.platform.store.Entry;
import dev.logbridge.platform.store.FieldSchema;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A {@link View}: each table up to the sequence number that was visible when it was opened. */
record Snapshot(
        Reader reader,
        List<TableView> tables,
        Map<Namespace, Catalog.Tenant> tenants,
        StatementRunner runner,
        Runnable release)
        implements View {
    /** Scanning this many takes about as long as sending a statement at all. */
    private static final long FEW_ROWS = 100_000;

    @Override
    public List<Hit> find(RawQuery query) {
        return runner.inTurn(query, () -> hits(query));
    }

    private List<Hit> hits(RawQuery query) {
        List<TableView> read = tablesOf(query);
        if (read.isEmpty() || query.limit() == 0) {
            return List.of();
        }
        return shortcuts(read).map(ways -> ways.find(query)).orElseGet(() -> scan(query));
    }

    private List<Hit> scan(RawQuery query) {
        List<TableView> read = tablesOf(query);
        return read.isEmpty()
                ? List.of()
                : runner.run(query, read, rows(read) < FEW_ROWS, scopes -> RawPlanner.plan(query, scopes));
    }

    @Override
    public List<Group> aggregate(GroupedQuery query) {
        return runner.inTurn(query, () -> groups(query));
    }

    private List<Group> groups(GroupedQuery query) {
        List<TableView> read = tablesOf(query);
        boolean keyless = query.steps().stream().noneMatch(Step.GroupBy.class::isInstance);
        List<Group> groups = shortcuts(read).map(ways -> ways.aggregate(query)).orElseGet(() -> scan(query, false));
        if (groups.size() > query.selection().maxGroups() && !keyless) {
            throw new PlatformException(
                    PlatformException.Kind.TOO_MANY_GROUPS,
                    "the result has more than " + query.selection().maxGroups() + " groups");
        }
        return groups.isEmpty() && keyless
                ? List.of(new Group(
                        List.of(),
                        query.calculations().stream().map(Snapshot::overNothing).toList()))
                : groups;
    }

    private Optional<Shortcuts> shortcuts(List<TableView> read) {
        // A request has one view, and all that are derived from it share its tables.
        int request = System.identityHashCode(tables);
        return timelineOf(read).map(timeline -> new Shortcuts(reader, timeline, request));
    }

    Optional<ViewTimeline> timeline(List<Namespace> namespaces) {
        return timelineOf(tablesOf(namespaces));
    }

    private Optional<ViewTimeline> timelineOf(List<TableView> read) {
        return ViewTimeline.of(read, this::scan, this::scan, () -> rows(read) < FEW_ROWS);
    }

    private List<Group> scan(GroupedQuery query, boolean small) {
        List<TableView> read = tablesOf(query);
        long rows = rows(read);
        return read.isEmpty()
                ? List.of()
                : runner.run(
                        query,
                        read,
                        rows < FEW_ROWS || (small && rows < FEW_ROWS * 100),
                        scopes -> GroupedPlanner.plan(
                                query, scopes, reader.isEager() ? Math.max(rows, GroupedPlanner.MANY_ROWS) : rows));
    }

    private long rows(List<TableView> read) {
        return read.stream()
                .mapToLong(table -> reader.sizes().of(table.table()).rows())
                .sum();
    }

    private static Value overNothing(Calculation calculation) {
        return switch (calculation.aggregate()) {
            case Aggregate.Count _, Aggregate.ValueCount _, Aggregate.DistinctCount _ -> new Value.Whole(0);
            case Aggregate.Sum _ -> new Value.Real(0);
            case Aggregate.Min _, Aggregate.Max _, Aggregate.Average _ -> Value.NONE;
            case Aggregate.Quantiles _ -> new Value.Many(List.of());
        };
    }

    @Override
    public List<StoredLog> fetch(List<Hit> hits) {
        Map<Long, Entry> entries =
                reader.sources().fetch(hits, namespace -> tenant(namespace).table());
        return hits.stream()
                .map(hit -> {
                    Entry entry = entries.get(hit.sequence());
                    if (entry == null) {
                        throw new PlatformException(
                                PlatformException.Kind.UNAVAILABLE,
                                "a log of [" + hit.namespace().name()
                                        + "] was purged while it was being read; search again");
                    }
                    return entry.toLog(tenant(hit.namespace()).table());
                })
                .toList();
    }

    @Override
    public Map<String, Set<FieldType>> fields(Namespace namespace) {
        return tenant(namespace).schema().types();
    }

    @Override
    public boolean isMultiValued(Namespace namespace, String field) {
        return tenant(namespace).schema().isMultiValued(field);
    }

    @Override
    public Optional<TimeBounds> timeBounds(Namespace namespace, String field) {
        FieldSchema schema = tenant(namespace).schema();
        return tenant(namespace)
                .table()
                .timeKey()
                .filter(key -> key.field().equals(field) && !schema.isMultiValued(field))
                .flatMap(schema::sighting)
                .map(seen -> new TimeBounds(seen.earliest(), seen.latest()));
    }

    @Override
    public View observed(@Nullable Duration timeout, QueryListener listener) {
        Instant deadline = timeout == null ? null : Instant.now().plus(timeout);
        return new Snapshot(reader, tables, tenants, new StatementRunner(reader, deadline, listener), () -> {});
    }

    @Override
    public void close() {
        release.run();
    }

    /** The tables that can hold a row for the query. */
    private List<TableView> tablesOf(PlatformQuery query) {
        return tablesOf(query.filter().equals(Filter.NONE) ? List.of() : query.namespaces());
    }

    private List<TableView> tablesOf(List<Namespace> wanted) {
        wanted.forEach(this::tenant);
        Set<Namespace> namespaces = Set.copyOf(wanted);
        return tables.stream()
                .map(table -> table.only(namespaces))
                .filter(table -> !table.tenants().isEmpty() && table.progress().visible() > 0)
                // A version lists its tables, and must do so alike in every view.
                .sorted(Comparator.comparing(table -> table.table().name()))
                .toList();
    }

    private Catalog.Tenant tenant(Namespace namespace) {
        Catalog.Tenant tenant = tenants.get(namespace);
        if (tenant == null) {
            throw new IllegalArgumentException("the view does not cover [" + namespace.name() + "]");
        }
        return tenant;
    }
}
