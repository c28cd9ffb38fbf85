package dev.logbridge.gateway.migration.copy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.upstream.Endpoint;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads one index on one server, whole or not at all. */
public record IndexReader(Endpoint server, String index) {
    private static final String KEEP_ALIVE = "10m";
    private static final List<String> USUAL_TIME_FIELDS = List.of("@timestamp", "timestamp");

    public void refresh() {
        checked(server.require("POST", path("/_refresh"), ""));
    }

    public long count(String query) {
        return checked(server.require("POST", path("/_count"), "{\"query\":" + query + "}"))
                .path("count")
                .asLong();
    }

    /** The state of each id now, in order. */
    public List<LogCopy> get(List<LogCopy.Key> keys) {
        ObjectNode request = Json.MAPPER.createObjectNode();
        ArrayNode docs = request.putArray("docs");
        for (LogCopy.Key key : keys) {
            ObjectNode doc = docs.addObject().put("_id", key.id());
            if (!key.routing().isEmpty()) {
                doc.put("routing", key.routing());
            }
        }
        List<LogCopy> logs = post(path("/_mget"), request.toString()).logs();
        if (logs.size() != keys.size()) {
            throw partial();
        }
        return logs;
    }

    public void scan(String query, int pageSize, Consumer<List<LogCopy>> pages) {
        Page page = post(
                path("/_search?rest_total_hits_as_int=true&scroll=" + KEEP_ALIVE),
                "{\"size\":%d,\"sort\":[\"_doc\"],\"version\":true,\"query\":%s}".formatted(pageSize, query));
        try {
            long left = page.head().path("total").asLong();
            while (left > 0) {
                if (page.logs().isEmpty()) {
                    throw partial();
                }
                left -= page.logs().size();
                pages.accept(page.logs());
                if (left > 0) {
                    page = post(
                            "/_search/scroll",
                            cursor(page).put("scroll", KEEP_ALIVE).toString());
                }
            }
        } finally {
            release(page);
        }
    }

    private void release(Page page) {
        try {
            server.require("DELETE", "/_search/scroll", cursor(page).toString());
        } catch (RequestException _) {
            // It expires by itself.
        }
    }

    private static ObjectNode cursor(Page page) {
        return Json.MAPPER
                .createObjectNode()
                .put("scroll_id", page.head().path("_scroll_id").asText());
    }

    /** The date field that most likely holds the time of a log. */
    public Optional<String> timeField() {
        var dates = new ArrayList<String>();
        server.require("GET", path("/_field_caps?fields=*"), "").path("fields").forEachEntry((name, types) -> {
            JsonNode date = types.has("date") ? types.path("date") : types.path("date_nanos");
            if (date.path("searchable").asBoolean() && date.path("aggregatable").asBoolean()) {
                dates.add(name);
            }
        });
        return Stream.concat(
                        USUAL_TIME_FIELDS.stream().filter(dates::contains),
                        dates.stream().sorted())
                .findFirst();
    }

    Slice allTime() {
        String field = timeField().orElse(null);
        if (field == null) {
            return Slice.EVERYTHING;
        }
        String request =
                "{\"size\":0,\"aggs\":{\"min\":{\"min\":{\"field\":%1$s}},\"max\":{\"max\":{\"field\":%1$s}}}}";
        JsonNode ends = checked(server.require("POST", path("/_search"), request.formatted(TextNode.valueOf(field))));
        // Some versions cannot read a negative number of milliseconds, and the first slice has no lower end anyway.
        long first = Math.max(0, ends.at("/aggregations/min/value").asLong());
        return new Slice(
                field, first, Math.max(first, ends.at("/aggregations/max/value").asLong()) + 1, true, true);
    }

    private Page post(String uri, String body) {
        Page page = Page.parse(server.send("POST", uri, body.getBytes(StandardCharsets.UTF_8))
                .orThrow()
                .body());
        checked(page.head());
        return page;
    }

    private JsonNode checked(JsonNode reply) {
        if (reply.at("/_shards/failed").asInt() > 0 || reply.path("timed_out").asBoolean()) {
            throw partial();
        }
        return reply;
    }

    private RequestException partial() {
        return new RequestException(503, "exception", "only a part of [" + index + "] answered");
    }

    private String path(String api) {
        return Endpoint.segment(index) + api;
    }
}
