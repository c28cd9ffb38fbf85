package dev.logbridge.platform.cluster;

import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * Takes the cluster to another topology. New servers are prepared first, the topology is then stored, and only after
 * that does a new shard get logs. A change that is cut short has therefore either happened or left only empty tables.
 */
final class TopologyChange {
    private final Membership membership;
    private final Topology target;
    private final Map<Topology.Node, Member> members = new HashMap<>();
    private final List<Member> strangers = new ArrayList<>();

    TopologyChange(Membership membership, Topology target) {
        this.membership = membership;
        this.target = target;
    }

    void check() {
        try {
            verify();
        } finally {
            releaseUnused();
        }
    }

    void apply() {
        try {
            membership.exclusively(() -> {
                verify();
                change();
            });
        } finally {
            releaseUnused();
        }
    }

    private void verify() {
        if (target.shards().size() < membership.shards().size()) {
            throw refusal("a shard cannot be removed, because it holds logs");
        }
        if (target.shards().size() > 1 && target.queryNodes().isEmpty()) {
            throw refusal("more than one shard needs a query node");
        }
        if (target.shards().stream()
                        .flatMap(shard -> shard.replicas().stream())
                        .map(Topology.Node::secure)
                        .distinct()
                        .count()
                > 1) {
            throw refusal("either every data node is secure, or none");
        }
        for (int number = 0; number < target.shards().size(); number++) {
            verifyShard(number, target.shards().get(number));
        }
        target.queryNodes()
                .forEach(node -> requireFreeOr(
                        memberFor(node, membership.queryNodes()),
                        membership.stored().queryRole()));
    }

    private void verifyShard(int number, Topology.Shard wanted) {
        if (wanted.replicas().size() > 1 && !membership.isReplicated()) {
            throw refusal("the shard [" + wanted.name() + "] has several nodes, but the database is not replicated."
                    + " A database is replicated if it is made by a gateway that has cluster.replicas");
        }
        boolean exists = number < membership.shards().size();
        List<Member> present = exists ? membership.shards().get(number).replicas() : List.of();
        String role = membership.stored().shardRole(number);
        boolean keepsItsLogs = false;
        for (Topology.Node node : wanted.replicas()) {
            Member member = memberFor(node, present);
            keepsItsLogs |= present.contains(member) || isMarked(member, role);
            requireFreeOr(member, role);
            if (membership.isReplicated()
                    && !(present.contains(member) && member.node().equals(node))) {
                requireMacro(member, node.name());
            }
        }
        if (exists && !keepsItsLogs) {
            throw refusal("no node of the shard [" + wanted.name() + "] has its logs. Replace one replica at a time,"
                    + " or move the server's data to its new address first");
        }
        for (Member leaving : present) {
            if (leaving.isAdmitted() && !members.containsValue(leaving)) {
                throw leaving.refusal("is running; stop it before it is taken out of its shard");
            }
        }
    }

    /** One of the servers that are there, even if the file calls it by another address, or else a new one. */
    private Member memberFor(Topology.Node node, List<Member> present) {
        Member member = present.stream()
                .filter(known -> known.node().url().equals(node.url()))
                .findFirst()
                .orElseGet(() -> {
                    Member stranger = membership.member(node);
                    strangers.add(stranger);
                    Optional<String> id = reaching(stranger, stranger::databaseId);
                    return present.stream()
                            .filter(known -> known.isAdmitted()
                                    && id.isPresent()
                                    && known.databaseId().equals(id))
                            .findFirst()
                            .orElse(stranger);
                });
        if (members.containsValue(member)) {
            throw member.refusal("is the same server as [" + node.name() + "]");
        }
        members.put(node, member);
        return member;
    }

    private static boolean isMarked(Member member, String role) {
        return !role.isEmpty()
                && reaching(member, member::mark)
                        .filter(mark -> mark.role().equals(role))
                        .isPresent();
    }

    private void requireFreeOr(Member member, String role) {
        if (strangers.contains(member)
                && !isMarked(member, role)
                && !reaching(member, Tables.on(member.connection())::isEmpty)) {
            throw member.refusal("already has tables in the database "
                    + member.connection().database() + "; a new node must have none");
        }
    }

    /** A replica is known to Keeper by this macro, and is removed from there by its node's name. */
    private static void requireMacro(Member member, String name) {
        List<List<Value>> macro = member.connection()
                .serverRows(SelectBuilder.fromSystem("macros")
                        .select(new Sql.Name("substitution"))
                        .where(Fn.equals.of(new Sql.Name("macro"), Sql.of("replica")))
                        .build());
        if (!macro.equals(List.of(List.of(new Value.Text(name))))) {
            throw member.refusal("must have its name as the macro [replica] in its configuration");
        }
    }

