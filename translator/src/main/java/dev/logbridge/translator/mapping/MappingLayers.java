package dev.logbridge.translator.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import java.util.List;
import java.util.Map;

/** Combines the mappings that templates and a request give a new index, before any of them is checked. */
final class MappingLayers {
    private MappingLayers() {}

    static JsonValue withoutType(JsonValue mapping) {
        JsonObject object = mapping.object();
        return mapping.node().size() == 1 ? object.get("_doc").orElse(mapping) : mapping;
    }

    static JsonValue combine(List<JsonValue> layers) {
        ObjectNode combined = Json.MAPPER.createObjectNode();
        layers.forEach(layer -> overlay(combined, withoutType(layer).node().deepCopy()));
        return new JsonValue(combined, "");
    }

    private static void overlay(ObjectNode lower, JsonNode upper) {
        for (Map.Entry<String, JsonNode> entry : upper.properties()) {
            JsonNode below = lower.get(entry.getKey());
            JsonNode above = entry.getValue();
            if (entry.getKey().equals("properties") && below instanceof ObjectNode properties && above.isObject()) {
                above.forEachEntry((name, definition) -> {
                    if (properties.get(name) instanceof ObjectNode object && isObject(object) && isObject(definition)) {
                        overlay(object, definition);
                    } else {
                        properties.set(name, definition);
                    }
                });
            } else if (entry.getKey().equals("dynamic_templates")
                    && below != null
                    && above instanceof ArrayNode templates) {
                lower.set(entry.getKey(), DynamicTemplate.union(templates, below));
            } else if (below instanceof ObjectNode object && above.isObject()) {
                overlay(object, above);
            } else {
                lower.set(entry.getKey(), above);
            }
        }
    }

    private static boolean isObject(JsonNode definition) {
        String type = definition.path("type").asText("object");
        return definition.isObject() && (type.equals("object") || type.equals("nested"));
    }
}
