package dev.logbridge.translator.admin;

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
