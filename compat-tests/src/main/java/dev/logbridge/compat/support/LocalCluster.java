package dev.logbridge.compat.support;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Two data nodes and a query node on loopback, and the gateways in front of them. */
public final class LocalCluster implements AutoCloseable {
    private final Path folder;
    private final String password = "p'%" + UUID.randomUUID();
    private final List<Server> gateways = new ArrayList<>();
    private final List<EngineNode> nodes = new ArrayList<>();
    private final EngineNode first;
    private final EngineNode second;
    private final EngineNode queryNode;

    /** The nodes know nothing of each other until a state is applied. */
    public LocalCluster(Path folder) throws IOException {
        this.folder = folder;
        first = startNode("data-1");
        second = startNode("data-2");
        queryNode = startNode("query-1");
        nodes.forEach(EngineNode::awaitReady);
    }

    public EngineNode first() {
        return first;
    }

    public EngineNode second() {
        return second;
    }

    public EngineNode queryNode() {
        return queryNode;
    }

    public String password() {
        return password;
    }

    /** A further server, which no state names yet. */
    public EngineNode startNode(String name) throws IOException {
        var node = new EngineNode(folder.resolve(name), password, "");
        nodes.add(node);
        return node;
    }

    /**
     * @param shared whether other gateways may stand by
     * @param settings further lines of its configuration
     */
    public Server startGateway(List<String> jvmOptions, boolean shared, String settings)
            throws IOException, InterruptedException {
        int port = Server.freePort();
        String config = """
                clickhouse: {url: "%s", user: %s, password: "%s"}
                %s
                %s
                """.formatted(
                        first.url(),
                        EngineNode.USER,
                        password,
                        shared ? "cluster.address: http://127.0.0.1:" + port : "",
                        settings);
        Server gateway = Launch.logbridge(folder.resolve("gateway-" + (gateways.size() + 1)), jvmOptions, config, port);
        gateways.add(gateway);
        return gateway;
    }

    /** A state with the query node and the first shard, or both. */
    public ObjectNode state(int shards) {
        ObjectNode state = Json.MAPPER.createObjectNode();
        ObjectNode declared = state.putObject("nodes");
        for (int shard = 1; shard <= shards; shard++) {
            EngineNode node = shard == 1 ? first : second;
            declared.putObject("data-" + shard)
                    .put("role", "data")
                    .put("shard", "s" + shard)
                    .put("url", node.url().toString())
                    .put("tcp", node.tcp());
        }
        declared.putObject("query-1")
                .put("role", "query")
                .put("url", queryNode.url().toString());
        return state;
    }

    public static void apply(Backend gateway, JsonNode state) {
        gateway.require("PUT", "/_logbridge/state?confirm=true", state.toString());
        Await.until("the declared state", () -> {
            JsonNode status = gateway.require("GET", "/_logbridge/state", "").body();
            if (!status.path("failures").isEmpty()) {
                throw new IllegalStateException(status.toString());
            }
            return status.path("pending").isEmpty();
        });
    }

    @Override
    public void close() {
        gateways.forEach(Server::kill);
        nodes.forEach(EngineNode::close);
    }
}
