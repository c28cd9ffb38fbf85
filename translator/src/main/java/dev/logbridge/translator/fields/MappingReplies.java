package dev.logbridge.translator.fields;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.mapping.Mapping;
import dev.logbridge.translator.mapping.Wildcards;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The replies of {@code GET _mapping} and {@code GET _mapping/field}. */
public final class MappingReplies {
    private interface MappingWriter {
        void write(JsonGenerator json, Mapping mapping) throws IOException;
    }

    private MappingReplies() {}

    public static Reply whole(List<Index> indices) {
        return perIndex(indices, (json, mapping) -> mapping.writeTo(json));
    }

    public static Reply fields(List<Index> indices, List<String> patterns) {
        return perIndex(indices, (json, mapping) -> {
            json.writeStartObject();
            for (ListedMetaField field : ListedMetaField.matching(patterns)) {
                writeField(json, field.name(), Json.MAPPER.createObjectNode());
            }
            writeFields(json, mapping.toJson(), "", patterns);
            json.writeEndObject();
        });
    }

    private static void writeFields(JsonGenerator json, JsonNode parent, String prefix, List<String> patterns)
            throws IOException {
        for (Map.Entry<String, JsonNode> child :
                parent.path(parent.has("fields") ? "fields" : "properties").properties()) {
            String path = prefix + child.getKey();
            JsonNode definition = child.getValue();
            boolean isObject =
                    Set.of("object", "nested").contains(definition.path("type").asText("object"));
            if (!isObject && patterns.stream().anyMatch(pattern -> Wildcards.matches(pattern, path))) {
                writeField(json, path, Json.MAPPER.createObjectNode().set(child.getKey(), definition));
            }
            writeFields(json, definition, path + ".", patterns);
        }
    }

    private static void writeField(JsonGenerator json, String path, JsonNode mapping) throws IOException {
        json.writeObjectFieldStart(path);
        json.writeStringField("full_name", path);
        json.writeFieldName("mapping");
        Json.MAPPER.writeTree(json, mapping);
        json.writeEndObject();
    }

    private static Reply perIndex(List<Index> indices, MappingWriter writer) {
        return (json, _) -> {
            json.writeStartObject();
            for (Index index : indices) {
                json.writeObjectFieldStart(index.name());
                json.writeFieldName("mappings");
                writer.write(json, index.mapping());
                json.writeEndObject();
            }
            json.writeEndObject();
        };
    }
}
