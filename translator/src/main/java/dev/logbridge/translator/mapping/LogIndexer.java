package dev.logbridge.translator.mapping;

import dev.logbridge.platform.write.FieldSink;
import dev.logbridge.platform.write.Indexer;
import dev.logbridge.platform.write.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.GeoPoint;

/**
 * Reads a log in one streaming pass and gives its values to the platform, growing the mapping where it must. It
 * remembers what each path it has met is mapped as, so it is for one thread.
 */
public final class LogIndexer implements Indexer {
    /** Repeated keys are found through the remembered paths, which costs less than the parser's own check. */
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .recyclerPool(JsonRecyclerPools.threadLocalPool())
            .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(Json.MAX_DEPTH).maxStringLength(Integer.MAX_VALUE).build())
            .build();

    private static final Set<String> RESERVED = Set.of("_id", "_index", "_type", "_source", "_routing", "_version", "_seq_no", "_field_names", "_ignored");

    private final LiveMapping live;
    private final Path root = new Path("", null);
    private final List<Postponed> postponed = new ArrayList<>();
    private @Nullable DynamicFields dynamicFields;
    private long objects;

    /** A place in the logs, and what the mapping has there. */
    private static final class Path {
        final String name;
        final @Nullable Path parent;
        final Map<String, Path> children = new HashMap<>();
        @Nullable ValueWriter writer;
        @Nullable ObjectMapping object;
        List<Copy> copies = List.of();
        /** The parents that a key with dots in it implies, until they are known to be mapped. */
        List<Path> implied = List.of();
        /** The object in which this key last stood. */
        long lastObject;

        Path(String name, @Nullable Path parent) {
            this.name = name;
            this.parent = parent;
        }
    }

    /** @param scope the nested path whose element takes the copy, or empty for the log */
    private record Copy(Path target, String scope) {}

    private record Postponed(Copy copy, JsonToken token, char[] text) {}

    public LogIndexer(LiveMapping live) {
        this.live = live;
    }

    @Override
    public void index(Source source, FieldSink sink) {
        postponed.clear();
        try (JsonParser parser = JSON.createParser(source.bytes(), source.offset(), source.length())) {
            // The parser would also take other encodings, and a source must be fit to stand in a reply as it is.
            if (parser.nextToken() != JsonToken.START_OBJECT || parser.currentTokenLocation().getByteOffset() < 0) {
                throw MappingErrors.parsing("failed to parse, a document must be a JSON object in UTF-8");
            }
            if (live.current().enabled()) {
                new Pass(source, parser, sink).object(root, "");
            } else {
                parser.skipChildren();
            }
            if (parser.nextToken() != null) {
                throw MappingErrors.parsing("failed to parse, there is more after the end of the document");
            }
        } catch (JsonProcessingException e) {
            throw MappingErrors.parsing("failed to parse").causedBy(Json.malformed(e));
        } catch (IOException e) {
            throw MappingErrors.parsing("failed to parse, " + e.getMessage());
        }
    }

    private Path child(Path parent, String key) {
        Path child = parent.children.get(key);
        return child != null ? child : newChild(parent, key);
    }

    private Path newChild(Path parent, String key) {
        if (parent == root && RESERVED.contains(key)) {
            throw MappingErrors.parsing("Field [" + key + "] is a metadata field and cannot be added inside a document."
                    + " Use the index API request parameters.");
        }
        String[] parts = key.split("\\.", -1);
        if (parts.length > Json.MAX_DEPTH || Arrays.stream(parts).anyMatch(String::isBlank)) {
            throw MappingErrors.parsing("failed to parse")
                    .causedBy(RequestException.illegalArgument("field name cannot be empty, have an empty part, or have more than "
                            + Json.MAX_DEPTH + " parts: [" + key + "]"));
        }
        var child = new Path(parent == root ? key : parent.name + "." + key, parent);
        var implied = new ArrayList<Path>();
        for (int i = 0; i < parts.length - 1; i++) {
            implied.add(child(implied.isEmpty() ? parent : implied.getLast(), parts[i]));
        }
        child.implied = implied;
        parent.children.put(key, child);
        return child;
    }

    private DynamicFields dynamicFields() {
        if (dynamicFields == null) {
            dynamicFields = new DynamicFields(live.current());
        }
        return dynamicFields;
    }

    /** The reading of one log. */
    private final class Pass {
        private final Source source;
        private final JsonParser parser;
        private final FieldSink sink;
        private boolean wellFormed;

        Pass(Source source, JsonParser parser, FieldSink sink) {
            this.source = source;
            this.parser = parser;
            this.sink = sink;
        }

        /** @param scope the nested path of the element being read, or empty */
        void object(Path path, String scope) throws IOException {
            long object = ++objects;
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                Path child = child(path, key);
                if (child.lastObject == object) {
                    throw MappingErrors.parsing("failed to parse")
                            .causedBy(new RequestException(400, "json_parse_exception", "Duplicate field '" + key + "'"));
                }
                child.lastObject = object;
                JsonToken token = parser.nextToken();
                if (child.implied.isEmpty()) {
                    value(child, token, scope);
                } else {
                    dotted(child, 0, token, scope);
                }
            }
            if (!postponed.isEmpty() && path.name.equals(scope)) {
                writePostponed(scope);
            }
        }

        /** Reads {@code "a.b": 1} as {@code "a": {"b": 1}}. */
        private void dotted(Path path, int depth, JsonToken token, String scope) throws IOException {
            if (depth == path.implied.size()) {
                value(path, token, scope);
                return;
            }
            Path parent = path.implied.get(depth);
            ValueWriter whole = parent.object == null ? writerOfWholeObjects(parent) : null;
            ObjectMapping object = whole == null ? objectAt(parent) : null;
            if (whole != null && whole.field().kind() == FieldKind.FLATTENED) {
                flattened(whole, path.name, tree());
            } else if (object == null || !object.enabled()) {
                parser.skipChildren();
            } else if (object.nested()) {
                sink.beginElement(parent.name);
                dotted(path, depth + 1, token, parent.name);
                writePostponed(parent.name);
                sink.endElement();
            } else {
                dotted(path, depth + 1, token, scope);
            }
        }

        private void value(Path path, JsonToken token, String scope) throws IOException {
            if (token == JsonToken.START_OBJECT || token == JsonToken.START_ARRAY) {
                structure(path, token, scope);
                return;
            }
            char[] chars = parser.getTextCharacters();
            scalar(path, token, chars, parser.getTextOffset(), parser.getTextLength(), scope);
        }

        private void scalar(Path path, JsonToken token, char[] chars, int offset, int length, String scope) throws IOException {
            ValueWriter writer = path.writer != null ? path.writer : writerFor(path, token, new String(chars, offset, length));
            if (writer == null) {
                return;
            }
            writer.write(token, chars, offset, length, sink);
            if (!path.copies.isEmpty()) {
                char[] text = Arrays.copyOfRange(chars, offset, offset + length);
                path.copies.forEach(copy -> postponed.add(new Postponed(copy, token, text)));
                writePostponed(scope);
            }
        }

        private void structure(Path path, JsonToken token, String scope) throws IOException {
            if (path.object == null && path.writer == null && token == JsonToken.START_ARRAY && dynamicFields().takesArrayAsPoint(path.name)) {
                objectAt(path);
            }
            ValueWriter whole = path.object == null ? writerOfWholeObjects(path) : null;
            if (whole == null && token == JsonToken.START_ARRAY) {
                for (JsonToken element = parser.nextToken(); element != JsonToken.END_ARRAY; element = parser.nextToken()) {
                    value(path, element, scope);
                }
                return;
            }
            ObjectMapping object = whole == null ? objectAt(path) : null;
            // A template may just have made it a field.
            whole = whole == null && object == null ? writerOfWholeObjects(path) : whole;
            if (whole != null) {
                wholeValue(path, whole, tree(), scope);
            } else if (object == null || !object.enabled()) {
                parser.skipChildren();
            } else if (object.nested()) {
                sink.beginElement(path.name);
                object(path, path.name);
                sink.endElement();
            } else {
                object(path, scope);
            }
        }

        private void wholeValue(Path path, ValueWriter writer, JsonNode value, String scope) throws IOException {
            if (writer.field().kind() == FieldKind.FLATTENED) {
                flattened(writer, path.name, value);
            } else if (writer.field().kind() != FieldKind.GEO_POINT) {
                return;
            } else if (value.isArray() && !value.path(0).isNumber()) {
                for (JsonNode point : value) {
                    wholeValue(path, writer, point, scope);
                }
            } else {
                String text = value.isValueNode() ? value.asText() : pointText(value);
                scalar(path, value.isNull() ? JsonToken.VALUE_NULL : JsonToken.VALUE_STRING, text.toCharArray(), 0, text.length(), scope);
            }
        }

        /** What is no point is kept as its JSON. */
        private static String pointText(JsonNode value) {
            try {
                return ValueWriter.pointText(GeoPoint.parse(new JsonValue(value, "")));
            } catch (RequestException _) {
                return value.toString();
            }
        }

        /** Every leaf is a keyword of the field itself, and of its own key. */
        private void flattened(ValueWriter writer, String key, JsonNode value) {
            if (value.isObject()) {
                value.forEachEntry((child, childValue) -> flattened(writer, key + "." + child, childValue));
            } else if (value.isArray()) {
                value.forEach(element -> flattened(writer, key, element));
            } else {
                FieldMapping field = writer.field();
                (value.isNull() ? field.nullValue() : Optional.of(value.asText()))
                        .filter(text -> text.length() <= field.ignoreAbove())
                        .ifPresent(text -> Stream.of(field.storedName(), key).distinct().forEach(name -> sink.addString(name, text)));
            }
        }

        private JsonNode tree() throws IOException {
            return Json.MAPPER.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).readTree(parser);
        }

        private void writePostponed(String scope) throws IOException {
            List<Postponed> due = postponed.stream().filter(value -> value.copy().scope().equals(scope)).toList();
            postponed.removeIf(value -> value.copy().scope().equals(scope));
            for (Postponed value : due) {
                Path target = value.copy().target();
                for (Path parent : target.implied) {
                    objectAt(parent);
                }
                ValueWriter writer = target.writer != null ? target.writer : writerFor(target, value.token(), new String(value.text()));
                if (writer != null) {
                    writer.write(value.token(), value.text(), 0, value.text().length, sink);
                }
            }
        }

        /** The writer of a field whose values are objects or arrays. */
        private @Nullable ValueWriter writerOfWholeObjects(Path path) {
            ValueWriter writer = path.writer != null ? path.writer : mappedWriter(path);
            return writer == null
                    ? null
                    : switch (writer.field().kind()) {
                        case GEO_POINT, FLATTENED, OPAQUE -> writer;
                        default -> null;
                    };
        }

        private @Nullable ObjectMapping objectAt(Path path) throws IOException {
            if (path.object == null) {
                if (live.current().object(path.name).isEmpty()) {
                    grow(path, JsonToken.START_OBJECT, "");
                }
                path.object = live.current().object(path.name).orElse(null);
            }
            return path.object;
        }

        private @Nullable ValueWriter writerFor(Path path, JsonToken token, String text) throws IOException {
            boolean unread = live.current().object(path.name).filter(object -> !object.enabled()).isPresent();
            if (mappedWriter(path) == null && token != JsonToken.VALUE_NULL && !unread) {
                grow(path, token, text);
            }
            return mappedWriter(path);
        }

        private @Nullable ValueWriter mappedWriter(Path path) {
            Mapping mapping = live.current();
            Property leaf = path.writer == null ? mapping.leaf(path.name).orElse(null) : null;
            if (leaf instanceof FieldAlias) {
                throw MappingErrors.parsing("failed to parse")
                        .causedBy(RequestException.illegalArgument("Cannot write to a field alias [" + path.name + "]."));
            }
            if (leaf instanceof FieldMapping field) {
                path.writer = new ValueWriter(field, mapping);
                path.copies = copies(path, field, mapping);
            }
            return path.writer;
        }

        private List<Copy> copies(Path path, FieldMapping field, Mapping mapping) {
            var copies = new LinkedHashSet<Copy>();
            field.copyTo().forEach(target -> copies.add(new Copy(child(root, target), mapping.nestedPathOf(target).orElse(""))));
            boolean included = true;
            for (String scope = field.nestedPath().orElse(""); included && !scope.isEmpty(); ) {
                ObjectMapping nested = mapping.object(scope).orElseThrow();
                scope = mapping.nestedPathOf(scope).orElse("");
                included = nested.includeInParent();
                if (included) {
                    copies.add(new Copy(path, scope));
                }
                if (nested.includeInRoot()) {
                    copies.add(new Copy(path, ""));
                }
            }
            return List.copyOf(copies);
        }

        /** A log that turns out to be malformed must not leave fields behind, so it is read through first. */
        private void grow(Path path, JsonToken token, String text) throws IOException {
            Mapping mapping = live.current();
            if (dynamicFields().additions(mapping, path.name, token, text).isEmpty()) {
                return;
            }
            if (!wellFormed) {
                try (JsonParser check = Json.MAPPER.createParser(source.bytes(), source.offset(), source.length())) {
                    check.nextToken();
                    check.skipChildren();
                }
                wellFormed = true;
            }
            live.grow(current -> dynamicFields().additions(current, path.name, token, text));
        }
    }
}
