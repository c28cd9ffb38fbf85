package dev.logbridge.translator.mapping;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.Limit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of an index at one moment. Immutable, and equal to any mapping that treats logs alike. */
public final class Mapping {
    private final ObjectNode root;
    private final PropertyTable table;
    private final IndexSettings settings;
    private final Analyzers analyzers;
    private volatile @Nullable Map<String, List<String>> copySources;

    /** @param root the top-level parameters, without {@code properties} */
    Mapping(ObjectNode root, PropertyTable table, IndexSettings settings, Analyzers analyzers) {
        this.root = root;
        this.table = table;
        this.settings = settings;
        this.analyzers = analyzers;
    }

    public static Mapping empty(IndexSettings settings) {
        IndexSettings relevant = relevant(settings);
        return new Mapping(
                Json.MAPPER.createObjectNode(), PropertyTable.of(List.of()), relevant, Analyzers.of(relevant));
    }

    /** Builds a new index's mapping from its templates, lowest first, and then its own. Later fields replace earlier. */
    public static Mapping of(IndexSettings settings, List<JsonValue> layers) {
        return MappingMerge.create(empty(settings), MappingLayers.combine(layers));
    }

    /** Those of an index's settings that decide how logs are read. */
    public static IndexSettings relevant(IndexSettings settings) {
        return settings.filter(key -> key.startsWith("index.analysis.")
                || key.startsWith("index.mapping.")
                || key.startsWith("index.max_ngram_diff")
                || key.startsWith("index.max_shingle_diff"));
    }

    /** Applies a change as {@code PUT _mapping} does. */
    public Mapping merge(JsonValue change) {
        Mapping merged = MappingMerge.update(this, MappingLayers.withoutType(change));
        if (merged.size() > size()) {
            Limit.FIELDS.check(merged.size());
        }
        return merged;
    }

    int size() {
        return table.size();
    }

    public Mapping withSettings(IndexSettings changed) {
        return relevant(changed).equals(settings) ? this : StoredMappings.read(StoredMappings.write(this), changed);
    }

    /** Adds properties at free paths, in time that does not depend on how many there are already. */
    public Mapping plus(List<Property> additions) {
        return new Mapping(root, table.plus(additions), settings, analyzers);
    }

    /** A copy for looking up single paths, which can grow without affecting this mapping. */
    Mapping draft() {
        return new Mapping(root, table.draft(), settings, analyzers);
    }

