package dev.logbridge.translator.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.time.DateFormat;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Applies a mapping document to a mapping. What is there may gain parameters and children, but never changes type. */
final class MappingMerge {
    private static final int DEFAULT_DEPTH_LIMIT = 20;

    private final Mapping base;
    private final Map<String, Property> leaves = new HashMap<>();
    private final Map<String, Property> objects = new HashMap<>();

    private MappingMerge(Mapping base) {
        this.base = base;
        base.table().properties().forEach(property -> peers(property).put(property.path(), property));
    }

    static Mapping create(Mapping empty, JsonValue definition) {
        var merge = new MappingMerge(empty);
        Mapping created;
        try {
            created = merge.read(definition);
        } catch (RequestException e) {
            throw e.isRefusal()
                    ? e
                    : MappingErrors.parsing("Failed to parse mapping [_doc]: " + e.reason())
                            .causedBy(e);
        }
        return merge.checked(created);
    }

    static Mapping update(Mapping base, JsonValue change) {
        var merge = new MappingMerge(base);
        return merge.checked(merge.read(change));
    }

    private Mapping read(JsonValue change) {
        try {
            return merge(change.object());
        } catch (RequestException e) {
            throw e.type().equals("parsing_exception") ? MappingErrors.parsing(e.reason()) : e;
        }
    }

    private Mapping checked(Mapping merged) {
        leaves.values().forEach(leaf -> checkReferences(leaf, merged));
        return merged;
    }

    private Mapping merge(JsonObject change) {
        ObjectNode root = mergeRoot(change);
        Optional<JsonValue> properties = change.get("properties");
        PropertyParser.finish(change, "Root mapping definition");
        properties.ifPresent(
                value -> new PropertyParser(base.analyzers(), this::add).properties("", value, Placement.DECLARED));
        PropertyTable table = PropertyTable.of(Stream.concat(objects.values().stream(), leaves.values().stream())
                .toList());
        return new Mapping(root, table, base.settings(), base.analyzers());
    }

    private ObjectNode mergeRoot(JsonObject change) {
        ObjectNode root = base.root().deepCopy();
        PropertyParser.objectOptions(change, root);
        change.refuse("runtime");
        change.get("_meta")
                .ifPresent(meta -> root.set("_meta", meta.object().value().node()));
        for (String flag : List.of("date_detection", "numeric_detection")) {
            change.get(flag).ifPresent(value -> root.put(flag, value.bool()));
        }
        change.get("dynamic_date_formats").or(() -> change.get("date_formats")).ifPresent(formats -> {
            List<String> patterns = formats.texts().equals(List.of("none")) ? List.of() : formats.texts();
            patterns.forEach(DateFormat::of);
            root.set("dynamic_date_formats", Json.MAPPER.valueToTree(patterns));
        });
        change.get("dynamic_templates").ifPresent(templates -> {
            ArrayNode shown = root.putArray("dynamic_templates");
            templates
                    .array()
                    .forEach(template ->
                            shown.add(DynamicTemplate.parse(template).toJson()));
        });
        change.get("_source").map(JsonValue::object).ifPresent(source -> {
            source.ignore("mode");
            for (String filter : List.of("includes", "excludes")) {
                if (source.get(filter).filter(paths -> !paths.texts().isEmpty()).isPresent()) {
                    throw RequestException.unsupported("[_source." + filter + "] in a mapping");
                }
            }
            metaFlag(root, "_source", source, "enabled", true);
        });
        change.get("_routing").ifPresent(value -> metaFlag(root, "_routing", value.object(), "required", false));
        change.get("_field_names").ifPresent(value -> metaFlag(root, "_field_names", value.object(), "enabled", true));
        change.get("_data_stream_timestamp")
                .ifPresent(value -> metaFlag(root, "_data_stream_timestamp", value.object(), "enabled", false));
        change.get("_all").ifPresent(all -> {
            if (all.object().bool("enabled", true)) {
                throw RequestException.unsupported("the [_all] field");
            }
        });
        return root;
    }

    private void metaFlag(ObjectNode root, String field, JsonObject given, String flag, boolean fallback) {
        boolean value = given.bool(flag, fallback);
        PropertyParser.finish(given, "Mapping definition for [" + field + "]");
        // An index that has no mapping yet may still be given any.
        boolean settled = !base.root().isEmpty() || !leaves.isEmpty() || !objects.isEmpty();
        if (settled && value != root.path(field).path(flag).asBoolean(fallback)) {
            throw conflict(field, flag, !value, value);
        }
        if (value != fallback) {
            root.putObject(field).put(flag, value);
        }
    }

    private Map<String, Property> peers(Property property) {
        return property instanceof ObjectMapping ? objects : leaves;
    }

