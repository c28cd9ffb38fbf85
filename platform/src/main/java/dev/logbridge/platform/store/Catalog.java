package dev.logbridge.platform.store;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Metadata;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.clickhouse.Bytes;
import dev.logbridge.platform.cluster.Cluster;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Select;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which namespaces exist, which table each lives in, and what fields each has had. */
public final class Catalog {
    static final String FORMAT = "platform.format";
    static final String NAMESPACES = "platform.namespace";
    private static final String DELETED = "platform.deleted";
    private static final String COUNTERS = "platform.counter";
    static final String CHECKPOINTS = "platform.checkpoint";
    private static final String RETENTION = "platform.retention";
    /** A date, a rollover number, or both. */
    private static final Pattern SUFFIX = Pattern.compile("([-_.](19|20)\\d\\d([-_.]?\\d\\d){1,3})?(-\\d{6})?$");

    private final Cluster cluster;
    private final Metadata metadata;
    private final Placements placements;
    private final Moves moves;
    private final ReentrantLock changing = new ReentrantLock();
    private final ReadWriteLock writes = new ReentrantReadWriteLock();
    private final Map<String, Set<Tenant>> byDeclaredName = new ConcurrentHashMap<>();
    private final Map<String, Tenant> byName = new ConcurrentHashMap<>();
    private final Map<String, LogTable> tables = new ConcurrentHashMap<>();

    public static final class Tenant {
        private final Namespace namespace;
        private final FieldSchema schema = new FieldSchema();
        private volatile LogTable table;

        private Tenant(Namespace namespace, LogTable table) {
            this.namespace = namespace;
            this.table = table;
        }

        public Namespace namespace() {
            return namespace;
        }

        /** It changes when the namespace is moved, though not within {@link Catalog#whileNothingMoves}. */
        public LogTable table() {
            return table;
        }

        public FieldSchema schema() {
            return schema;
        }

        void moveTo(LogTable home) {
            table = home;
        }
    }

    /** Opens the store, making it if the database is new. A newer format is refused before anything is changed. */
    public Catalog(Cluster cluster) {
        this.cluster = cluster;
        metadata = cluster.metadata();
        placements = new Placements(metadata);
        moves = new Moves(this);
        checkFormat();
        metadata.list(NAMESPACES).forEach((id, place) -> {
            String[] tableAndName = place.split(" ", 2);
            register(new Namespace(Integer.parseInt(id), tableAndName[1]), tableAndName[0]);
        });
        metadata.list(DELETED).forEach((id, table) -> table(table).tenants().add(Integer.parseInt(id)));
        moves.leftovers().forEach((table, ids) -> table.tenants().addAll(ids));
        loadColumns();
        requireTables();
        loadFields();
    }

    private void checkFormat() {
        Optional<String> stored = metadata.get(FORMAT, "version");
        if (stored.isEmpty()) {
            Layout.createShared(cluster);
            metadata.put(FORMAT, "version", Integer.toString(Layout.FORMAT_VERSION));
        } else if (!stored.get().equals(Integer.toString(Layout.FORMAT_VERSION))
                && !stored.get().equals(Layout.EXTENDED_FORMAT.value())) {
            throw new PlatformException(
                    PlatformException.Kind.STORE_REFUSED,
                    "the database %s has format version %s, and this Logbridge reads up to version %s; use a newer Logbridge"
                            .formatted(cluster.home().database(), stored.get(), Layout.EXTENDED_FORMAT.value()));
        }
    }

    private void loadColumns() {
        Select listed = SelectBuilder.fromSystem("columns")
                .select(new Sql.Name("name"), new Sql.Name("type"), new Sql.Name("table"))
                .where(Fn.equals.of(
                        new Sql.Name("database"), Sql.of(cluster.home().database())))
                .build();
        var byRowsTable = new HashMap<String, LogTable>();
        tables.values().forEach(known -> byRowsTable.put(known.rows().name(), known));
        for (List<Value> row : cluster.home().rows(listed)) {
            LogTable owner = byRowsTable.get(row.getLast().asText());
            if (owner != null) {
                owner.found(new Sql.Name(row.get(0).asText()), row.get(1).asText());
            }
        }
    }

    /** A replica that was down when a table was made does not have it, and must not pass it off as empty. */
    private void requireTables() {
        for (Tenant tenant : byName.values()) {
            if (!tenant.table().isCreated() && checkpoint(tenant.table()) > 0) {
                throw new PlatformException(
                        PlatformException.Kind.STORE_REFUSED,
                        "the table " + tenant.table().rows().name() + " has held logs, and is missing from the server");
            }
        }
    }

