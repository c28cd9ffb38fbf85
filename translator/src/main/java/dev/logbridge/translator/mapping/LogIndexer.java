package dev.logbridge.translator.mapping;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.platform.write.FieldSink;
import dev.logbridge.platform.write.Indexer;
import dev.logbridge.platform.write.Source;
import dev.logbridge.translator.mapping.SourcePath.Copy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a log in one streaming pass and gives its values to the platform, growing the mapping where it must. It
 * remembers what each path it has met is mapped as, so it is for one thread.
 */
public final class LogIndexer implements Indexer {
    /** Repeated keys are found through the remembered paths, which costs less than the parser's own check. */
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .recyclerPool(JsonRecyclerPools.threadLocalPool())
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Json.MAX_DEPTH)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private static final int DEFAULT_ELEMENT_LIMIT = 10_000;

    private final LiveMapping live;
    private final PathBinder paths;
    private final List<Postponed> postponed = new ArrayList<>();
    private long objects;

    private record Postponed(Copy copy, JsonToken token, char[] text) {}

    public LogIndexer(LiveMapping live) {
        this(live, new PathBinder(live));
    }

    LogIndexer(LiveMapping live, PathBinder paths) {
        this.live = live;
        this.paths = paths;
    }

    @Override
    public void index(Source source, FieldSink sink) {
        postponed.clear();
        paths.begin(source);
        try (JsonParser parser = JSON.createParser(source.bytes(), source.offset(), source.length())) {
            // The parser would also take other encodings, and a source must be fit to stand in a reply as it is.
            if (parser.nextToken() != JsonToken.START_OBJECT
                    || parser.currentTokenLocation().getByteOffset() < 0) {
                throw MappingErrors.parsing("failed to parse, a document must be a JSON object in UTF-8");
            }
            if (live.current().enabled()) {
                new Pass(parser, sink).object(paths.root, "");
            } else {
                skip(parser);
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

    private static RequestException duplicate(String key) {
        return MappingErrors.parsing("failed to parse")
                .causedBy(new RequestException(400, "json_parse_exception", "Duplicate field '" + key + "'"));
    }

    /** Passes over a value that nothing reads. It must still be sound, because the source is parsed again later. */
    private static void skip(JsonParser parser) throws IOException {
        if (parser.isExpectedStartObjectToken()) {
            var keys = new HashSet<String>();
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                if (!keys.add(key)) {
                    throw duplicate(key);
                }
                parser.nextToken();
                skip(parser);
            }
        } else if (parser.isExpectedStartArrayToken()) {
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                skip(parser);
            }
        }
    }

    /** The reading of one log. */
    private final class Pass {
        private final JsonParser parser;
        private final FieldSink sink;
        private int elements;

        Pass(JsonParser parser, FieldSink sink) {
            this.parser = parser;
            this.sink = sink;
        }

        /** @param scope the nested path of the element being read, or empty */
        void object(SourcePath path, String scope) throws IOException {
            long object = ++objects;
            for (SourcePath child = nextKey(path, null); child != null; child = nextKey(path, child)) {
                if (child.lastObject == object) {
                    throw duplicate(parser.currentName());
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

        /** Null at the end of the object. */
        private @Nullable SourcePath nextKey(SourcePath parent, @Nullable SourcePath previous) throws IOException {
            SourcePath expected = previous == null ? parent.firstChild : previous.nextSibling;
            if (expected == null || expected.key == null) {
                parser.nextToken();
            } else if (parser.nextFieldName(expected.key)) {
                return expected;
            }
            return parser.hasToken(JsonToken.FIELD_NAME) ? parent.childAfter(previous, parser.currentName()) : null;
        }

        /** Reads {@code "a.b": 1} as {@code "a": {"b": 1}}. */
        private void dotted(SourcePath path, int depth, JsonToken token, String scope) throws IOException {
            if (depth == path.implied.size()) {
                value(path, token, scope);
                return;
            }
            SourcePath parent = path.implied.get(depth);
            ValueWriter whole = parent.object == null ? paths.writerOfWholeObjects(parent) : null;
            ObjectMapping object = whole == null ? paths.objectAt(parent) : null;
            if (whole != null && whole.field().kind() == FieldKind.FLATTENED) {
                wholeValue(path, whole.field(), scope);
            } else if (object == null || !object.enabled()) {
                skip(parser);
            } else if (object.nested()) {
                beginElement(parent.name);
                dotted(path, depth + 1, token, parent.name);
                writePostponed(parent.name);
                sink.endElement();
            } else {
                dotted(path, depth + 1, token, scope);
            }
        }

        private void value(SourcePath path, JsonToken token, String scope) throws IOException {
            if (token == JsonToken.START_OBJECT || token == JsonToken.START_ARRAY) {
                structure(path, token, scope);
                return;
            }
            if (!path.unread) {
                char[] chars = parser.getTextCharacters();
                scalar(path, token, chars, parser.getTextOffset(), parser.getTextLength(), scope);
            }
        }

        private void scalar(SourcePath path, JsonToken token, char[] chars, int offset, int length, String scope) {
            ValueWriter writer =
                    path.writer != null ? path.writer : paths.writerFor(path, token, new String(chars, offset, length));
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

        private void structure(SourcePath path, JsonToken token, String scope) throws IOException {
            if (path.object == null
                    && path.writer == null
                    && token == JsonToken.START_ARRAY
                    && paths.dynamicFields().takesArrayAsPoint(path.name)) {
                paths.objectAt(path);
            }
            ValueWriter whole = path.object == null ? paths.writerOfWholeObjects(path) : null;
            if (whole == null && token == JsonToken.START_ARRAY) {
                if (path.object == null && path.writer == null) {
                    paths.dynamicFields().admits(live.current(), path.name, token);
                }
                for (JsonToken element = parser.nextToken();
                        element != JsonToken.END_ARRAY;
                        element = parser.nextToken()) {
                    value(path, element, scope);
                }
                return;
            }
            ObjectMapping object = whole == null ? paths.objectAt(path) : null;
            // A template may just have made it a field.
            whole = whole == null && object == null ? paths.writerOfWholeObjects(path) : whole;
            if (whole != null) {
                wholeValue(path, whole.field(), scope);
            } else if (object == null || !object.enabled()) {
                skip(parser);
            } else if (object.nested()) {
                beginElement(path.name);
                object(path, path.name);
                sink.endElement();
            } else {
                object(path, scope);
            }
        }

        private void wholeValue(SourcePath path, FieldMapping field, String scope) throws IOException {
            JsonNode value = WholeValues.read(parser);
            if (field.kind() == FieldKind.FLATTENED) {
                WholeValues.flatten(field, path.name, value, sink);
            } else if (field.kind() == FieldKind.GEO_POINT) {
                WholeValues.points(value, point -> {
                    char[] text = String.valueOf(point).toCharArray();
                    JsonToken token = point == null ? JsonToken.VALUE_NULL : JsonToken.VALUE_STRING;
                    scalar(path, token, text, 0, text.length, scope);
                });
            }
        }

        private void beginElement(String path) {
            int limit = live.current().settings().intValue("index.mapping.nested_objects.limit", DEFAULT_ELEMENT_LIMIT);
            if (++elements > limit) {
                throw MappingErrors.parsing("The number of nested documents has exceeded the allowed limit of [" + limit
                        + "]. This limit can be set by changing the [index.mapping.nested_objects.limit] index level"
                        + " setting.");
            }
            sink.beginElement(path);
        }

        private void writePostponed(String scope) {
            List<Postponed> due = postponed.stream()
                    .filter(value -> value.copy().scope().equals(scope))
                    .toList();
            postponed.removeIf(value -> value.copy().scope().equals(scope));
            for (Postponed value : due) {
                SourcePath target = value.copy().target();
                for (SourcePath parent : target.implied) {
                    paths.objectAt(parent);
                }
                ValueWriter writer = target.writer != null
                        ? target.writer
                        : paths.writerFor(target, value.token(), new String(value.text()));
                if (writer != null) {
                    writer.write(value.token(), value.text(), 0, value.text().length, sink);
                }
            }
        }
    }
}
