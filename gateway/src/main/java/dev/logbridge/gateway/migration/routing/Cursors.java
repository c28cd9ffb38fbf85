package dev.logbridge.gateway.migration.routing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.http.RawRequest;
import dev.logbridge.gateway.http.RawResponse;
import dev.logbridge.gateway.migration.shadow.Shadow;
import dev.logbridge.gateway.upstream.Message;
import dev.logbridge.gateway.upstream.UpstreamCaller;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.List;
import java.util.regex.Pattern;

/** Sends scrolls, points in time, asynchronous searches and tasks back to the side that made them, whatever the flags are now. */
record Cursors(Sides sides, Shadow shadow) {
    /** Elasticsearch's ids hold a node's id and more, and are longer than this. */
    private static final Pattern OURS = Pattern.compile("[A-Za-z0-9_-]{32}(\\.\\d+)?|logbridge:\\d+");

    static boolean isOurs(String id) {
        return OURS.matcher(id).matches();
    }

    RawResponse follow(Call call, String id) {
        return isOurs(id) ? sides.local(call.raw(), UpstreamCaller.Use.READ) : sides.pass(call.raw());
    }

    RawResponse asyncSearch(Call call) {
        String id = call.after(0).equals("status") ? call.after(1) : call.after(0);
        RawResponse reply = follow(call, id);
        return call.method().equals("GET") && call.after(1).isEmpty() ? shadow.watchPoll(id, reply) : reply;
    }

    RawResponse scroll(Call call) {
        JsonNode given = call.json().path("scroll_id");
        String list =
                !given.isMissingNode() ? Call.joined(given) : call.params().getOrDefault("scroll_id", call.after(1));
        List<String> ids = List.of(list.split(",", -1));
        List<String> here =
                ids.stream().filter(id -> isOurs(id) || id.equals("_all")).toList();
        List<String> there = ids.stream().filter(id -> !isOurs(id)).toList();
        if (!call.method().equals("DELETE") || here.isEmpty() || there.isEmpty()) {
            return follow(call, ids.getFirst());
        }
        Message upstream = sides.upstream(clearing(call, there));
        if (!upstream.succeeded() && upstream.status() != 404) {
            return upstream.raw();
        }
        JsonNode local =
                sides.localWhole(clearing(call, here), UpstreamCaller.Use.READ).json();
        long freed = upstream.json().path("num_freed").asLong()
                + local.path("num_freed").asLong();
        ObjectNode joined =
                Json.MAPPER.createObjectNode().put("succeeded", true).put("num_freed", freed);
        return Sides.present(
                call,
                new Message(freed > 0 ? 200 : upstream.status(), upstream.headers(), Sides.bytes(joined)),
                Sides.MIXED);
    }

    private static RawRequest clearing(Call call, List<String> ids) {
        ObjectNode body = Json.MAPPER.createObjectNode();
        ids.forEach(body.putArray("scroll_id")::add);
        HttpHeaders headers = call.plain(new byte[0])
                .headers()
                .set("Content-Type", "application/json")
                .set("Accept", "application/json");
        return new RawRequest("DELETE", "/_search/scroll", headers, Sides.bytes(body));
    }
}
