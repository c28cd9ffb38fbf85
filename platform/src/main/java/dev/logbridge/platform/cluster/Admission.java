package dev.logbridge.platform.cluster;

import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.store.Layout;
import dev.logbridge.platform.views.ViewDatabase;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings servers into service: fences each, and gives it what it missed. All of it runs under the exclusive lock. */
final class Admission {
    private static final Logger LOG = LoggerFactory.getLogger(Admission.class);

    private final Membership membership;

    Admission(Membership membership) {
        this.membership = membership;
    }

    /** At start-up. Recovery must see every log that a former owner stored, so it needs every shard. */
    void admitAll(Member seed, List<URI> seeds) {
        membership.exclusively(() -> {
            membership.metadata().load(seed.connection());
            StoredTopology seen;
            do {
                seen = StoredTopology.in(membership.metadata());
                build(seen, seeds);
                settle(membership.home(), _ -> true);
                // Only now that the former owner is fenced can what it wrote be trusted to be all.
                membership.metadata().load(membership.home().require().connection());
            } while (!seen.equals(StoredTopology.in(membership.metadata())));
            membership.metadata().list(Shard.Disowned.KIND).keySet().stream()
                    .map(Shard.Disowned::parse)
                    .forEach(rows ->
                            membership.shards().get(rows.shard()).disowned().add(rows));
            settle(_ -> true);
            membership.shards().forEach(Shard::require);
            membership.gap().ifPresent(gap -> {
                throw new PlatformException(PlatformException.Kind.UNAVAILABLE, gap);
            });
        });
        membership.members().forEach(member -> Watcher.start(membership, member));
    }

    private void build(StoredTopology stored, List<URI> seeds) {
        var shards = new ArrayList<Shard>();
        for (Topology.Shard shard : stored.topology().shards()) {
            shards.add(new Shard(
                    shards.size(),
                    shard.replicas().stream().map(membership::member).toList()));
        }
        if (!shards.isEmpty() && !membership.isReplicated()) {
            // The gateway has just found it there, wherever it was when the topology was stored.
            Member home = shards.getFirst().replicas().getFirst();
            Topology.Node node = home.node();
            home.describeAs(new Topology.Node(node.name(), seeds.getFirst(), node.tcp(), node.secure()));
        }
        if (shards.isEmpty()) {
            shards.add(new Shard(
                    0,
                    seeds.stream()
                            .map(url -> membership.member(new Topology.Node(url.getAuthority(), url, "", false)))
                            .toList()));
        }
        membership.adopt(
                stored,
                shards,
                stored.topology().queryNodes().stream().map(membership::member).toList());
    }

    /** Admits the chosen servers if they can be, and makes the best of those that are in service. */
    void settle(Predicate<Member> reachable) {
        membership.shards().forEach(shard -> settle(shard, reachable));
        pointQueryNodes(membership.shards(), membership.queryNodes(), reachable);
    }

    private void settle(Shard shard, Predicate<Member> reachable) {
        if (shard.serving().isEmpty()) {
            shard.serveFrom(null);
        }
        String role = membership.stored().shardRole(shard.number());
        var fenced = new ArrayList<Member>();
        for (Member replica : shard.replicas()) {
            if (replica.isAdmitted() || (reachable.test(replica) && attempt(replica, () -> reclaim(replica, role)))) {
                fenced.add(replica);
            }
        }
        for (Member replica : fenced) {
            if (shard.serving().isEmpty()) {
                attempt(replica, () -> promote(shard, replica, fenced.size()));
            }
        }
        shard.serving()
                .ifPresent(serving -> fenced.stream()
                        .filter(replica -> !replica.isAdmitted())
                        .forEach(replica -> attempt(replica, () -> follow(shard, serving, replica))));
        setQuorum(shard);
    }

    /** A write is acknowledged once every replica that is in service has it. */
    void setQuorum(Shard shard) {
        if (membership.isReplicated()) {
            long inService =
                    shard.replicas().stream().filter(Member::isAdmitted).count();
            Map<String, String> settings = Map.of(
                    "insert_quorum", Long.toString(inService > 1 ? inService : 0),
                    "insert_quorum_timeout", "10000",
                    // Purging deletes by a subquery on `retired`, whose old rows every replica has by then.
                    "allow_nondeterministic_mutations", "1");
            shard.replicas().forEach(replica -> replica.connection().prepareStatements(settings, () -> {}));
        }
    }

    /** Fences a server that the cluster has had. One that came back empty would make every answer partial. */
    private void reclaim(Member member, String role) {
        Optional<Member.Mark> mark = member.mark();
        String found = mark.map(Member.Mark::role).orElse("");
        boolean undeclared = membership.topology().shards().isEmpty();
        boolean holdsNothing = role.equals(membership.stored().queryRole())
                && Tables.on(member.connection()).definitions().isEmpty();
        if (!found.equals(role) && !undeclared && !(mark.isEmpty() && holdsNothing)) {
            throw member.refusal(mark.isEmpty() ? "has lost its data" : "is " + found + ", and should be " + role);
        }
        fence(member, role);
    }