    private void loadFields() {
        var byId = new HashMap<Long, Tenant>();
        byName.values().forEach(tenant -> byId.put((long) tenant.namespace().id(), tenant));
        for (List<Value> row : cluster.home()
                .rows(SelectBuilder.from(Layout.FIELDS).allColumns().build())) {
            Tenant tenant = byId.get(row.get(0).asLong());
            if (tenant != null) {
                var slot = new Slot(
                        row.get(1).asText(),
                        row.get(2).asText(),
                        FieldType.valueOf(row.get(3).asText()),
                        Slot.Shape.valueOf(row.get(4).asText()));
                remember(
                        tenant,
                        slot,
                        new FieldSchema.Sighting(
                                row.get(5).asLong(),
                                row.get(6).asLong(),
                                row.get(7).asLong(),
                                row.get(8).asLong() != 0));
            }
        }
    }

    public Cluster cluster() {
        return cluster;
    }

    public Metadata metadata() {
        return metadata;
    }

    public Optional<Tenant> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    public Optional<Tenant> find(Namespace namespace) {
        return find(namespace.name()).filter(tenant -> tenant.namespace().equals(namespace));
    }

    public Tenant tenant(Namespace namespace) {
        return find(namespace)
                .orElseThrow(() -> new PlatformException(
                        PlatformException.Kind.NAMESPACE_DELETED, "no such namespace [" + namespace.name() + "]"));
    }

    public List<Tenant> tenants() {
        return List.copyOf(byName.values());
    }

    public List<Tenant> tenantsOf(LogTable table) {
        return byName.values().stream()
                .filter(tenant -> tenant.table() == table)
                .toList();
    }

    public List<LogTable> tables() {
        return List.copyOf(tables.values());
    }

    public Namespace create(String name) {
        changing.lock();
        try {
            if (byName.containsKey(name)) {
                throw new IllegalArgumentException("the namespace [" + name + "] exists");
            }
            String family = family(name);
            String table = byName.values().stream()
                    .filter(tenant -> tenant.namespace().name().startsWith(family)
                            && family(tenant.namespace().name()).equals(family))
                    .map(tenant -> tenant.table().name())
                    .findAny()
                    .orElseGet(() -> placements
                            .table(Placements.tenantOf(name))
                            .map(this::tableLabelled)
                            .orElseGet(() -> LogTable.newName(family)));
            int id = metadata.get(COUNTERS, "namespace").map(Integer::parseInt).orElse(0) + 1;
            metadata.apply(List.of(
                    new Metadata.Change(COUNTERS, "namespace", Integer.toString(id)),
                    new Metadata.Change(NAMESPACES, Integer.toString(id), table + " " + name)));
            return register(new Namespace(id, name), table);
        } finally {
            changing.unlock();
        }
    }

    private String tableLabelled(String label) {
        return byName.values().stream()
                .map(Tenant::table)
                .filter(table -> table.label().equals(label))
                .map(LogTable::name)
                .findAny()
                .orElseGet(() -> LogTable.newName(label));
    }

    public Placements placements() {
        return placements;
    }

    public Moves moves() {
        return moves;
    }

    /** The namespaces of a tenant as a declared state names it. */
    public List<Tenant> namespacesOf(String declaredName) {
        return List.copyOf(byDeclaredName.getOrDefault(declaredName, Set.of()));
    }

    public List<LogTable> tablesOf(String declaredName) {
        return namespacesOf(declaredName).stream().map(Tenant::table).distinct().toList();
    }

    public <T> T whileNothingMoves(Supplier<T> work) {
        writes.readLock().lock();
        try {
            return work.get();
        } finally {
            writes.readLock().unlock();
        }
    }

    /** Also while no namespace is made or deleted. */
    public void whileNothingIsWritten(Runnable work) {
        writes.writeLock().lock();
        changing.lock();
        try {
            work.run();
        } finally {
            changing.unlock();
            writes.writeLock().unlock();
        }
    }

    /** Hides the namespace at once. Its rows are purged in the background. */
    public void delete(Namespace namespace) {
        changing.lock();
        try {
            find(namespace).ifPresent(tenant -> {
                String id = Integer.toString(namespace.id());
                metadata.apply(List.of(
                        new Metadata.Change(NAMESPACES, id, null),
                        new Metadata.Change(RETENTION, id, null),
                        new Metadata.Change(DELETED, id, tenant.table().name())));
                byName.remove(namespace.name());
                byDeclaredName.computeIfPresent(Placements.tenantOf(namespace.name()), (_, members) -> {
                    members.remove(tenant);
                    return members.isEmpty() ? null : members;
                });
            });
        } finally {
            changing.unlock();
        }
    }

    /** The ids of deleted namespaces that have not been purged, by table. */
    public Map<LogTable, List<Integer>> deleted() {
        var deleted = new HashMap<LogTable, List<Integer>>();
        metadata.list(DELETED)
                .forEach((id, table) -> deleted.computeIfAbsent(table(table), _ -> new ArrayList<>())
                        .add(Integer.parseInt(id)));
        return deleted;
    }

