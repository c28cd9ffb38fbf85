package dev.logbridge.gateway.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.Services;
import dev.logbridge.gateway.http.Request;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.http.Rule;
import dev.logbridge.platform.NamespaceStats;
import dev.logbridge.translator.admin.IndexStatistics;
import dev.logbridge.translator.admin.Indices;
import dev.logbridge.translator.admin.TreeReply;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexOptions;
import java.util.List;
import java.util.stream.Collectors;

/** The whole cluster at a glance, as upkeep tools such as Curator read it. */
final class OverviewRoutes {
    private static final List<String> STATE = List.of("master_node", "nodes", "metadata");
    private static final IndexOptions EVERY_INDEX = new IndexOptions(true, true, true, true, true, false, false);

    private final Services services;
    private final NodeRoutes node;

    OverviewRoutes(Services services) {
        this.services = services;
        node = new NodeRoutes(services);
    }

    void register(Router router) {
        router.on(
                        Rule.MONITOR,
                        "GET",
                        "/_cluster/state",
                        "/_cluster/state/{metrics}",
                        "/_cluster/state/{metrics}/{index}")
                .params("local", "flat_settings", "ignore_unavailable", "allow_no_indices", "expand_wildcards")
                .handle(this::state);
        router.on(Rule.MONITOR, "GET", "/_cluster/stats").params("timeout").handle(this::statistics);
        router.on(Rule.MONITOR, "GET", "/_cluster/pending_tasks")
                .params("local")
                .handle(_ -> {
                    ObjectNode reply = TreeReply.object();
                    reply.putArray("tasks");
                    return NodeRoutes.respond(reply);
                });
        router.on(Rule.MONITOR, "GET", "/_remote/info").handle(_ -> NodeRoutes.respond(TreeReply.object()));
        router.on(Rule.MONITOR, "GET", "/_cat/plugins")
                .params(CatTable.PARAMS)
                .handle(request -> new CatTable("name,n", "component,c", "version,v").respond(request));
        router.on(Rule.MONITOR, "GET", "/_cat/pending_tasks")
                .params(CatTable.PARAMS)
                .handle(request ->
                        new CatTable("insertOrder,o", "timeInQueue,t", "priority,p", "source,s").respond(request));
        router.on(Rule.MONITOR, "GET", "/_cat")
                .handle(_ -> Response.text(router.routes().stream()
                        .map(route -> "/" + String.join("/", route.template()) + "\n")
                        .filter(path -> path.startsWith("/_cat/"))
                        .distinct()
                        .sorted()
                        .collect(Collectors.joining("", "=^.^=\n", ""))));
    }

    private Response state(Request request) {
        List<String> asked = request.pathList("metrics");
        ObjectNode reply = node.identity();
        for (String metric : asked.isEmpty() || asked.contains("_all") ? STATE : asked) {
            switch (metric) {
                case "master_node" -> reply.put("master_node", NodeRoutes.NODE);
                case "nodes" -> reply.set("nodes", node.members(request));
                case "metadata" ->
                    reply.putObject("metadata")
                            .set("indices", Indices.metadata(indices(request), request.bool("flat_settings", false)));
                default -> throw RequestException.unsupported("[" + metric + "] in the cluster state");
            }
        }
        return NodeRoutes.respond(reply);
    }

    private List<Index> indices(Request request) {
        return services.catalog().indices(IndexRoutes.expression(request), EVERY_INDEX.with(request.params()::get));
    }

    private Response statistics(Request request) {
        List<Index> indices = indices(request);
        NamespaceStats total = new IndexStatistics(services.platform(), indices).total();
        ObjectNode reply =
                node.identity().put("timestamp", services.clock().millis()).put("status", "green");
        ObjectNode section = reply.putObject("indices").put("count", indices.size());
        section.putObject("shards").put("total", indices.size()).put("primaries", indices.size());
        IndexStatistics.write(section, total, IndexStatistics.METRICS, request.bool("human", false));
        ObjectNode nodes = reply.putObject("nodes");
        nodes.putObject("count").put("total", 1);
        nodes.putArray("versions").add(services.dialect().number());
        return NodeRoutes.respond(reply);
    }
}
