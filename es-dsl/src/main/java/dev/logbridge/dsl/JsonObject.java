package dev.logbridge.dsl;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;

/** An object whose keys are ticked off as they are read, so that {@link #finish} can refuse any left over. */
public final class JsonObject {
    private final JsonValue self;
    private final Set<String> read = new HashSet<>();

    JsonObject(JsonValue self) {
        this.self = self;
    }

    /** Empty when the key is absent or null. */
    public Optional<JsonValue> get(String key) {
        read.add(key);
        JsonNode child = self.node().get(key);
        return child == null || child.isNull() ? Optional.empty() : Optional.of(child(key, child));
    }

    public JsonValue require(String key) {
        return get(key).orElseThrow(() -> self.invalid("required field [" + key + "] is missing"));
    }

    public boolean has(String key) {
        return self.node().has(key);
    }

    public String text(String key, String fallback) {
        return get(key).map(JsonValue::text).orElse(fallback);
    }

    public boolean bool(String key, boolean fallback) {
        return get(key).map(JsonValue::bool).orElse(fallback);
    }

    public int intValue(String key, int fallback) {
        return get(key).map(JsonValue::intValue).orElse(fallback);
    }

    /** Accepts options that cannot change the answer. */
    public void ignore(String... keys) {
        read.addAll(Set.of(keys));
    }

    /** Refuses, by name, options that Elasticsearch has and Logbridge does not. */
    public void refuse(String... keys) {
        for (String key : keys) {
            get(key).ifPresent(value -> {
                throw RequestException.unsupported("[" + key + "] at [" + value.path() + "]");
            });
        }
    }

    /** Takes every key not read so far, in order: for objects keyed by the user's own names. */
    public SequencedMap<String, JsonValue> rest() {
        var rest = new LinkedHashMap<String, JsonValue>();
        for (Map.Entry<String, JsonNode> entry : self.node().properties()) {
            if (read.add(entry.getKey())) {
                rest.put(entry.getKey(), child(entry.getKey(), entry.getValue()));
            }
        }
        return rest;
    }

    /** Fails on the first key that nothing read. */
    public void finish() {
        Map.Entry<String, JsonValue> unknown = rest().firstEntry();
        if (unknown != null) {
            throw self.invalid("unknown field [" + unknown.getKey() + "]");
        }
    }

    public JsonValue value() {
        return self;
    }

    private JsonValue child(String key, JsonNode node) {
        return new JsonValue(node, self.path().isEmpty() ? key : self.path() + "." + key);
    }
}
