package dev.logbridge.translator.search;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.ReplyStyle;
import dev.logbridge.translator.mapping.Mapping;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A nested element in a source. It writes itself as a hit's {@code _nested}.
 *
 * @param positions the way down to it, one entry for each level of nesting
 */
record NestedElement(String path, JsonNode object, List<Position> positions) implements Reply {
    /** @param field relative to the level above */
    record Position(String field, int offset) {}

    /** The elements at a full path, in the order of the source, which is the order that the platform numbers them in. */
    static List<NestedElement> at(String path, JsonNode source, Mapping mapping) {
        var found = new ArrayList<NestedElement>();
        new Walk(path, mapping, new NestedElement("", source, List.of()), found).object(source, "");
        return found;
    }

    @Override
    public void writeTo(JsonGenerator json, ReplyStyle style) throws IOException {
        for (int level = 0; level < positions.size(); level++) {
            if (level > 0) {
                json.writeFieldName("_nested");
            }
            json.writeStartObject();
            json.writeStringField("field", positions.get(level).field());
            json.writeNumberField("offset", positions.get(level).offset());
        }
        for (int level = 0; level < positions.size(); level++) {
            json.writeEndObject();
        }
    }

    /** Looks within one element for the next level down. */
    private static final class Walk {
        private final String target;
        private final Mapping mapping;
        private final NestedElement parent;
        private final List<NestedElement> found;
        private int offset;

        Walk(String target, Mapping mapping, NestedElement parent, List<NestedElement> found) {
            this.target = target;
            this.mapping = mapping;
            this.parent = parent;
            this.found = found;
        }

        void object(JsonNode object, String prefix) {
            for (Map.Entry<String, JsonNode> entry : object.properties()) {
                // A dotted key stands for objects within objects.
                String[] key = entry.getKey().split("\\.", 2);
                String path = prefix + key[0];
                if (target.equals(path) || target.startsWith(path + ".")) {
                    value(key.length == 1 ? entry.getValue() : SourceTrees.holding(key[1], entry.getValue()), path);
                }
            }
        }

        private void value(JsonNode value, String path) {
            if (value.isArray()) {
                value.forEach(element -> value(element, path));
            } else if (value.isObject() && mapping.isNested(path)) {
                var positions = new ArrayList<>(parent.positions);
                positions.add(new Position(
                        parent.path.isEmpty() ? path : path.substring(parent.path.length() + 1), offset++));
                var element = new NestedElement(path, value, positions);
                if (path.equals(target)) {
                    found.add(element);
                } else {
                    new Walk(target, mapping, element, found).object(value, path + ".");
                }
            } else {
                object(value, path + ".");
            }
        }
    }
}
