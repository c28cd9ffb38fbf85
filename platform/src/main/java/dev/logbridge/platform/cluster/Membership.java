package dev.logbridge.platform.cluster;

import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.PlatformSettings;
import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.clickhouse.DatabaseLock;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.sql.SqlRenderer;
import dev.logbridge.platform.store.Layout;
import dev.logbridge.platform.store.MetadataTable;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which servers there are, and which are in service. Changes to tables share a lock that admitting a server takes
 * alone, so a server either gets a change or copies its outcome.
 */
final class Membership implements AutoCloseable {
    private static final Map<String, String> DISTRIBUTED = Map.of(
            // A subquery goes to the shards with its statement, and reads their own tables of the same names.
            "distributed_product_mode", "allow",
            "skip_unavailable_shards", "0",
            "distributed_foreground_insert", "1",
            "use_hedged_requests", "0");

    private final PlatformSettings settings;
    private final ReentrantReadWriteLock structure = new ReentrantReadWriteLock();
    private final List<ClickHouse> connections = new CopyOnWriteArrayList<>();
    private final Tenure tenure;
    private final TableDefinitions definitions;
    private final ClickHouse queries;
    private final Admission admission = new Admission(this);
    private final MetadataTable metadata =
            new MetadataTable(() -> home().require().connection());
    private volatile StoredTopology stored = StoredTopology.NONE;
    private volatile List<Shard> shards = List.of();
    private volatile List<Member> queryNodes = List.of();
    private volatile Reading reading = new Reading(List.of(), List.of(), List.of());
    private volatile boolean replicated;
    private volatile boolean closed;
    private @Nullable DatabaseLock held;

    /**
     * How searches reach the logs.
     *
     * @param shards the replica of each shard that is read
     * @param addresses theirs, as the query nodes were told them
     * @param through the query node, or none if a lone shard is read directly
     */
    private record Reading(List<Member> shards, List<Topology.Node> addresses, List<Member> through) {}

    private Membership(PlatformSettings settings, ClusterSettings cluster) {
        this.settings = settings;
        tenure = new Tenure(cluster.lease());
        definitions = new TableDefinitions(settings);
        queries = connect(settings.server());
    }

    static Membership open(PlatformSettings settings, ClusterSettings cluster) {
        var membership = new Membership(settings, cluster);
        try {
            membership.start(cluster);
            return membership;
        } catch (RuntimeException e) {
            membership.close();
            throw e;
        }
    }

    private void start(ClusterSettings cluster) {
        List<URI> seeds = cluster.seeds(settings);
        List<ClickHouse> lockServers = seeds.stream().map(this::connect).toList();
        DatabaseLock lock = DatabaseLock.acquire(lockServers, cluster.address(), this::depose);
        held = lock;
        URI first = seeds.get(lockServers.indexOf(lock.server()));
        Member seed = member(new Topology.Node(first.getAuthority(), first, "", false));
        Optional<Member.Mark> mark = seed.mark();
        prepare(seed, mark, seeds.size() > 1);
        if (mark.isEmpty() && cluster.address() == null && !replicated) {
            seed.admit();
            shards = List.of(new Shard(0, List.of(seed)));
            home().serveFrom(seed);
            metadata.load(seed.connection());
            read(List.of(seed), List.of());
            return;
        }
        tenure.beginAfter(mark.map(Member.Mark::token).orElse(""));
        admission.admitAll(seed, seeds);
        if (mark.isPresent() && cluster.address() != null) {
            Duration lease = cluster.lease();
            for (long end = System.nanoTime() + lease.toNanos(); System.nanoTime() < end; ) {
                LockSupport.parkNanos(end - System.nanoTime());
            }
        }
    }

    private void prepare(Member seed, Optional<Member.Mark> mark, boolean hasReplicas) {
        Optional<String> engine = Tables.on(seed.connection()).engine(Layout.METADATA);
        if (mark.isPresent() && !engine.orElse("").endsWith("MergeTree")) {
            throw seed.refusal("is not in the cluster's first shard, which is where a gateway must be pointed");
        }
        replicated = engine.map(name -> name.startsWith("Replicated")).orElse(hasReplicas);
        if (hasReplicas && !replicated) {
            throw seed.refusal("holds a database that was made without replicas, and cannot be given any");
        }
        if (engine.isEmpty()) {
            seed.connection().createDatabase();
            createOn(
                    seed.connection(),
                    0,
                    Layout.METADATA,
                    SqlRenderer.statement(Layout.METADATA_DEFINITION, Layout.METADATA));
        }
    }

