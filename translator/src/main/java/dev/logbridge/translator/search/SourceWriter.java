package dev.logbridge.translator.search;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.search.SourceFilter;
import dev.logbridge.translator.mapping.Wildcards;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Applies a source filter's patterns. A source that they cannot change is passed on byte for byte. */
public final class SourceWriter {
    private final List<String> includes;
    private final List<String> excludes;

    private SourceWriter(List<String> includes, List<String> excludes) {
        this.includes = includes;
        this.excludes = excludes;
    }

    public static SourceWriter of(SourceFilter filter) {
        return new SourceWriter(filter.includes().contains("*") ? List.of() : filter.includes(), filter.excludes());
    }

    public byte[] apply(byte[] source) {
        if (includes.isEmpty() && excludes.isEmpty()) {
            return source;
        }
        return SourceTrees.write(filterObject(SourceTrees.read(source), "", includes.isEmpty()));
    }

    /** Writes the filtered source as the generator's next value. */
    public void write(JsonGenerator json, byte[] source) throws IOException {
        json.writeRawValue(new RawJson(apply(source)));
    }

    /** Patterns name full paths, also when the source is only a nested element. */
    byte[] apply(NestedElement element) {
        return SourceTrees.write(filterObject(element.object(), element.path() + ".", includes.isEmpty()));
    }

    private ObjectNode filterObject(JsonNode object, String prefix, boolean parentIncluded) {
        ObjectNode kept = JsonNodeFactory.instance.objectNode();
        for (Map.Entry<String, JsonNode> entry : object.properties()) {
            String path = prefix + entry.getKey();
            if (covers(excludes, path)) {
                continue;
            }
            JsonNode value = entry.getValue();
            boolean included = parentIncluded || covers(includes, path);
            if (value.isContainerNode() && (!included || reachesBelow(excludes, path))) {
                value = filterContainer(value, path, included);
            }
            if (included || !value.isEmpty()) {
                kept.set(entry.getKey(), value);
            }
        }
        return kept;
    }

    private JsonNode filterContainer(JsonNode container, String path, boolean included) {
        if (container.isObject()) {
            return filterObject(container, path + ".", included);
        }
        ArrayNode kept = JsonNodeFactory.instance.arrayNode();
        for (JsonNode element : container) {
            JsonNode filtered = element.isContainerNode() ? filterContainer(element, path, included) : element;
            if (element.isContainerNode() ? !filtered.isEmpty() : included) {
                kept.add(filtered);
            }
        }
        return kept;
    }

    /** Whether a pattern matches the path, or a part of it that ends before a dot: keys may hold dots. */
    private static boolean covers(List<String> patterns, String path) {
        for (String pattern : patterns) {
            if (Wildcards.matches(pattern, path)) {
                return true;
            }
            for (int dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', dot + 1)) {
                if (Wildcards.matches(pattern, path.substring(0, dot))) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean reachesBelow(List<String> patterns, String path) {
        String below = path + ".";
        for (String pattern : patterns) {
            int star = pattern.indexOf('*');
            if (pattern.startsWith(below) || (star >= 0 && below.regionMatches(0, pattern, 0, star))) {
                return true;
            }
        }
        return false;
    }
}