    private void change() {
        Admission admission = membership.admission();
        List<Member> before = membership.members();
        var stored = new StoredTopology(identify(), target);
        var shards = new ArrayList<>(membership.shards());
        for (int number = 0; number < target.shards().size(); number++) {
            List<Member> replicas = chosen(target.shards().get(number).replicas());
            String role = stored.shardRole(number);
            replicas.forEach(replica -> mark(replica, role));
            if (number == shards.size()) {
                var added = new Shard(number, replicas);
                admission.promote(added, replicas.getFirst(), replicas.size());
                shards.add(added);
            }
        }
        List<Member> queryNodes = chosen(target.queryNodes());
        queryNodes.forEach(queryNode -> mark(queryNode, stored.queryRole()));
        queryNodes.stream().filter(this::isReachable).forEach(this::requireReachesShards);
        shards.forEach(this::forgetLeavingReplicas);

        stored.save(membership.metadata());
        members.forEach((node, member) -> member.describeAs(node));
        shards.forEach(shard ->
                shard.consistOf(chosen(target.shards().get(shard.number()).replicas())));
        admission.pointQueryNodes(shards, queryNodes, strangers::contains);
        membership.adopt(stored, shards, queryNodes);
        admission.settle(strangers::contains);
        membership.members().stream()
                .filter(member -> !before.contains(member))
                .forEach(member -> Watcher.start(membership, member));
    }

    /** A lone server has had neither tokens nor an id so far. */
    private String identify() {
        if (!membership.tenure().hasBegun()) {
            Member home = membership.home().require();
            membership.tenure().beginAfter("");
            home.take(new Member.Mark(membership.tenure().nextToken(), ""));
            Watcher.start(membership, home);
        }
        if (membership.stored().id().isEmpty()) {
            var named = new StoredTopology(UUID.randomUUID().toString().substring(0, 8), Topology.UNDECLARED);
            named.saveId(membership.metadata());
            membership.adopt(named, membership.shards(), membership.queryNodes());
        }
        return membership.stored().id();
    }

    /** A server that is in use keeps its token, so that the inserts under way are not refused. */
    private void mark(Member member, String role) {
        if (strangers.contains(member)) {
            requireFreeOr(member, role);
            membership.admission().fence(member, role);
        } else if (member.isAdmitted()) {
            Member.Mark mark = member.readMark().orElseThrow();
            membership.tenure().check(mark.token());
            if (!mark.role().equals(role)) {
                member.take(new Member.Mark(mark.token(), role));
            }
        }
    }

    private boolean isReachable(Member member) {
        return member.isAdmitted() || strangers.contains(member);
    }

    /** A native address that led to another server than the HTTP address would make searches miss logs. */
    private void requireReachesShards(Member queryNode) {
        members.forEach((node, member) -> {
            if (!node.tcp().isEmpty() && isReachable(member)) {
                String select = "SELECT max(token) FROM remote"
                        + membership.definitions().remote(List.of(node), Member.OWNER);
                Value seen;
                try {
                    seen = queryNode
                            .connection()
                            .rows(select, Map.of())
                            .getFirst()
                            .getFirst();
                } catch (PlatformException e) {
                    throw queryNode.refusal(
                            "cannot read [" + node.name() + "] at " + node.tcp() + ": " + e.getMessage());
                }
                if (!seen.asText().equals(member.readMark().orElseThrow().token())) {
                    throw member.refusal("is not the server at " + node.tcp());
                }
            }
        });
    }

    private void forgetLeavingReplicas(Shard shard) {
        for (Member replica : shard.replicas()) {
            if (membership.isReplicated() && !members.containsValue(replica)) {
                shard.require()
                        .connection()
                        .execute(
                                "SYSTEM DROP REPLICA %s FROM DATABASE %s",
                                Sql.of(replica.node().name()),
                                new Sql.Name(membership.settings().database()));
            }
        }
    }

    private List<Member> chosen(List<Topology.Node> nodes) {
        return nodes.stream()
                .map(node -> Objects.requireNonNull(members.get(node)))
                .toList();
    }

    private void releaseUnused() {
        strangers.stream()
                .filter(member -> !membership.members().contains(member))
                .forEach(membership::release);
    }

    private static <T> T reaching(Member member, Supplier<T> question) {
        try {
            return question.get();
        } catch (PlatformException e) {
            throw member.refusal("does not answer: " + e.getMessage());
        }
    }

    private static PlatformException refusal(String reason) {
        return new PlatformException(PlatformException.Kind.STORE_REFUSED, reason);
    }
}
