package dev.logbridge.gateway.migration.shadow;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.logbridge.dsl.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * What a request has in common with its repeats: its structure and fields, without its values.
 *
 * @param title a few words for a list
 */
record Shape(String title, String skeleton) {
    private static final Set<String> KEPT = Set.of("field", "fields", "path", "type");

    static Shape of(Probe probe) {
        String path = probe.question().path();
        String api = path.substring(path.lastIndexOf('/') + 1);
        JsonNode body = Rewrites.tree(probe.question());
        var parts = new ArrayList<String>();
        if (api.endsWith("_search") && body.path("size").asInt(10) > 0) {
            parts.add("hits");
        }
        parts.addAll(aggregations(body));
        String where = api + " " + String.join(",", probe.patterns());
        return new Shape(
                where + (parts.isEmpty() ? "" : ": " + String.join(", ", parts)), where + " " + skeleton(body));
    }

    private static List<String> aggregations(JsonNode parent) {
        var described = new ArrayList<String>();
        for (JsonNode aggregation : children(parent)) {
            aggregation.forEachEntry((kind, options) -> {
                if (!List.of("aggs", "aggregations", "meta").contains(kind)) {
                    String field =
                            options.has("field") ? "(" + options.path("field").asText() + ")" : "";
                    described.add(kind
                            + field
                            + (children(aggregation).isEmpty()
                                    ? ""
                                    : " > " + String.join(" + ", aggregations(aggregation))));
                }
            });
        }
        return described;
    }

    private static JsonNode children(JsonNode parent) {
        return parent.has("aggs") ? parent.path("aggs") : parent.path("aggregations");
    }

    private static JsonNode skeleton(JsonNode node) {
        if (node.isArray()) {
            return Json.MAPPER
                    .createArrayNode()
                    .addAll(node.valueStream().map(Shape::skeleton).distinct().toList());
        }
        if (!node.isObject()) {
            return TextNode.valueOf("?");
        }
        ObjectNode object = Json.MAPPER.createObjectNode();
        node.forEachEntry(
                (key, value) -> object.set(key, KEPT.contains(key) && value.isTextual() ? value : skeleton(value)));
        return object;
    }
}
