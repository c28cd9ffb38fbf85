package dev.logbridge.platform.cluster;

import dev.logbridge.platform.Metadata;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.PlatformSettings;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.clickhouse.Bytes;
import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.clickhouse.Parallel;
import dev.logbridge.platform.sql.Select;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.sql.SqlRenderer;
import dev.logbridge.platform.store.Layout;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Sends each kind of statement to the servers that it is for. A lone server is a cluster of one shard, and gets each
 * statement once, as it stands.
 */
public final class Cluster implements AutoCloseable {
    private final Membership membership;
    private final Map<Sql.Name, Integer> turns = new ConcurrentHashMap<>();

    private Cluster(Membership membership) {
        this.membership = membership;
    }

    /** Returns once this gateway owns the database, and every shard is in service. */
    public static Cluster open(PlatformSettings settings, ClusterSettings cluster) {
        return new Cluster(Membership.open(settings, cluster));
    }

    /** Where a SELECT sees every shard. It refuses statements while one is down, so no answer is partial. */
    public ClickHouse queries() {
        return membership.queries();
    }

    /** The first shard, which holds {@code metadata}, {@code fields} and {@code ids}. */
    public ClickHouse home() {
        return membership.home().require().connection();
    }

    public Metadata metadata() {
        return membership.metadata();
    }

    public Tenure tenure() {
        return membership.tenure();
    }

    public Topology topology() {
        return membership.topology();
    }

    public boolean isReplicated() {
        return membership.isReplicated();
    }

    /** Why each node that is out of service is, by its name. */
    public Map<String, String> troubles() {
        return membership.members().stream()
                .filter(member -> !member.isAdmitted())
                .collect(Collectors.toMap(member -> member.node().name(), Member::trouble, (first, _) -> first));
    }

    /** Fails while a node that searches need is out of service. */
    public void requireWhole() {
        membership.requireWhole();
    }

    /** Fails, and changes nothing, if {@link #change} would refuse the topology. */
    public void check(Topology target) {
        new TopologyChange(membership, target).check();
    }

    /** Adds, removes and readdresses nodes, while reads and writes go on. Repeating it is harmless. */
    public void change(Topology target) {
        new TopologyChange(membership, target).apply();
    }

    /** The shard for the rows with these sequence numbers. Those in service take turns. */
    public Destination destination(Sql.Name table, long first, long last) {
        List<Shard> open = membership.shards().stream().filter(Shard::takesLogs).toList();
        int turn = turns.merge(table, table.hashCode(), (previous, _) -> previous + 1);
        Shard shard = open.isEmpty() ? membership.home() : open.get(Math.floorMod(turn, open.size()));
        return new Destination(membership, shard, table, first, last);
    }

    /** Stores {@code RowBinary} rows of {@code retired} on each shard. One that is down gets them when it returns. */
    public void retire(Bytes rows) {
        membership.steadily(() -> {
            home().insertRows(Layout.RETIRED, rows);
            followers(otherShards(), server -> server.insertRows(Layout.RETIRED, rows));
        });
    }

    /** Adds the rows that a statement selects, from all shards, to {@code retired}. */
    public void retire(Select rows) {
        membership.steadily(() -> {
            queries().execute("INSERT INTO %s %s", Layout.RETIRED, rows);
            followers(otherShards(), server -> RetiredCopy.copy(home(), server));
        });
    }

    /** @param definition a {@code CREATE TABLE IF NOT EXISTS} of a plain MergeTree, with {@code %s} for its name */
    public void create(Sql.Name table, String definition) {
        String plain = SqlRenderer.statement(definition, table);
        membership.steadily(() -> {
            Member home = membership.home().require();
            membership.createOn(home.connection(), 0, table, plain);
            for (Shard shard : membership.shards()) {
                if (TableDefinitions.belongsOn(shard.number(), table)) {
                    followers(
                            shard.replicas().stream()
                                    .filter(replica -> replica != home)
                                    .toList(),
                            server -> membership.createOn(server, shard.number(), table, plain));
                }
            }
            followers(
                    membership.queryNodes(),
                    server -> membership.definitions().distribute(server, table, "", membership.distributedOver()));
        });
    }

