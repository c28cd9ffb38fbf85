package dev.logbridge.translator.mapping;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.time.DateFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Decides what a path that the mapping lacks becomes, by its templates and Elasticsearch's dynamic rules. */
final class DynamicFields {
    private static final String ISO_DATES = "strict_date_optional_time";
    private static final List<String> DEFAULT_DATE_FORMATS =
            List.of(ISO_DATES, "yyyy/MM/dd HH:mm:ss||yyyy/MM/dd||epoch_millis");

    private final JsonNode root;
    private final List<DynamicTemplate> templates;
    private final List<DateFormat> dateFormats;

    DynamicFields(Mapping mapping) {
        root = mapping.root();
        templates = root.path("dynamic_templates")
                .valueStream()
                .map(named -> DynamicTemplate.parse(new JsonValue(named, "")))
                .toList();
        List<String> patterns = root.has("dynamic_date_formats")
                ? root.path("dynamic_date_formats")
                        .valueStream()
                        .map(JsonNode::asText)
                        .toList()
                : DEFAULT_DATE_FORMATS;
        dateFormats = root.path("date_detection").asBoolean(true)
                ? patterns.stream().map(DateFormat::of).toList()
                : List.of();
    }

    /**
     * Whether a value at a path adds to the mapping. A value whose shape clashes with the mapping always does, and so
     * does everything inside it, or it could not be found.
     *
     * @throws RequestException if the mapping is strict and lacks the path
     */
    boolean admits(Mapping mapping, String path, JsonToken token) {
        boolean isObject = token == JsonToken.START_OBJECT;
        if (isObject ? mapping.object(path).isPresent() : mapping.leaf(path).isPresent()) {
            return false;
        }
        String parent = parentOf(path);
        Dynamic dynamic = isStray(mapping, path) ? Dynamic.TRUE : mapping.dynamic(parent);
        if (dynamic == Dynamic.STRICT) {
            throw new RequestException(
                    400,
                    "strict_dynamic_mapping_exception",
                    "mapping set to strict, dynamic introduction of [%s] within [%s] is not allowed"
                            .formatted(PropertyParser.lastName(path), parent.isEmpty() ? "_doc" : parent));
        }
        return dynamic == Dynamic.TRUE && token != JsonToken.VALUE_NULL && token != JsonToken.START_ARRAY;
    }

    private static String parentOf(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('.')));
    }

    private static boolean clashes(Mapping mapping, String path) {
        return mapping.leaf(path).isPresent() || mapping.object(path).isPresent();
    }

    private static boolean isStray(Mapping mapping, String path) {
        return clashes(mapping, path)
                || mapping.object(parentOf(path))
                        .filter(object -> object.placement().stray())
                        .isPresent();
    }

    /** What to add for a value at a path, which is nothing if the path is mapped by now or is not to be. */
    List<Property> additions(Mapping mapping, String path, JsonToken token, String text) {
        if (!admits(mapping, path, token)) {
            return List.of();
        }
        boolean clashes = clashes(mapping, path);
        ObjectNode guessed = guess(token, text);
        String type = guessed.path("type").asText();
        String detected = type.equals("text") ? "string" : type.equals("float") ? "double" : type;
        Optional<DynamicTemplate> template = clashes
                ? Optional.empty()
                : templates.stream()
                        .filter(candidate -> candidate.matches(path, detected))
                        .findFirst();
        ObjectNode definition =
                template.map(chosen -> chosen.mappingFor(path, type)).orElse(guessed);
        if (guessed.has("format") && definition.path("type").asText().equals("date") && !definition.has("format")) {
            definition.set("format", guessed.get("format"));
        }
        var placement = new Placement(
                mapping.nestedPathOf(path).orElse(null),
                template.isEmpty() || !template.get().namesType(),
                isStray(mapping, path));
        var additions = new ArrayList<Property>();
        new PropertyParser(mapping.analyzers(), additions::add)
                .property(path, new JsonValue(definition, path), placement);
        additions.removeIf(
                added -> (added instanceof ObjectMapping ? mapping.object(added.path()) : mapping.leaf(added.path()))
                        .isPresent());
        return additions;
    }

    /** Whether a template makes a whole array one value, as the two numbers of a point are. */
    boolean takesArrayAsPoint(String path) {
        return templates.stream()
                .filter(template -> template.matches(path, "object"))
                .findFirst()
                .filter(template -> template.mappingFor(path, "object")
                        .path("type")
                        .asText()
                        .equals("geo_point"))
                .isPresent();
    }

    private ObjectNode guess(JsonToken token, String text) {
        return switch (token) {
            case START_OBJECT -> FieldMapping.typed("object");
            case VALUE_NUMBER_INT -> FieldMapping.typed("long");
            case VALUE_NUMBER_FLOAT -> FieldMapping.typed("float");
            case VALUE_TRUE, VALUE_FALSE -> FieldMapping.typed("boolean");
            default -> guessFromText(text);
        };
    }

    private ObjectNode guessFromText(String text) {
        boolean numeric = !Double.isNaN(ValueWriter.number(text.toCharArray(), 0, text.length()));
        if (numeric && root.path("numeric_detection").asBoolean(false)) {
            return FieldMapping.typed(text.matches("[+-]?\\d{1,18}") ? "long" : "float");
        }
        for (DateFormat format : numeric ? List.<DateFormat>of() : dateFormats) {
            if (format.tryParse(text) != null) {
                ObjectNode date = FieldMapping.typed("date");
                boolean usual = format.pattern().equals(ISO_DATES) && !root.has("dynamic_date_formats");
                return usual ? date : date.put("format", format.pattern());
            }
        }
        ObjectNode definition = FieldMapping.typed("text");
        definition
                .putObject("fields")
                .set("keyword", FieldMapping.typed("keyword").put("ignore_above", 256));
        return definition;
    }
}
