package dev.logbridge.compat.support;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;

/**
 * The content of one index: {@code settings}, {@code mappings} and {@code aliases} as for its creation, and {@code
 * docs}. Documents get the ids 1, 2, 3 unless they carry an {@code _id}; one given as a string is sent as that text.
 */
public record Dataset(ObjectNode definition) {
    /** @param given the definition itself, or the name of a file in {@code fixtures/datasets} */
    public static Dataset of(JsonNode given) {
        return new Dataset((ObjectNode)
                (given.isTextual()
                        ? Fixtures.read(Project.root().resolve("fixtures/datasets/" + given.asText() + ".json"))
                        : given));
    }

    public void load(Backend backend, String index) {
        load(backend, index, Servers.CLUSTER);
    }

    /** @param inHalves because an insert goes to one shard, and it takes two for a search to span both */
    public void load(Backend backend, String index, boolean inHalves) {
        ObjectNode creation = definition.deepCopy().retain("settings", "mappings", "aliases");
        creation.removeNulls();
        backend.require("PUT", "/" + index, creation.toString());
        var bulk = new StringBuilder();
        int position = 0;
        for (JsonNode given : definition.path("docs")) {
            JsonNode document = given.deepCopy();
            ObjectNode action = Json.MAPPER.createObjectNode();
            position++;
            action.putObject("index").put("_id", document.path("_id").asText(String.valueOf(position)));
            if (document instanceof ObjectNode object) {
                object.remove("_id");
            }
            bulk.append(action).append('\n').append(Fixtures.text(document)).append('\n');
            if (inHalves && position == definition.path("docs").size() / 2) {
                backend.require("POST", "/" + index + "/_bulk?refresh=true", bulk.toString());
                bulk.setLength(0);
            }
        }
        if (!bulk.isEmpty()) {
            backend.require("POST", "/" + index + "/_bulk?refresh=true", bulk.toString());
        }
    }
}