    /** Adds or retypes columns. A node that is down catches up when it returns. */
    public void alterColumns(Sql.Name table, String clauses) {
        String statement = SqlRenderer.render(table) + " " + clauses;
        Consumer<ClickHouse> alter = server -> TableDefinitions.run(server, "ALTER TABLE " + statement);
        membership.steadily(() -> {
            alter.accept(home());
            followers(otherShards(), alter);
            followers(membership.queryNodes(), alter);
        });
    }

    /** The first shard goes last, so that the column counts as there until it is gone everywhere. */
    public void dropColumn(Sql.Name table, Sql.Name column) {
        Consumer<ClickHouse> drop = server -> server.execute("ALTER TABLE %s DROP COLUMN IF EXISTS %s", table, column);
        membership.steadily(() -> {
            List<ClickHouse> shards = shards();
            followers(membership.queryNodes(), drop);
            shards.reversed().forEach(drop);
        });
    }

    /** Changes a table's definition on every shard, or fails. The template's first part is the table. */
    public void alterShards(String template, Object... parts) {
        membership.steadily(() -> mutate(template, parts));
    }

    /** Runs a statement on each shard that holds its table, or fails. The template's first part is the table. */
    public void mutate(String template, Object... parts) {
        Parallel.map(holders((Sql.Name) parts[0]), server -> {
            server.execute(template, parts);
            return server;
        });
    }

    public void drop(Sql.Name table) {
        turns.remove(table);
        Consumer<ClickHouse> drop = server -> server.execute("DROP TABLE IF EXISTS %s SYNC", table);
        membership.steadily(() -> {
            // The first shard goes last, so that its tables say what may be left anywhere.
            List<ClickHouse> serving = holders(table);
            followers(
                    membership.members().stream()
                            .filter(member -> !serving.contains(member.connection()))
                            .toList(),
                    drop);
            serving.reversed().forEach(drop);
        });
    }

    /** The rows that each shard gives, one shard's after another's. For what a query node cannot see, such as parts. */
    public List<List<Value>> rowsOfEachShard(Select select) {
        return Parallel.map(shards(), server -> server.rows(select)).stream()
                .flatMap(List::stream)
                .toList();
    }

    /** The serving replica of each shard, in order. It fails if one is down. */
    public List<ClickHouse> shards() {
        return membership.shards().stream()
                .map(shard -> shard.require().connection())
                .toList();
    }

    /** Every data node that is in service, by name. For what replicas do not pass on, such as where a part lies. */
    public Map<String, ClickHouse> dataNodes() {
        return membership.shards().stream()
                .flatMap(shard -> shard.replicas().stream())
                .filter(Member::isAdmitted)
                .collect(Collectors.toMap(member -> member.node().name(), Member::connection));
    }

    /** Every server that is in service, and whether a statement sent to it reads every shard. */
    public Map<ClickHouse, Boolean> serversSeeingAll() {
        boolean oneShard = membership.shards().size() == 1;
        return membership.members().stream()
                .filter(Member::isAdmitted)
                .collect(Collectors.toMap(
                        Member::connection,
                        member -> oneShard || membership.queryNodes().contains(member),
                        Boolean::logicalAnd));
    }

    /** Repeats a write that may have been stored though it failed, for as long as this gateway owns the database. */
    public void insistOn(Runnable write) {
        while (true) {
            try {
                write.run();
                return;
            } catch (PlatformException e) {
                if (membership.isClosed() || tenure().ended().isDone()) {
                    throw e;
                }
                LockSupport.parkNanos(Duration.ofMillis(250).toNanos());
            }
        }
    }

    private List<ClickHouse> holders(Sql.Name table) {
        return TableDefinitions.belongsOn(1, table) ? shards() : List.of(home());
    }

    private List<Member> otherShards() {
        return membership.shards().stream()
                .skip(1)
                .flatMap(shard -> shard.serving().stream())
                .toList();
    }

    /** A node that misses a change is taken out of service, and so is brought up to date before it is used again. */
    private static void followers(List<Member> members, Consumer<ClickHouse> change) {
        Parallel.map(members.stream().filter(Member::isAdmitted).toList(), member -> {
            try {
                change.accept(member.connection());
            } catch (PlatformException e) {
                member.markDown(String.valueOf(e.getMessage()));
            }
            return member;
        });
    }

    @Override
    public void close() {
        membership.close();
    }
}
