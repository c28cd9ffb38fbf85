package dev.logbridge.translator.mapping;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An index's settings, flat and immutable. Every key starts with {@code index.} and every value is text or a list. */
public final class IndexSettings {
    public static final IndexSettings EMPTY = new IndexSettings(new TreeMap<>());

    private static final String PREFIX = "index.";

    /** A null node asks {@link #merge} to remove the key. */
    private final NavigableMap<String, JsonNode> values;

    private IndexSettings(NavigableMap<String, JsonNode> values) {
        this.values = values;
    }

    /** Reads nested or dotted settings, with or without the prefix. */
    public static IndexSettings parse(JsonValue settings) {
        var values = new TreeMap<String, JsonNode>();
        settings.object().rest().forEach((key, value) -> flatten(key, value, values));
        return new IndexSettings(values);
    }

    private static void flatten(String key, JsonValue value, Map<String, JsonNode> into) {
        if (value.isObject()) {
            value.object().rest().forEach((name, child) -> flatten(key + "." + name, child, into));
        } else if (value.isArray()) {
            ArrayNode list = Json.MAPPER.createArrayNode();
            value.texts().forEach(list::add);
            into.put(prefixed(key), list);
        } else {
            into.put(prefixed(key), value.isNull() ? value.node() : TextNode.valueOf(value.text()));
        }
    }

    private static String prefixed(String key) {
        return key.startsWith(PREFIX) ? key : PREFIX + key;
    }

    public Optional<String> get(String key) {
        JsonNode value = values.get(key);
        if (value == null || value.isNull()) {
            return Optional.empty();
        }
        return Optional.of(value.isArray() ? String.join(",", list(key)) : value.asText());
    }

    /** A list, or text split at commas. */
    public List<String> list(String key) {
        JsonNode value = values.get(key);
        if (value == null || value.isNull()) {
            return List.of();
        }
        if (value.isArray()) {
            return new JsonValue(value, key).texts();
        }
        return Arrays.stream(value.asText().split(","))
                .map(String::strip)
                .filter(part -> !part.isEmpty())
                .toList();
    }

    public boolean bool(String key, boolean fallback) {
        return switch (get(key).orElse(Boolean.toString(fallback))) {
            case "true" -> true;
            case "false" -> false;
            case String other ->
                throw RequestException.illegalArgument(
                        "Failed to parse value [" + other + "] as only [true] or [false] are allowed.");
        };
    }

    public int intValue(String key, int fallback) {
        String text = get(key).orElse(null);
        try {
            return text == null ? fallback : Integer.parseInt(text);
        } catch (NumberFormatException _) {
            throw RequestException.illegalArgument("Failed to parse value [" + text + "] for setting [" + key + "]");
        }
    }

    public Set<String> keys() {
        return Collections.unmodifiableSet(values.keySet());
    }

    public IndexSettings with(String key, String value) {
        var changed = new TreeMap<>(values);
        changed.put(prefixed(key), TextNode.valueOf(value));
        return new IndexSettings(changed);
    }

    /** The other's values win. Its nulls remove keys, and may be patterns. */
    public IndexSettings merge(IndexSettings other) {
        var merged = new TreeMap<>(values);
        merged.values().removeIf(JsonNode::isNull);
        other.values.forEach((key, value) -> {
            if (value.isNull()) {
                merged.keySet().removeIf(existing -> Wildcards.matches(key, existing));
            } else {
                merged.put(key, value);
            }
        });
        return new IndexSettings(merged);
    }

    public IndexSettings filter(Predicate<String> keepKey) {
        var kept = new TreeMap<>(values);
        kept.keySet().removeIf(keepKey.negate());
        return new IndexSettings(kept);
    }

    /** The settings whose keys start with the prefix, as one object keyed by the rest of each key. */
    public ObjectNode toTree(String prefix) {
        ObjectNode root = Json.MAPPER.createObjectNode();
        values.subMap(prefix, prefix + Character.MAX_VALUE).forEach((key, value) -> {
            ObjectNode parent = root;
            String rest = key.substring(prefix.length());
            // A key that is also the start of another stays a value, and the longer one keeps its dots.
            for (int dot = rest.indexOf('.'); dot >= 0; dot = rest.indexOf('.')) {
                String name = rest.substring(0, dot);
                if (parent.has(name) && !parent.get(name).isObject()) {
                    break;
                }
                parent = parent.withObjectProperty(name);
                rest = rest.substring(dot + 1);
            }
            parent.set(rest, value.deepCopy());
        });
        return root;
    }

    public JsonNode toJson(boolean flat) {
        return flat ? Json.MAPPER.createObjectNode().setAll(values) : toTree("");
    }

    public void writeTo(JsonGenerator json, boolean flat) throws IOException {
        Json.MAPPER.writeTree(json, toJson(flat));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof IndexSettings settings && values.equals(settings.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public String toString() {
        return toJson(true).toString();
    }
}