    private void add(Property added) {
        String path = added.path();
        int depthLimit = base.settings().intValue("index.mapping.depth.limit", DEFAULT_DEPTH_LIMIT);
        if (added instanceof ObjectMapping && path.chars().filter(c -> c == '.').count() + 2 > depthLimit) {
            throw RequestException.illegalArgument(
                    "Limit of mapping depth [" + depthLimit + "] has been exceeded due to object field [" + path + "]");
        }
        if (MetaFields.named(path) != null) {
            throw MappingErrors.parsing("Field [" + path + "] is defined more than once");
        }
        Property rival = (added instanceof ObjectMapping ? leaves : objects).get(path);
        if (rival != null && !rival.placement().stray()) {
            throw RequestException.illegalArgument(
                    "can't merge a non object mapping [" + path + "] with an object mapping");
        }
        peers(added)
                .merge(
                        path,
                        added,
                        (existing, _) -> PropertyParser.build(
                                path,
                                mergeDefinitions(path, existing.definition(), added.definition()),
                                added.placement(),
                                base.analyzers()));
    }

    private static ObjectNode mergeDefinitions(String path, ObjectNode existing, ObjectNode added) {
        String type = existing.path("type").asText();
        String addedType = added.path("type").asText();
        if (!type.equals(addedType)) {
            throw RequestException.illegalArgument(
                    "mapper [" + path + "] cannot be changed from type [" + type + "] to [" + addedType + "]");
        }
        if (type.equals("object") || type.equals("nested")) {
            for (String fixed : List.of("enabled", "include_in_parent", "include_in_root")) {
                if (added.has(fixed) && !existing.has(fixed)) {
                    throw RequestException.illegalArgument(
                            "the [" + fixed + "] parameter can't be updated for the object mapping [" + path + "]");
                }
            }
            return existing.deepCopy().setAll(added);
        }
        for (Parameter parameter : Parameter.of(FieldMapping.kindOf(existing)).values()) {
            JsonNode before = existing.has(parameter.name()) ? existing.get(parameter.name()) : parameter.fallback();
            JsonNode after = added.has(parameter.name()) ? added.get(parameter.name()) : parameter.fallback();
            boolean dropsNorms = parameter.name().equals("norms") && BooleanNode.FALSE.equals(after);
            boolean setsConstant = parameter.name().equals("value") && before == null;
            if (!parameter.updatable() && !dropsNorms && !setsConstant && !Objects.equals(before, after)) {
                throw conflict(
                        path,
                        parameter.name(),
                        before == null ? "null" : before.asText(),
                        after == null ? "null" : after.asText());
            }
        }
        ObjectNode merged = added.deepCopy();
        existing.path("fields")
                .forEachEntry((name, field) -> merged.withObjectProperty("fields")
                        .set(
                                name,
                                added.path("fields").get(name) instanceof ObjectNode changed
                                        ? mergeDefinitions(path + "." + name, (ObjectNode) field, changed)
                                        : field));
        return merged;
    }

    private static RequestException conflict(String field, String parameter, Object before, Object after) {
        return RequestException.illegalArgument("Mapper for [" + field + "] conflicts with existing mapper:\n\tCannot"
                + " update parameter [" + parameter + "] from [" + before + "] to [" + after + "]");
    }

    private static void checkReferences(Property leaf, Mapping mapping) {
        String nested = leaf.placement().nestedPath();
        if (leaf instanceof FieldAlias alias) {
            String problem = "Invalid [path] value [" + alias.target() + "] for field alias [" + alias.path() + "]: ";
            if (!(mapping.table().leaf(alias.target()) instanceof FieldMapping target)) {
                throw MappingErrors.parsing(problem + "an alias must refer to an existing field in the mappings.");
            }
            if (!Objects.equals(nested, target.placement().nestedPath())) {
                throw RequestException.illegalArgument(
                        problem + "an alias must have the same nested scope as its target.");
            }
        } else if (leaf instanceof FieldMapping field) {
            for (String target : field.copyTo()) {
                Property existing = mapping.table().leaf(target);
                if (existing == null ? mapping.object(target).isPresent() : PropertyTable.isMultiField(existing)) {
                    throw RequestException.illegalArgument(
                            "Cannot copy to field [" + target + "] since it is mapped as an object or a multi-field");
                }
                String scope = mapping.nestedPathOf(target).orElse(null);
                if (scope != null && (nested == null || !(nested + ".").startsWith(scope + "."))) {
                    throw RequestException.illegalArgument("Illegal combination of [copy_to] and [nested] mappings:"
                            + " [copy_to] may only copy data to the current nested document or any of its parents");
                }
            }
        }
    }
}
