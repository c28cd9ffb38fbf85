package dev.logbridge.translator.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A rule that maps new fields by their name, path and detected type. */
final class DynamicTemplate {
    private static final Set<String> DETECTED_TYPES =
            Set.of("*", "object", "string", "long", "double", "boolean", "date", "binary");

    private final String name;
    private final ObjectNode definition;
    private final List<String> types;
    private final List<String> unwantedTypes;
    private final Predicate<String> acceptsName;
    private final Predicate<String> acceptsPath;

    private DynamicTemplate(String name, JsonObject given) {
        this.name = name;
        this.definition = given.value().node().deepCopy();
        String syntax = given.text("match_pattern", "simple");
        if (!syntax.equals("simple") && !syntax.equals("regex")) {
            throw RequestException.illegalArgument("No matching pattern matched on [" + syntax + "]");
        }
        boolean regex = syntax.equals("regex");
        this.types = texts(given, "match_mapping_type");
        this.unwantedTypes = texts(given, "unmatch_mapping_type");
        this.acceptsName = condition(texts(given, "match"), texts(given, "unmatch"), regex);
        this.acceptsPath = condition(texts(given, "path_match"), texts(given, "path_unmatch"), regex);
        if (!DETECTED_TYPES.containsAll(types)) {
            throw RequestException.illegalArgument("No field type matched on " + types
                    + ", possible values are [object, string, long, double, boolean, date, binary]");
        }
        given.refuse("runtime");
        given.get("mapping")
                .orElseThrow(() -> MappingErrors.parsing("template must have mapping set"))
                .object();
        given.rest().keySet().forEach(key -> {
            throw RequestException.illegalArgument("Illegal dynamic template parameter: [" + key + "]");
        });
        if (!regex) {
            definition.remove("match_pattern");
        }
    }

    static DynamicTemplate parse(JsonValue named) {
        Map<String, JsonValue> entries = named.object().rest();
        if (entries.size() != 1) {
            throw MappingErrors.parsing("A dynamic template must be defined with a name");
        }
        Map.Entry<String, JsonValue> only = entries.entrySet().iterator().next();
        return new DynamicTemplate(only.getKey(), only.getValue().object());
    }

    /** The upper templates, then the lower ones that they do not replace. */
    static ArrayNode union(ArrayNode upper, JsonNode lower) {
        var names = new HashSet<String>();
        upper.forEach(template -> template.fieldNames().forEachRemaining(names::add));
        ArrayNode all = upper.deepCopy();
        lower.valueStream()
                .filter(template -> template.propertyStream().noneMatch(entry -> names.contains(entry.getKey())))
                .forEach(all::add);
        return all;
    }

    private static List<String> texts(JsonObject given, String key) {
        return given.get(key).map(JsonValue::texts).orElse(List.of());
    }

    private static Predicate<String> condition(List<String> wanted, List<String> unwanted, boolean regex) {
        Predicate<String> accepts = wanted.isEmpty() ? _ -> true : anyOf(wanted, regex);
        return accepts.and(anyOf(unwanted, regex).negate());
    }

    private static Predicate<String> anyOf(List<String> patterns, boolean regex) {
        List<Predicate<String>> tests = patterns.stream()
                .<Predicate<String>>map(
                        pattern -> regex ? UserPatterns.matcher(pattern) : text -> Wildcards.matches(pattern, text))
                .toList();
        return text -> tests.stream().anyMatch(test -> test.test(text));
    }

    boolean matches(String path, String detectedType) {
        boolean unconditional = Stream.of("match", "path_match", "match_mapping_type", "unmatch_mapping_type")
                .noneMatch(definition::has);
        return !unconditional
                && (types.isEmpty() || types.contains("*") || types.contains(detectedType))
                && !unwantedTypes.contains(detectedType)
                && acceptsName.test(PropertyParser.lastName(path))
                && acceptsPath.test(path);
    }

    /** Whether the template chooses the type itself, and does not take the detected one. */
    boolean namesType() {
        return !definition.path("mapping").path("type").asText("{dynamic_type}").startsWith("{dynamic");
    }

    /** The definition for a field, with the placeholders filled in. */
    ObjectNode mappingFor(String path, String dynamicType) {
        UnaryOperator<String> fill = text -> text.replace("{dynamic_type}", dynamicType)
                .replace("{dynamicType}", dynamicType)
                .replace("{name}", PropertyParser.lastName(path));
        var mapping = (ObjectNode) filled(definition.path("mapping"), fill);
        return mapping.has("type") ? mapping : mapping.put("type", dynamicType);
    }

    private static JsonNode filled(JsonNode node, UnaryOperator<String> fill) {
        if (node.isObject()) {
            ObjectNode object = Json.MAPPER.createObjectNode();
            node.forEachEntry((key, value) -> object.set(fill.apply(key), filled(value, fill)));
            return object;
        }
        if (node.isArray()) {
            return Json.MAPPER
                    .createArrayNode()
                    .addAll(node.valueStream().map(value -> filled(value, fill)).toList());
        }
        return node.isTextual() ? TextNode.valueOf(fill.apply(node.asText())) : node;
    }

    JsonNode toJson() {
        return Json.MAPPER.createObjectNode().set(name, definition);
    }
}
