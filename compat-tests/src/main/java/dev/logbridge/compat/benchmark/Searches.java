package dev.logbridge.compat.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.compare.Question;
import java.util.Collection;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/** Turns parts of a workload into requests. The same title and turn give every system the same request. */
record Searches(Corpus corpus, String index) {
    static final long WINDOW = 5 * Corpus.DAY;

    static ObjectNode panel(JsonNode panel) {
        return panel.<ObjectNode>deepCopy().put("size", 0).put("track_total_hits", true);
    }

    static ObjectNode aggregation(JsonNode aggregation) {
        ObjectNode body = Json.MAPPER.createObjectNode().put("size", 0);
        body.putObject("aggs").set("a", aggregation);
        return body;
    }

    static ObjectNode counted(JsonNode query) {
        return newest(query, 20).put("track_total_hits", true);
    }

    static ObjectNode lookup(JsonNode query) {
        return newest(query, 500).put("track_total_hits", false);
    }

    static ObjectNode discover(JsonNode query) {
        ObjectNode body = newest(query, 500).put("track_total_hits", true);
        body.withObject("/aggs/a/date_histogram")
                .put("field", "@timestamp")
                .put("fixed_interval", "3h")
                .put("time_zone", "Europe/Berlin")
                .put("min_doc_count", 1);
        return body;
    }

    private static ObjectNode newest(JsonNode query, int size) {
        ObjectNode body = Json.MAPPER.createObjectNode().put("size", size).set("query", query);
        body.putArray("sort").addObject().put("@timestamp", "desc");
        return body;
    }

    /** A five-day window that starts at a new millisecond, and new filter values. */
    Question search(String title, ObjectNode body, int turn) {
        SplittableRandom random = corpus.randomFor(title, turn);
        long end = newWindowEnd(random);
        return Question.post("/" + index + "/_search", fill(body, end, corpus.filterValues(random)));
    }

    Question dashboard(Collection<JsonNode> panels, int turn) {
        return dashboardUntil(panels, newWindowEnd(corpus.randomFor("dashboard", turn)));
    }

    Question dashboardUntil(Collection<JsonNode> panels, long end) {
        String lines = panels.stream()
                .map(panel -> "{}\n" + fill(panel(panel), end, Map.of()) + "\n")
                .collect(Collectors.joining());
        return Question.post("/" + index + "/_msearch", lines);
    }

    private static long newWindowEnd(SplittableRandom random) {
        return Corpus.START + WINDOW + random.nextLong(Corpus.SPAN - WINDOW);
    }

    private static String fill(ObjectNode template, long end, Map<String, String> values) {
        ObjectNode body = template.deepCopy();
        JsonNode query = body.remove("query");
        ArrayNode filters = body.withArray("/query/bool/filter");
        filters.addObject()
                .withObject("/range/@timestamp")
                .put("gte", end - WINDOW)
                .put("lte", end)
                .put("format", "epoch_millis");
        if (query != null) {
            filters.add(query);
        }
        String text = body.toString()
                .replace("\"$from\"", String.valueOf(end - WINDOW))
                .replace("\"$to\"", String.valueOf(end));
        for (Map.Entry<String, String> value : values.entrySet()) {
            text = text.replace("$" + value.getKey(), value.getValue());
        }
        return text;
    }
}
