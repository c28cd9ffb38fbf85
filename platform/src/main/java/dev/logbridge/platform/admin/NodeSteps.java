package dev.logbridge.platform.admin;

import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.cluster.Cluster;
import dev.logbridge.platform.cluster.Topology;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** Adding shards, and adding, replacing and removing nodes. One change of topology takes all of these steps. */
record NodeSteps(Cluster cluster) {
    void check(Topology wanted) {
        if (wanted.shards().isEmpty()) {
            return;
        }
        List<String> names = shardNames(wanted);
        for (String shard : shardNames(cluster.topology())) {
            if (!names.contains(shard)) {
                throw new DeclarationException(
                        "the shard [" + shard + "] holds logs, so it can be neither removed nor renamed");
            }
        }
        try {
            if (!work(wanted).isEmpty()) {
                cluster.check(inOrderOfJoining(wanted));
            }
        } catch (PlatformException e) {
            throw new DeclarationException(String.valueOf(e.getMessage()));
        }
    }

    List<Work> work(Topology wanted) {
        if (wanted.shards().isEmpty()) {
            return List.of();
        }
        Topology present = cluster.topology();
        Topology target = inOrderOfJoining(wanted);
        var descriptions = new ArrayList<String>();
        for (int number = 0; number < target.shards().size(); number++) {
            Topology.Shard shard = target.shards().get(number);
            String nodes = shard.replicas().stream().map(Topology.Node::name).collect(Collectors.joining(", "));
            if (number < present.shards().size()) {
                String role = "node [%s] of shard [" + shard.name() + "]";
                compare(present.shards().get(number).replicas(), shard.replicas(), role, descriptions);
            } else if (number == 0) {
                descriptions.add("take the present logs as shard [" + shard.name() + "], on " + nodes);
            } else {
                descriptions.add("add shard [" + shard.name() + "], on " + nodes);
            }
        }
        compare(present.queryNodes(), target.queryNodes(), "query node [%s]", descriptions);
        return descriptions.stream()
                .map(description -> Work.of(description, () -> cluster.change(target)))
                .toList();
    }

    private static void compare(
            List<Topology.Node> present, List<Topology.Node> wanted, String role, List<String> out) {
        for (Topology.Node node : wanted) {
            if (!present.contains(node)) {
                out.add((isNamed(present, node) ? "move %s to %s" : "add %s at %s")
                        .formatted(
                                role.formatted(node.name()),
                                node.tcp().isEmpty() ? node.url() : node.url() + " and " + node.tcp()));
            }
        }
        present.stream()
                .filter(node -> !isNamed(wanted, node))
                .forEach(node -> out.add("remove " + role.formatted(node.name())));
    }

    private static boolean isNamed(List<Topology.Node> nodes, Topology.Node like) {
        return nodes.stream().anyMatch(node -> node.name().equals(like.name()));
    }

    /** A shard keeps its number, wherever the file lists it. */
    private Topology inOrderOfJoining(Topology wanted) {
        List<String> joined = shardNames(cluster.topology());
        Comparator<Topology.Shard> order = Comparator.comparingInt(
                shard -> joined.contains(shard.name()) ? joined.indexOf(shard.name()) : joined.size());
        return new Topology(wanted.shards().stream().sorted(order).toList(), wanted.queryNodes());
    }

    private static List<String> shardNames(Topology topology) {
        return topology.shards().stream().map(Topology.Shard::name).toList();
    }
}