    PlatformSettings settings() {
        return settings;
    }

    Tenure tenure() {
        return tenure;
    }

    TableDefinitions definitions() {
        return definitions;
    }

    Admission admission() {
        return admission;
    }

    MetadataTable metadata() {
        return metadata;
    }

    ClickHouse queries() {
        return queries;
    }

    StoredTopology stored() {
        return stored;
    }

    Topology topology() {
        return stored.topology();
    }

    boolean isReplicated() {
        return replicated;
    }

    boolean isClosed() {
        return closed;
    }

    List<Shard> shards() {
        return shards;
    }

    Shard home() {
        return shards.getFirst();
    }

    List<Member> queryNodes() {
        return queryNodes;
    }

    List<Member> members() {
        return Stream.concat(shards.stream().flatMap(shard -> shard.replicas().stream()), queryNodes.stream())
                .toList();
    }

    Member member(Topology.Node node) {
        return new Member(node, connect(node.url()));
    }

    void release(Member member) {
        connections.remove(member.connection());
        member.connection().close();
    }

    void adopt(StoredTopology topology, List<Shard> newShards, List<Member> newQueryNodes) {
        stored = topology;
        queryNodes = List.copyOf(newQueryNodes);
        shards = List.copyOf(newShards);
    }

    /** The replicas that the query nodes' tables name. */
    List<Member> beingRead() {
        return reading.shards();
    }

    List<Topology.Node> distributedOver() {
        return reading.addresses();
    }

    void read(List<Member> replicas, List<Member> through) {
        Member entrance = through.isEmpty() ? replicas.getFirst() : through.getFirst();
        if (tenure.hasBegun()) {
            queries.prepareStatements(through.isEmpty() ? Map.of() : DISTRIBUTED, this::requireWhole);
        }
        queries.moveTo(entrance.node().url());
        reading = new Reading(
                List.copyOf(replicas), replicas.stream().map(Member::node).toList(), List.copyOf(through));
    }

    /** Why a search would miss logs or fail, if it would. */
    Optional<String> gap() {
        Reading now = reading;
        var needed = new ArrayList<>(now.shards());
        needed.addAll(now.through());
        Optional<String> down = needed.stream()
                .filter(member -> !member.isAdmitted())
                .map(Member::trouble)
                .findFirst();
        List<Shard> all = shards;
        for (int i = 0; i < all.size() && down.isEmpty(); i++) {
            if (i >= now.shards().size()
                    || all.get(i).serving().orElse(null) != now.shards().get(i)) {
                return Optional.of("no query node reaches every shard");
            }
        }
        return down;
    }

    void requireWhole() {
        Optional<String> gap = gap();
        if (gap.isPresent()) {
            throw new PlatformException(PlatformException.Kind.UNAVAILABLE, gap.get());
        }
    }

    void requireOwnership(Member member) {
        if (tenure.hasBegun()) {
            tenure.check(member.readMark().map(Member.Mark::token).orElse(""));
        }
    }

    void disown(Shard shard, Shard.Disowned rows, String reason) {
        steadily(() -> {
            shard.serving().ifPresent(member -> member.markDown(reason));
            shard.serveFrom(null);
            shard.disowned().add(rows);
            metadata.put(Shard.Disowned.KIND, rows.key(), "");
        });
    }

    void createOn(ClickHouse server, int shard, Sql.Name table, String plainDefinition) {
        TableDefinitions.run(
                server,
                replicated
                        ? TableDefinitions.asReplica(plainDefinition, settings.database(), shard, table)
                        : plainDefinition);
    }

    /** Runs while no server is being admitted. */
    void steadily(Runnable work) {
        locked(structure.readLock(), work);
    }

    /** Runs while no table is being changed. */
    void exclusively(Runnable work) {
        locked(structure.writeLock(), work);
    }

    private static void locked(Lock lock, Runnable work) {
        lock.lock();
        try {
            work.run();
        } finally {
            lock.unlock();
        }
    }

    private void depose(String reason) {
        members().forEach(member -> member.connection().forbidInserts(reason));
        tenure.end(reason);
    }

    private ClickHouse connect(URI server) {
        var connection = new ClickHouse(settings);
        connection.moveTo(server);
        connections.add(connection);
        return connection;
    }

    @Override
    public void close() {
        closed = true;
        if (held != null) {
            held.close();
        }
        connections.forEach(ClickHouse::close);
    }
}