    /** Forgets deleted namespaces whose rows are gone, and the tables that are left with none. */
    public void purged(Map<LogTable, List<Integer>> deleted) {
        var changes = new ArrayList<Metadata.Change>();
        deleted.values()
                .forEach(ids -> ids.forEach(id -> changes.add(new Metadata.Change(DELETED, id.toString(), null))));
        forget(deleted, changes);
    }

    void forget(Map<LogTable, List<Integer>> deleted, List<Metadata.Change> changes) {
        deleted.forEach((table, ids) -> {
            if (ids.containsAll(table.tenants())) {
                changes.add(new Metadata.Change(CHECKPOINTS, table.name(), null));
                metadata.list(table.indexesKind())
                        .keySet()
                        .forEach(key -> changes.add(new Metadata.Change(table.indexesKind(), key, null)));
                metadata.list(Phrasebooks.KIND)
                        .subMap(table.name() + " ", table.name() + "!")
                        .keySet()
                        .forEach(key -> changes.add(new Metadata.Change(Phrasebooks.KIND, key, null)));
            }
        });
        metadata.apply(changes);
        deleted.forEach((table, ids) -> {
            ids.forEach(table.tenants()::remove);
            if (table.tenants().isEmpty()) {
                tables.remove(table.name());
            }
        });
    }

    /** Every write up to this sequence number is known to be in the table of rows. */
    public long checkpoint(LogTable table) {
        return metadata.get(CHECKPOINTS, table.name()).map(Long::parseLong).orElse(0L);
    }

    public void saveCheckpoints(Map<LogTable, Long> checkpoints) {
        metadata.apply(checkpoints.entrySet().stream()
                .filter(entry -> entry.getValue() > checkpoint(entry.getKey()))
                .map(entry -> new Metadata.Change(
                        CHECKPOINTS, entry.getKey().name(), entry.getValue().toString()))
                .toList());
    }

    /** The shorter of the namespace's own and its tenant's. */
    public Optional<Duration> retention(Namespace namespace) {
        return Stream.of(ownRetention(namespace), placements.retention(Placements.tenantOf(namespace.name())))
                .flatMap(Optional::stream)
                .min(Duration::compareTo);
    }

    private Optional<Duration> ownRetention(Namespace namespace) {
        return metadata.get(RETENTION, Integer.toString(namespace.id())).map(Duration::parse);
    }

    public void setRetention(Namespace namespace, @Nullable Duration retention) {
        if (!ownRetention(namespace).equals(Optional.ofNullable(retention))) {
            String value = retention == null ? null : retention.toString();
            metadata.apply(List.of(new Metadata.Change(RETENTION, Integer.toString(namespace.id()), value)));
        }
    }

    /** Stores whatever is news among these sightings. */
    public void recordFields(Map<Tenant, Map<Slot, FieldSchema.Sighting>> sightings) {
        var rows = new Bytes(256);
        var news = new ArrayList<Runnable>();
        sightings.forEach((tenant, slots) -> slots.forEach((slot, seen) -> {
            Optional<FieldSchema.Sighting> known = tenant.schema().sighting(slot);
            FieldSchema.Sighting merged = known.map(seen::merge).orElse(seen);
            if (!known.equals(Optional.of(merged))) {
                rows.int32(tenant.namespace().id());
                List.of(
                                slot.scope(),
                                slot.field(),
                                slot.type().name(),
                                slot.shape().name())
                        .forEach(rows::string);
                LongStream.of(merged.day(), merged.earliest(), merged.latest()).forEach(rows::int64);
                rows.int8(merged.inEveryLog() ? 1 : 0);
                news.add(() -> remember(tenant, slot, merged));
            }
        }));
        if (!news.isEmpty()) {
            cluster.home().insertRows(Layout.FIELDS, rows);
            news.forEach(Runnable::run);
        }
    }

    private static void remember(Tenant tenant, Slot slot, FieldSchema.Sighting sighting) {
        tenant.schema().record(slot, sighting);
        if (slot.shape() == Slot.Shape.KEY) {
            tenant.table().orderBy(slot);
        }
    }

    private Namespace register(Namespace namespace, String tableName) {
        LogTable table = table(tableName);
        table.tenants().add(namespace.id());
        var tenant = new Tenant(namespace, table);
        byName.put(namespace.name(), tenant);
        byDeclaredName
                .computeIfAbsent(Placements.tenantOf(namespace.name()), _ -> ConcurrentHashMap.newKeySet())
                .add(tenant);
        return namespace;
    }

    LogTable table(String name) {
        return tables.computeIfAbsent(name, _ -> new LogTable(cluster, metadata, name));
    }

    /** The name without its date or rollover suffix. */
    public static String family(String name) {
        return SUFFIX.matcher(name).replaceFirst("");
    }
}
