package dev.logbridge.translator.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;

/** Mappings as the catalog keeps them: flat, with what {@code _mapping} does not show. */
public final class StoredMappings {
    private StoredMappings() {}

    public static String write(Mapping mapping) {
        ObjectNode stored = Json.MAPPER.createObjectNode();
        stored.set("root", mapping.root());
        stored.set("properties", toJson(mapping.table().properties()));
        return stored.toString();
    }

    public static String writeAdditions(List<Property> additions) {
        return toJson(additions.stream()).toString();
    }

    public static Mapping read(String stored, IndexSettings settings) {
        JsonNode json = parse(stored);
        Mapping empty = Mapping.empty(settings);
        PropertyTable table = PropertyTable.of(fromJson(json.path("properties"), empty.analyzers()));
        return new Mapping((ObjectNode) json.path("root"), table, empty.settings(), empty.analyzers());
    }

    public static Mapping readAdditions(Mapping mapping, String stored) {
        return mapping.plus(fromJson(parse(stored), mapping.analyzers()));
    }

    private static JsonNode parse(String stored) {
        return Json.parse(stored.getBytes(StandardCharsets.UTF_8)).node();
    }

    private static ArrayNode toJson(Stream<Property> properties) {
        ArrayNode list = Json.MAPPER.createArrayNode();
        properties.forEach(property -> list.addArray()
                .add(property.path())
                .add(property.definition())
                .add(property.placement().nestedPath())
                .add(property.placement().inferred())
                .add(property.placement().stray()));
        return list;
    }

    private static List<Property> fromJson(JsonNode list, Analyzers analyzers) {
        return list.valueStream()
                .map(entry -> PropertyParser.build(
                        entry.path(0).asText(),
                        (ObjectNode) entry.path(1),
                        new Placement(
                                entry.path(2).textValue(),
                                entry.path(3).asBoolean(),
                                entry.path(4).asBoolean()),
                        analyzers))
                .toList();
    }
}