    /** A field, a multi-field, a meta field, a key of a flattened field, or the target of an alias. */
    public Optional<FieldMapping> field(String name) {
        Property leaf = table.leaf(name);
        if (leaf instanceof FieldAlias alias) {
            leaf = table.leaf(alias.target());
        }
        if (leaf instanceof FieldMapping field) {
            return Optional.of(field);
        }
        for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
            Property parent = table.leaf(name.substring(0, dot));
            if (parent instanceof FieldAlias alias) {
                parent = table.leaf(alias.target());
            }
            if (parent instanceof FieldMapping field && field.kind() == FieldKind.FLATTENED) {
                return Optional.of(field.keyed(field.name() + name.substring(dot)));
            }
        }
        return Optional.ofNullable(MetaFields.named(name));
    }

    /** The field, multi-field or alias at exactly this path. */
    public Optional<Property> leaf(String path) {
        return Optional.ofNullable(table.leaf(path));
    }

    /** The names of fields and aliases that match, in order. Meta fields match only by their exact names. */
    public List<String> matching(String pattern) {
        if (!Wildcards.isPattern(pattern)) {
            return field(pattern).isPresent() ? List.of(pattern) : List.of();
        }
        return table.leaves(Wildcards.prefix(pattern))
                .map(Property::path)
                .filter(path -> Wildcards.matches(pattern, path))
                .toList();
    }

    /** Every field and multi-field, by name. */
    public List<FieldMapping> fields() {
        return fieldsStartingWith("");
    }

    public List<FieldMapping> fieldsUnder(String objectPath) {
        return fieldsStartingWith(objectPath + ".");
    }

    private List<FieldMapping> fieldsStartingWith(String prefix) {
        return table.leaves(prefix)
                .filter(FieldMapping.class::isInstance)
                .map(FieldMapping.class::cast)
                .toList();
    }

    public Optional<ObjectMapping> object(String path) {
        return Optional.ofNullable(table.object(path));
    }

    public boolean isNested(String path) {
        return object(path).filter(ObjectMapping::nested).isPresent();
    }

    /** The nearest nested object strictly above a path. */
    public Optional<String> nestedPathOf(String path) {
        for (int dot = path.lastIndexOf('.'); dot > 0; dot = path.lastIndexOf('.', dot - 1)) {
            if (isNested(path.substring(0, dot))) {
                return Optional.of(path.substring(0, dot));
            }
        }
        return Optional.empty();
    }

    /** The places in a source that give the field its values: its own, and those copied to it. */
    public List<String> sourcePaths(FieldMapping field) {
        Map<String, List<String>> sources = copySources;
        if (sources == null) {
            sources = new HashMap<>();
            for (FieldMapping source : fields()) {
                for (String target : source.copyTo()) {
                    sources.computeIfAbsent(target, _ -> new ArrayList<>()).add(source.name());
                }
            }
            copySources = sources;
        }
        return Stream.concat(
                        Stream.of(field.sourcePath()), sources.getOrDefault(field.sourcePath(), List.of()).stream())
                .toList();
    }

    public boolean sourceEnabled() {
        return root.path("_source").path("enabled").asBoolean(true);
    }

    public boolean routingRequired() {
        return root.path("_routing").path("required").asBoolean(false);
    }

    /** False if logs are only stored, with no field read from them. */
    public boolean enabled() {
        return root.path("enabled").asBoolean(true);
    }

    /** What happens to unknown fields in the object at this path, which is empty for the top level. */
    public Dynamic dynamic(String objectPath) {
        for (int end = objectPath.length(); end > 0; end = objectPath.lastIndexOf('.', end - 1)) {
            Optional<Dynamic> own = object(objectPath.substring(0, end)).flatMap(ObjectMapping::dynamic);
            if (own.isPresent()) {
                return own.get();
            }
        }
        return Dynamic.of(root).orElse(Dynamic.TRUE);
    }

    public Analyzers analyzers() {
        return analyzers;
    }

    /** Those of the index's settings that decide how logs are read. */
    public IndexSettings settings() {
        return settings;
    }

    /** The document that {@code GET _mapping} gives. */
    public ObjectNode toJson() {
        ObjectNode document = root.deepCopy();
        var parents = new HashMap<String, ObjectNode>(Map.of("", document));
        table.properties()
                .filter(property -> !property.placement().stray())
                .sorted(Comparator.comparing(Property::path))
                .forEach(property -> {
                    int dot = property.path().lastIndexOf('.');
                    ObjectNode parent = parents.get(property.path().substring(0, Math.max(dot, 0)));
                    if (parent == null) {
                        return;
                    }
                    if (parent.path("type").asText().equals("object")) {
                        parent.remove("type");
                    }
                    ObjectNode shown = property.definition().deepCopy();
                    hideIndexDefault(shown);
                    parent.withObjectProperty("properties").set(property.path().substring(dot + 1), shown);
                    if (property instanceof ObjectMapping) {
                        parents.put(property.path(), shown);
                    }
                });
        return document;
    }

    /** Elasticsearch shows this parameter whenever it was given, except on dates and addresses. */
    private void hideIndexDefault(ObjectNode definition) {
        boolean fallback = settings.bool("index.mapping.ignore_malformed", false);
        if (Set.of("date", "date_nanos", "ip").contains(definition.path("type").asText())
                && definition.path("ignore_malformed").asBoolean(fallback) == fallback) {
            definition.remove("ignore_malformed");
        }
    }

    public void writeTo(JsonGenerator json) throws IOException {
        Json.MAPPER.writeTree(json, toJson());
    }

    ObjectNode root() {
        return root;
    }

    PropertyTable table() {
        return table;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Mapping mapping
                && table.digest().equals(mapping.table.digest())
                && settings.equals(mapping.settings)
                && root.equals(mapping.root);
    }

    @Override
    public int hashCode() {
        return table.digest().hashCode();
    }
}
