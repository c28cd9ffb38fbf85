package dev.logbridge.translator.admin;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.ReplyStyle;
import dev.logbridge.translator.mapping.IndexSettings;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** A small reply that is built as a tree. */
public record TreeReply(JsonNode tree) implements Reply {
    @FunctionalInterface
    public interface Content {
        void writeTo(JsonGenerator json) throws IOException;
    }

    public static ObjectNode object() {
        return Json.MAPPER.createObjectNode();
    }

    static ObjectNode acknowledgedByShards() {
        return object().put("acknowledged", true).put("shards_acknowledged", true);
    }

    static JsonValue parse(String json) {
        return Json.parse(json.getBytes(StandardCharsets.UTF_8));
    }

    public static JsonNode treeOf(Content content) {
        var text = new StringWriter();
        try (JsonGenerator json = Json.MAPPER.createGenerator(text)) {
            content.writeTo(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return parse(text.toString()).node();
    }

    static JsonNode treeOf(IndexSettings settings, boolean flat) {
        return treeOf(json -> settings.writeTo(json, flat));
    }

    @Override
    public void writeTo(JsonGenerator json, ReplyStyle style) throws IOException {
        Json.MAPPER.writeTree(json, tree);
    }
}
