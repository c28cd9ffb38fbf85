package dev.logbridge.gateway.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.Services;
import dev.logbridge.gateway.dialect.Dialect;
import dev.logbridge.gateway.http.Request;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.http.Rule;
import dev.logbridge.gateway.standby.Forwarder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** What clients ask before they trust a server: its version, its nodes and its licence. A gateway is one node. */
final class NodeRoutes {
    static final String NODE = "logbridge";

    private static final Set<String> SELECTS_THIS_NODE = Set.of("_all", "_local", "_master", "*", NODE);
    private static final Set<String> METRICS = Set.of(
            "http", "settings", "os", "process", "jvm", "thread_pool", "transport", "plugins", "ingest", "indices");

    private final Services services;

    NodeRoutes(Services services) {
        this.services = services;
    }

    void register(Router router) {
        router.on(Rule.KNOWN, "GET,HEAD", "/").handle(request -> respond(banner(request)));
        router.on(Rule.KNOWN, "GET", "/_nodes", "/_nodes/{nodes}", "/_nodes/{nodes}/{metrics}")
                .params("flat_settings", "timeout")
                .handle(this::nodes);
        router.on(Rule.KNOWN, "GET", "/_cluster/state/nodes")
                .params("local")
                .handle(request -> respond(identity().set("nodes", members(request))));
        router.on(Rule.MONITOR, "GET", "/_cat/master")
                .params(CatTable.PARAMS)
                .handle(request -> new CatTable("id", "host,h", "ip", "node,n")
                        .row(NODE, host(request), host(request), NODE)
                        .respond(request));
        router.on(Rule.KNOWN, "GET", "/_cat/nodes")
                .params(CatTable.PARAMS)
                .handle(request -> new CatTable(
                                "ip,i", "node.role,r,role", "master,m", "name,n", "version,v", "http_address,http")
                        .row(host(request), "dim", "*", NODE, services.dialect().number(), address(request))
                        .respond(request));
        router.on(Rule.KNOWN, "GET", "/_license", "/_xpack/license")
                .params("local", "accept_enterprise")
                .handle(_ -> respond(licence()));
        // Clients read a 400 here as "no X-Pack", and then leave its features alone.
        router.on(Rule.KNOWN, "GET", "/_xpack")
                .params("categories", "accept_enterprise")
                .handle(_ -> {
                    throw RequestException.unsupported("X-Pack");
                });
    }

    static Response respond(JsonNode body) {
        return Response.of((json, _) -> Json.MAPPER.writeTree(json, body));
    }

    private ObjectNode banner(Request request) {
        Dialect dialect = services.dialect();
        ObjectNode banner = identity().put("name", NODE);
        ObjectNode version = banner.putObject("version")
                .put("number", dialect.number())
                .put("build_flavor", "default")
                .put("build_type", "tar")
                .put("build_hash", "logbridge")
                .put("build_date", Instant.EPOCH.toString())
                .put("build_snapshot", false)
                .put("lucene_version", dialect.luceneVersion())
                .put("minimum_wire_compatibility_version", dialect.oldestWireVersion())
                .put("minimum_index_compatibility_version", dialect.oldestIndexVersion());
        // opensearch-java requires this key. Other clients take it for the mark of an OpenSearch server.
        if (request.header("user-agent").orElse("").startsWith("opensearch-java")) {
            version.put("distribution", "elasticsearch");
        }
        // Official clients refuse a server with any other tagline.
        return banner.put("tagline", "You Know, for Search");
    }

    private Response nodes(Request request) {
        List<String> selectors = request.pathList("nodes");
        Stream.concat(selectors.stream(), request.pathList("metrics").stream())
                .filter(Set.of("stats", "usage", "hot_threads")::contains)
                .findFirst()
                .ifPresent(api -> {
                    throw RequestException.unsupported("the [_nodes/" + api + "] API");
                });
        boolean selected = METRICS.containsAll(selectors) || selectors.stream().anyMatch(SELECTS_THIS_NODE::contains);
        ObjectNode reply = cluster();
        int count = selected ? 1 : 0;
        reply.putObject("_nodes").put("total", count).put("successful", count).put("failed", 0);
        ObjectNode nodes = reply.putObject("nodes");
        if (selected) {
            nodes.set(NODE, node(request));
        }
        return respond(reply);
    }

    ObjectNode identity() {
        return cluster().put("cluster_uuid", clusterUuid());
    }

    /** The nodes, as the cluster state lists them. */
    ObjectNode members(Request request) {
        return Json.MAPPER
                .createObjectNode()
                .set(NODE, node(request).retain("name", "transport_address", "attributes"));
    }

    private ObjectNode node(Request request) {
        ObjectNode node = Json.MAPPER
                .createObjectNode()
                .put("name", NODE)
                .put("transport_address", address(request))
                .put("host", host(request))
                .put("ip", host(request))
                .put("version", services.dialect().number())
                .put("build_flavor", "default")
                .put("build_type", "tar")
                .put("build_hash", "logbridge");
        node.putArray("roles").add("data").add("ingest").add("master");
        node.putObject("attributes");
        node.putObject("http")
                .put("publish_address", address(request))
                .putArray("bound_address")
                .add(address(request));
        return node;
    }

    /** Clients that sniff connect to this, so by default it is the address by which they came. */
    private String address(Request request) {
        return Optional.ofNullable(services.config().publishAddress())
                .or(() -> request.header(Forwarder.FORWARDED).filter(host -> !host.isEmpty()))
                .or(() -> request.header("host"))
                .map(address -> address.matches(".*:\\d+") ? address : address + ":80")
                .orElseGet(
                        () -> services.config().host() + ":" + services.config().port());
    }

    private String host(Request request) {
        return address(request).replaceFirst(":\\d+$", "").replaceAll("[\\[\\]]", "");
    }

    /** Logstash and Filebeat treat a server as dead unless it reports an active licence. */
    private ObjectNode licence() {
        ObjectNode reply = Json.MAPPER.createObjectNode();
        reply.putObject("license")
                .put("status", "active")
                .put("uid", clusterUuid())
                .put("type", "basic")
                .put("issued_to", services.config().clusterName())
                .put("issuer", "logbridge");
        return reply;
    }

    private ObjectNode cluster() {
        return Json.MAPPER
                .createObjectNode()
                .put("cluster_name", services.config().clusterName());
    }

    /** The same on every gateway of a cluster, and across restarts. */
    private String clusterUuid() {
        return UUID.nameUUIDFromBytes(services.config().clusterName().getBytes(StandardCharsets.UTF_8))
                .toString();
    }
}
