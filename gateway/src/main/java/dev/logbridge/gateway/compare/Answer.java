package dev.logbridge.gateway.compare;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import java.util.ArrayList;
import java.util.Optional;

/** A reply. A body that is not JSON is held as one text node. */
public record Answer(int status, JsonNode body) {
    public static Answer of(int status, String contentType, String body) {
        if (!contentType.contains("json") || body.isEmpty()) {
            return new Answer(status, TextNode.valueOf(body));
        }
        try {
            return new Answer(status, Json.MAPPER.readTree(body));
        } catch (JsonProcessingException e) {
            return new Answer(status, TextNode.valueOf("malformed JSON (" + e.getOriginalMessage() + "): " + body));
        }
    }

    public boolean succeeded() {
        return status < 300;
    }

    /** The reason, if Logbridge refused the request, or one search or item of it, by the name of a feature. */
    public Optional<String> refusal() {
        var errors = new ArrayList<JsonNode>();
        errors.add(body.path("error"));
        body.path("responses").forEach(response -> errors.add(response.path("error")));
        body.path("items").forEach(item -> item.forEach(action -> errors.add(action.path("error"))));
        return errors.stream()
                .flatMap(error -> error.findValuesAsText("reason").stream())
                .filter(reason -> reason.contains(RequestException.REFUSAL_PREFIX))
                .findFirst();
    }
}
