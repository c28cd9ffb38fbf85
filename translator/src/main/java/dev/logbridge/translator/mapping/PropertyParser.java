package dev.logbridge.translator.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks the definitions of properties and brings them to the form that {@code _mapping} shows. */
final class PropertyParser {
    private final Analyzers analyzers;
    private final Consumer<Property> found;

    /** @param found receives each object before its children; an object may come more than once */
    PropertyParser(Analyzers analyzers, Consumer<Property> found) {
        this.analyzers = analyzers;
        this.found = found;
    }

    static Property build(String path, ObjectNode definition, Placement placement, Analyzers analyzers) {
        return switch (definition.path("type").asText()) {
            case "object", "nested" -> new ObjectMapping(path, definition, placement);
            case "alias" -> new FieldAlias(path, definition, placement);
            default -> new FieldMapping(path, FieldMapping.kindOf(definition), definition, placement, analyzers);
        };
    }

    void properties(String prefix, JsonValue properties, Placement placement) {
        if (properties.isArray() && properties.node().isEmpty()) {
            return;
        }
        properties.object().rest().forEach((name, definition) -> {
            if (!definition.isObject()) {
                throw MappingErrors.parsing(
                        "Expected map for property [fields] on field [" + name + "] but got " + definition.json());
            }
            if (Arrays.stream(name.split("\\.", -1)).anyMatch(String::isEmpty)) {
                throw RequestException.illegalArgument("name cannot be empty string");
            }
            for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
                found.accept(
                        new ObjectMapping(prefix + name.substring(0, dot), FieldMapping.typed("object"), placement));
            }
            property(prefix + name, definition, placement);
        });
    }

    void property(String path, JsonValue value, Placement placement) {
        JsonObject given = value.object();
        String type = given.text("type", "object");
        if (Stream.of("type", "properties", "enabled", "dynamic").noneMatch(given::has)) {
            throw MappingErrors.parsing("No type specified for field [" + lastName(path) + "]");
        }
        switch (type) {
            case "object", "nested" -> object(path, type, given, placement);
            case "alias" -> {
                String target = given.get("path")
                        .orElseThrow(() -> MappingErrors.parsing(
                                "The [path] property must be specified for field [" + lastName(path) + "]."))
                        .text();
                finish(given, "Mapping definition for [" + lastName(path) + "]");
                found.accept(new FieldAlias(path, FieldMapping.typed(type).put("path", target), placement));
            }
            default -> {
                var field = (FieldMapping) build(path, field(lastName(path), value), placement, analyzers);
                checkValues(field);
                found.accept(field);
            }
        }
    }

    private void object(String path, String type, JsonObject given, Placement placement) {
        ObjectNode definition = FieldMapping.typed(type);
        objectOptions(given, definition);
        if (type.equals("nested")) {
            for (String option : List.of("include_in_parent", "include_in_root")) {
                if (given.bool(option, false)) {
                    definition.put(option, true);
                }
            }
        }
        Optional<JsonValue> properties = given.get("properties");
        finish(given, "Mapping definition for [" + lastName(path) + "]");
        found.accept(new ObjectMapping(path, definition, placement));
        properties.ifPresent(children ->
                properties(path + ".", children, type.equals("nested") ? placement.within(path) : placement));
    }

    /** The options that an object shares with the top level. */
    static void objectOptions(JsonObject given, ObjectNode definition) {
        given.get("dynamic").ifPresent(value -> {
            if (value.text().equals("runtime")) {
                throw RequestException.unsupported("[dynamic: runtime] in a mapping");
            }
            definition.put(
                    "dynamic",
                    value.text().equalsIgnoreCase("strict") ? "strict" : Boolean.toString(Parameter.bool(value)));
        });
        if (!given.bool("enabled", true)) {
            definition.put("enabled", false);
        }
        // A field and an object may always share a path here, which is all that this option is used for.
        given.ignore("subobjects");
    }

    static void finish(JsonObject given, String owner) {
        String unknown = given.rest().entrySet().stream()
                .map(entry -> " [" + entry.getKey() + " : "
                        + (entry.getValue().node().isValueNode()
                                ? entry.getValue().node().asText()
                                : entry.getValue().json())
                        + "]")
                .collect(Collectors.joining());
        if (!unknown.isEmpty()) {
            throw MappingErrors.parsing(owner + " has unsupported parameters: " + unknown);
        }
    }

    private ObjectNode field(String name, JsonValue value) {
        JsonObject given = value.object();
        String type = given.get("type")
                .orElseThrow(() -> MappingErrors.parsing("no type specified for property [" + name + "]"))
                .text();
        FieldKind kind = FieldKind.named(type)
                .orElseThrow(() ->
                        MappingErrors.parsing("No handler for type [" + type + "] declared on field [" + name + "]"));
        ObjectNode definition = FieldMapping.typed(type);
        given.get("fields").filter(fields -> !fields.node().isEmpty()).ifPresent(fields -> {
            new TreeMap<>(fields.object().rest()).forEach((child, childValue) -> {
                if (child.contains(".") || childValue.node().has("copy_to")) {
                    throw MappingErrors.parsing("Field name [" + child + "] which is a multi field of [" + name
                            + "] cannot contain '.' or have [copy_to]");
                }
                definition.withObjectProperty("fields").set(child, field(child, childValue));
            });
        });
        given.refuse("script", "on_script_error", "fielddata_frequency_filter");
        given.rest().forEach((key, parameterValue) -> {
            Parameter parameter = Parameter.of(kind).get(key);
            if (parameter == null && kind == FieldKind.OPAQUE) {
                definition.set(key, parameterValue.node());
            } else if (parameter == null) {
                throw MappingErrors.parsing(
                        "unknown parameter [" + key + "] on mapper [" + name + "] of type [" + type + "]");
            } else if (!parameterValue.isNull()) {
                JsonNode checked = parameter.check().apply(parameterValue);
                if (!checked.equals(parameter.fallback())) {
                    definition.set(key, checked);
                }
            } else if (!Set.of("null_value", "normalizer", "similarity").contains(key)) {
                throw MappingErrors.parsing(
                        "[" + key + "] on mapper [" + name + "] of type [" + type + "] must not have a [null] value");
            }
        });
        checkAnalyzers(name, kind, definition);
        if (kind == FieldKind.SCALED_FLOAT
                && !(definition.path("scaling_factor").asDouble() > 0)) {
            throw RequestException.illegalArgument("Field [" + name + "] needs a positive [scaling_factor]");
        }
        return definition;
    }

    private void checkAnalyzers(String name, FieldKind kind, ObjectNode definition) {
        if (kind == FieldKind.OPAQUE) {
            return;
        }
        for (String parameter : List.of("analyzer", "search_analyzer", "search_quote_analyzer")) {
            JsonNode analyzer = definition.get(parameter);
            if (analyzer != null && analyzers.named(analyzer.asText()).isEmpty()) {
                throw RequestException.illegalArgument(
                        "analyzer [" + analyzer.asText() + "] has not been configured in mappings");
            }
        }
        JsonNode search = definition.path(definition.has("search_analyzer") ? "search_analyzer" : "analyzer");
        if (search.equals(definition.get("search_quote_analyzer"))) {
            definition.remove("search_quote_analyzer");
        }
        if (search.equals(definition.get("analyzer")) && !definition.has("search_quote_analyzer")) {
            definition.remove("search_analyzer");
        }
        if (kind == FieldKind.TOKEN_COUNT && !definition.has("analyzer")) {
            throw MappingErrors.parsing("Analyzer must be set for field [" + name + "] but wasn't.");
        }
        JsonNode normalizer = definition.get("normalizer");
        if (normalizer != null && !analyzers.hasNormalizer(normalizer.asText())) {
            throw MappingErrors.parsing("normalizer [" + normalizer.asText() + "] not found for field [" + name + "]");
        }
    }

    private static void checkValues(FieldMapping field) {
        if (field.kind().family() == FieldKind.Family.TEXT && field.flag("doc_values", false)) {
            throw MappingErrors.parsing(
                    "unknown parameter [doc_values] on mapper [" + field.name() + "] of type [text]");
        }
        JsonNode standIn = field.definition().path("null_value");
        if (standIn.isIntegralNumber() && !field.kind().holds(standIn.longValue())) {
            throw RequestException.illegalArgument("Value [" + standIn + "] is out of range for a " + field.typeName());
        }
        field.multiFields().forEach(PropertyParser::checkValues);
    }

    static String lastName(String path) {
        return path.substring(path.lastIndexOf('.') + 1);
    }
}