    void fence(Member member, String role) {
        member.fence(new Member.Mark(membership.tenure().nextToken(), role));
        membership.requireOwnership(member);
    }

    /** Makes a fenced replica the one that serves its shard, once it has all that the shard ever acknowledged. */
    void promote(Shard shard, Member replica, int fencedReplicas) {
        ClickHouse server = replica.connection();
        Tables tables = Tables.on(server);
        if (membership.isReplicated() && tables.activeReplicas() > fencedReplicas) {
            throw replica.refusal("has a replica that Keeper takes to be alive, and that this gateway cannot fence");
        }
        if (shard.number() > 0) {
            ClickHouse home = membership.home().require().connection();
            membership.definitions().copyTables(home, server, shard.number(), membership.isReplicated());
        }
        if (membership.isReplicated()) {
            tables.replicated().forEach(table -> server.execute("SYSTEM SYNC REPLICA %s", table));
        }
        if (shard.number() > 0) {
            catchUp(shard, server);
        }
        replica.admit();
        shard.serveFrom(replica);
        LOG.info("The node [{}] serves shard {}", replica.node().name(), shard.number() + 1);
    }

    private void catchUp(Shard shard, ClickHouse server) {
        ClickHouse home = membership.home().require().connection();
        membership.definitions().copyColumns(home, server);
        RetiredCopy.copy(home, server);
        Set<Sql.Name> tables = Tables.on(server).definitions().keySet();
        for (Shard.Disowned rows : List.copyOf(shard.disowned())) {
            Sql range = Sql.and(
                    Fn.greaterOrEquals.of(Layout.SEQUENCE, Sql.of(rows.first())),
                    Fn.lessOrEquals.of(Layout.SEQUENCE, Sql.of(rows.last())));
            SelectBuilder any =
                    SelectBuilder.from(rows.table()).select(Sql.TRUE).where(range);
            if (tables.contains(rows.table())
                    && !server.rows(any.limit(1).build()).isEmpty()) {
                server.execute("ALTER TABLE %s DELETE WHERE %s SETTINGS mutations_sync = 1", rows.table(), range);
            }
            membership.metadata().remove(Shard.Disowned.KIND, rows.key());
            shard.disowned().remove(rows);
        }
    }

    /** ClickHouse fills a replica's tables. It only needs to have them. */
    void follow(Shard shard, Member serving, Member replica) {
        membership
                .definitions()
                .copyTables(serving.connection(), replica.connection(), shard.number(), membership.isReplicated());
        replica.admit();
    }

    /** Has the query nodes read the replicas that serve, and searches go to the first query node that does. */
    void pointQueryNodes(List<Shard> shards, List<Member> queryNodes, Predicate<Member> reachable) {
        List<Member> serving =
                shards.stream().flatMap(shard -> shard.serving().stream()).toList();
        if (serving.size() < shards.size()) {
            return;
        }
        List<Topology.Node> nodes = serving.stream().map(Member::node).toList();
        boolean moved = !nodes.equals(membership.distributedOver()) || !serving.equals(membership.beingRead());
        for (Member queryNode : queryNodes) {
            if (queryNode.isAdmitted() ? moved : reachable.test(queryNode)) {
                attempt(queryNode, () -> {
                    if (!queryNode.isAdmitted()) {
                        reclaim(queryNode, membership.stored().queryRole());
                    }
                    distribute(queryNode, serving);
                });
            }
        }
        List<Member> through =
                queryNodes.stream()
                        .filter(Member::isAdmitted)
                        .findFirst()
                        .or(() -> queryNodes.stream().findFirst())
                        .stream()
                        .toList();
        membership.read(serving, through);
        if (!through.isEmpty()) {
            shards.getFirst().replicas().stream().filter(Member::isAdmitted).forEach(Admission::dropViews);
        }
    }

    private static void dropViews(Member member) {
        try {
            ViewDatabase.dropAll(member.connection());
        } catch (PlatformException e) {
            LOG.warn(
                    "The node [{}] may have outdated SQL views: {}",
                    member.node().name(),
                    e.getMessage());
        }
    }

    private void distribute(Member queryNode, List<Member> serving) {
        membership
                .definitions()
                .distributeAll(
                        serving.getFirst().connection(),
                        queryNode.connection(),
                        serving.stream().map(Member::node).toList());
        queryNode.admit();
    }

    private static boolean attempt(Member member, Runnable step) {
        try {
            step.run();
            return true;
        } catch (PlatformException e) {
            member.markDown(String.valueOf(e.getMessage()));
            return false;
        }
    }
}
