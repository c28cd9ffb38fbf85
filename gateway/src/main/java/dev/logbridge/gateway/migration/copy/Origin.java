package dev.logbridge.gateway.migration.copy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.dialect.Dialect;
import dev.logbridge.gateway.upstream.Endpoint;
import dev.logbridge.gateway.upstream.Message;
import dev.logbridge.translator.index.DataStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;

/** The Elasticsearch that is copied from. */
public final class Origin {
    private static final int NAMES_PER_REQUEST = 12;

    private final Endpoint server;
    private final Dialect dialect;
    private final ReentrantLock loading = new ReentrantLock();
    private String state = "";
    private Topology topology = Topology.EMPTY;

    public Origin(Endpoint server, Dialect dialect) {
        this.server = server;
        this.dialect = dialect;
    }

    public Endpoint server() {
        return server;
    }

    public Dialect dialect() {
        return dialect;
    }

    /** As it is now. While nothing changes this is one small request, and gives the same object. */
    public Topology topology() {
        loading.lock();
        try {
            String now = server.require("GET", "/_cluster/state/version", "")
                    .path("state_uuid")
                    .asText();
            if (now.isEmpty() || !now.equals(state)) {
                JsonNode reply = server.require("GET", Topology.REQUEST, "");
                if (!reply.has("state_uuid")) {
                    throw new RequestException(502, "upstream_failed_exception", "the server gave no cluster state");
                }
                topology = Topology.parse(reply.path("metadata"));
                state = reply.path("state_uuid").asText();
            }
            return topology;
        } finally {
            loading.unlock();
        }
    }

    public List<Definition> definitions(List<Topology.Remote> indices, Topology known) {
        var definitions = new ArrayList<Definition>();
        for (List<Topology.Remote> some : indices.stream()
                .gather(Gatherers.windowFixed(NAMES_PER_REQUEST))
                .toList()) {
            String names = some.stream().map(Topology.Remote::name).collect(Collectors.joining(","));
            String uri = Endpoint.segment(names) + "?flat_settings=true&ignore_unavailable=true";
            Message described = server.get(uri + (dialect.hasTypes() ? "&include_type_name=true" : ""));
            // OpenSearch passes for version 7, and has dropped types.
            boolean typed = dialect.hasTypes() && described.status() != 400;
            JsonNode reply = (described.status() == 400 ? server.get(uri) : described)
                    .orThrow()
                    .json();
            for (Topology.Remote index : some) {
                if (reply.get(index.name()) instanceof ObjectNode body
                        && body.path("settings").path("index.uuid").asText().equals(index.uuid())) {
                    DataStream stream =
                            index.stream() == null ? null : known.streams().get(index.stream());
                    definitions.add(new Definition(index, typed ? takeType(body) : "_doc", body, stream));
                }
            }
        }
        return definitions;
    }

    private static String takeType(ObjectNode body) {
        for (Map.Entry<String, JsonNode> type : body.path("mappings").properties()) {
            if (!type.getKey().equals("_default_")) {
                body.set("mappings", type.getValue());
                return type.getKey();
            }
        }
        body.putObject("mappings");
        return "_doc";
    }

    /** How many writes each index has taken. While that stays the same, so do its logs. */
    public Map<String, Long> operations(String expression) {
        var operations = new HashMap<String, Long>();
        String options = "/_stats/docs?level=shards&filter_path=_shards.failed,indices.*.shards.*.seq_no.max_seq_no";
        server.require("GET", Endpoint.segment(expression) + options, "")
                .path("indices")
                .forEachEntry((name, index) -> operations.put(
                        name,
                        index.path("shards")
                                .valueStream()
                                .mapToLong(copies -> copies.findValues("max_seq_no").stream()
                                                .mapToLong(JsonNode::asLong)
                                                .max()
                                                .orElse(-1)
                                        + 1)
                                .sum()));
        return operations;
    }

    public long operationsOf(String index) {
        Long operations = operations(index).get(index);
        if (operations == null) {
            throw new RequestException(
                    503, "no_shard_available_action_exception", "[" + index + "] has no shard that answers");
        }
        return operations;
    }
}
