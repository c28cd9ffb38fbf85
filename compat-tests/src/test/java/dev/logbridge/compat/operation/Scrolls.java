package dev.logbridge.compat.operation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.compat.support.Backend;
import java.util.function.Consumer;

/** Reads every hit of a search. */
final class Scrolls {
    private Scrolls() {}

    /** Returns the first page. */
    static JsonNode forEachSource(Backend backend, String indices, String search, Consumer<JsonNode> action) {
        JsonNode first = backend.require("POST", indices + "/_search?scroll=1m&size=10000", search)
                .body();
        JsonNode page = first;
        while (!page.at("/hits/hits").isEmpty()) {
            page.at("/hits/hits").forEach(hit -> action.accept(hit.required("_source")));
            page = backend.require("POST", "/_search/scroll?scroll=1m", cursor(page))
                    .body();
        }
        backend.send("DELETE", "/_search/scroll", cursor(page));
        return first;
    }

    private static String cursor(JsonNode page) {
        return "{\"scroll_id\":" + page.get("_scroll_id") + "}";
    }
}
