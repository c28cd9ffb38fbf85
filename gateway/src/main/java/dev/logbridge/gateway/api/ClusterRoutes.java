package dev.logbridge.gateway.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.Services;
import dev.logbridge.gateway.http.Request;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.http.Rule;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexOptions;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Cluster health and settings. An index counts as one shard, which is active while ClickHouse answers. */
final class ClusterRoutes {
    private static final List<String> SCOPES = List.of("persistent", "transient");

    private final Services services;

    ClusterRoutes(Services services) {
        this.services = services;
    }

    void register(Router router) {
        // Shards never start or move, so there is nothing to wait for: a wait succeeds or times out at once.
        router.on(Rule.DESCRIBE, "GET", "/_cluster/health", "/_cluster/health/{index}")
                .params("local", "timeout", "level", "expand_wildcards", "wait_for_status", "wait_for_events")
                .params("wait_for_active_shards", "wait_for_no_relocating_shards", "wait_for_no_initializing_shards")
                .params("wait_for_nodes")
                .handle(this::health);
        router.on(Rule.DESCRIBE, "GET", "/_cat/health")
                .params(CatTable.PARAMS)
                .params("ts")
                .handle(this::catHealth);
        router.on(Rule.KNOWN, "GET", "/_cluster/settings")
                .params("flat_settings", "include_defaults", "timeout")
                .handle(this::settings);
        router.on(Rule.MANAGE, "PUT", "/_cluster/settings")
                .params("flat_settings", "timeout")
                .handle(ClusterRoutes::changeSettings);
    }

    private Response health(Request request) {
        List<String> names = request.pathList("index");
        List<Index> indices = names.isEmpty()
                ? services.catalog().indices()
                : services.catalog().indices(String.join(",", names), IndexOptions.LENIENT.with(request.params()::get));
        boolean missing = names.stream()
                .anyMatch(name ->
                        !name.matches("_all|.*\\*.*|-.*") && !services.catalog().exists(name));
        String status = missing ? "red" : status(indices);
        boolean timedOut = missing
                || (status.equals("red")
                        && !request.param("wait_for_status", "red").equals("red"))
                || !request.param("wait_for_nodes", "1").matches("1|>=?0|>=1|<=1|<=?([2-9]|\\d\\d+)|(ge|le)\\(1\\)");
        ObjectNode reply = shards(status, indices.size())
                .put("cluster_name", services.config().clusterName())
                .put("timed_out", timedOut)
                .put("number_of_nodes", 1)
                .put("number_of_data_nodes", 1)
                .put("delayed_unassigned_shards", 0)
                .put("number_of_pending_tasks", 0)
                .put("number_of_in_flight_fetch", 0)
                .put("task_max_waiting_in_queue_millis", 0)
                .put("active_shards_percent_as_number", status.equals("green") ? 100.0 : 0.0);
        switch (request.param("level", "cluster")) {
            case "cluster" -> {}
            case "indices" -> {
                ObjectNode each = reply.putObject("indices");
                indices.forEach(index -> each.set(
                        index.name(),
                        shards(status, 1).put("number_of_shards", 1).put("number_of_replicas", 0)));
            }
            case String level -> throw RequestException.unsupported("cluster health at the level [" + level + "]");
        }
        return Response.json(timedOut ? 408 : 200, (json, _) -> Json.MAPPER.writeTree(json, reply));
    }

    private ObjectNode shards(String status, int count) {
        int active = status.equals("green") ? count : 0;
        ObjectNode shards = Json.MAPPER
                .createObjectNode()
                .put("status", status)
                .put("active_primary_shards", active)
                .put("active_shards", active)
                .put("relocating_shards", 0)
                .put("initializing_shards", 0)
                .put("unassigned_shards", count - active);
        return services.dialect().countsUnassignedPrimaries()
                ? shards.put("unassigned_primary_shards", count - active)
                : shards;
    }

    /** One index's statistics are enough to learn whether the store answers. */
    private String status(List<Index> indices) {
        try {
            services.platform()
                    .stats(indices.stream().limit(1).map(Index::namespace).toList());
            return "green";
        } catch (PlatformException e) {
            return "red";
        }
    }

    private Response catHealth(Request request) {
        List<Index> indices = services.catalog().indices();
        String status = status(indices);
        int active = status.equals("green") ? indices.size() : 0;
        Instant now = services.clock().instant().truncatedTo(ChronoUnit.SECONDS);
        return new CatTable(
                        "epoch,t",
                        "timestamp,ts",
                        "cluster,cl",
                        "status,st",
                        "node.total,nt",
                        "node.data,nd",
                        "shards,sh",
                        "pri,p",
                        "relo,r",
                        "init,i",
                        "unassign,u")
                .row(
                        now.getEpochSecond(),
                        "%tT".formatted(now.atOffset(ZoneOffset.UTC)),
                        services.config().clusterName(),
                        status,
                        1,
                        1,
                        active,
                        active,
                        0,
                        0,
                        indices.size() - active)
                .respond(request);
    }

    private Response settings(Request request) {
        ObjectNode reply = noSettings();
        if (request.bool("include_defaults", false)) {
            ObjectNode defaults = reply.putObject("defaults");
            String limit = String.valueOf(services.config().maxBuckets());
            if (request.bool("flat_settings", false)) {
                defaults.put("search.max_buckets", limit);
            } else {
                defaults.putObject("search").put("max_buckets", limit);
            }
        }
        return NodeRoutes.respond(reply);
    }

    /** No setting is ever set, so resetting one is the only change that can be honoured. */
    private static Response changeSettings(Request request) {
        JsonNode body = request.requiredJson().node();
        if (SCOPES.stream().allMatch(scope -> body.path(scope).isEmpty())) {
            throw RequestException.validation("no settings to update");
        }
        SCOPES.forEach(scope -> body.path(scope).forEachEntry(ClusterRoutes::requireReset));
        return NodeRoutes.respond(noSettings().put("acknowledged", true));
    }

    private static void requireReset(String name, JsonNode value) {
        if (value.isObject()) {
            value.forEachEntry((key, inner) -> requireReset(name + "." + key, inner));
        } else if (!value.isNull()) {
            throw RequestException.unsupported("changing the cluster setting [" + name + "] while it runs");
        }
    }

    private static ObjectNode noSettings() {
        ObjectNode reply = Json.MAPPER.createObjectNode();
        SCOPES.forEach(reply::putObject);
        return reply;
    }
}
