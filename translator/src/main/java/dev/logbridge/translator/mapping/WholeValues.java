package dev.logbridge.translator.mapping;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.GeoPoint;
import dev.logbridge.platform.write.FieldSink;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Objects and arrays that are one field's value, and so are read as a tree: points and flattened fields. */
final class WholeValues {
    private static final ObjectReader TREES = Json.MAPPER
            .reader()
            .with(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
            .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private WholeValues() {}

    static JsonNode read(JsonParser parser) throws IOException {
        return TREES.readTree(parser);
    }

    /** Gives each point in its text form, and null for a JSON null. */
    static void points(JsonNode value, Consumer<@Nullable String> each) {
        if (value.isArray() && !value.path(0).isNumber()) {
            value.forEach(point -> points(point, each));
        } else if (value.isNull()) {
            each.accept(null);
        } else {
            each.accept(value.isValueNode() ? value.asText() : pointText(value));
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
    static void flatten(FieldMapping field, String key, JsonNode value, FieldSink sink) {
        if (value.isObject()) {
            value.forEachEntry(
                    (child, childValue) -> flatten(field, SourcePath.checkLength(key + "." + child), childValue, sink));
        } else if (value.isArray()) {
            value.forEach(element -> flatten(field, key, element, sink));
        } else {
            (value.isNull() ? field.nullValue() : Optional.of(value.asText()))
                    .filter(text -> text.length() <= field.ignoreAbove())
                    .ifPresent(text ->
                            Stream.of(field.storedName(), key).distinct().forEach(name -> sink.addString(name, text)));
        }
    }
}
