package dev.logbridge.platform.cluster;

import java.net.URI;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The servers of a cluster.
 *
 * @param shards in the order in which they joined; the first also holds the catalog
 */
public record Topology(List<Shard> shards, List<Node> queryNodes) {
    public static final Topology UNDECLARED = new Topology(List.of(), List.of());

    public Topology {
        shards = List.copyOf(shards);
        queryNodes = List.copyOf(queryNodes);
    }

    public record Shard(String name, List<Node> replicas) {
        public Shard {
            replicas = List.copyOf(replicas);
        }
    }

    /**
     * @param url where gateways reach its HTTP interface
     * @param tcp the {@code host:port} where query nodes reach its native interface, or empty for a query node
     * @param secure whether that port speaks TLS
     */
    public record Node(String name, URI url, String tcp, boolean secure) {
        /** ClickHouse reads commas, bars and braces in an address as a list of servers. */
        private static final Pattern ADDRESS = Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:.]+]):\\d{1,5}");

        public Node {
            if (!tcp.isEmpty() && !ADDRESS.matcher(tcp).matches()) {
                throw new IllegalArgumentException("expected host:port, such as data-1:9000, but found [" + tcp + "]");
            }
        }
    }

    public List<Node> nodes() {
        return Stream.concat(shards.stream().flatMap(shard -> shard.replicas().stream()), queryNodes.stream())
                .toList();
    }
}
