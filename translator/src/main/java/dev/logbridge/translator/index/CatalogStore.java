package dev.logbridge.translator.index;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.platform.Metadata;
import dev.logbridge.platform.Namespace;
import dev.logbridge.translator.mapping.IndexSettings;
import dev.logbridge.translator.mapping.LiveMapping;
import dev.logbridge.translator.mapping.Mapping;
import dev.logbridge.translator.mapping.Property;
import dev.logbridge.translator.mapping.StoredMappings;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The catalog's form in the platform's metadata. Records are keyed by namespace id. A mapping is one whole record and
 * then numbered records of the fields that logs have added, so that a new field never rewrites the old ones.
 */
final class CatalogStore {
    private static final String INDEX = "index";
    private static final String MAPPING = "mapping";
    private static final String STREAM = "data-stream-members";

    private final Metadata metadata;
    private final Map<Namespace, Integer> additionCounts = new HashMap<>();

    CatalogStore(Metadata metadata) {
        this.metadata = metadata;
    }

    Optional<IndexEntry> readIndex(Namespace namespace, Function<Mapping, LiveMapping> bringToLife) {
        return metadata.get(INDEX, key(namespace)).map(text -> {
            JsonObject stored = parse(text).object();
            IndexSettings settings = IndexSettings.parse(stored.require("settings"));
            Mapping mapping =
                    StoredMappings.read(metadata.get(MAPPING, key(namespace)).orElseThrow(), settings);
            SortedMap<String, String> additions = metadata.list(additionsKind(namespace));
            for (String addition : additions.values()) {
                mapping = StoredMappings.readAdditions(mapping, addition);
            }
            additionCounts.put(namespace, additions.isEmpty() ? 0 : Integer.parseInt(additions.lastKey()));
            var aliases = new TreeMap<String, Alias>();
            for (JsonValue value : stored.require("aliases").array()) {
                Alias alias = Json.MAPPER.convertValue(value.node(), Alias.class);
                aliases.put(alias.name(), alias);
            }
            return new IndexEntry(
                    namespace, bringToLife.apply(mapping), settings, aliases, stored.bool("closed", false));
        });
    }

    NavigableMap<String, DataStream> readStreams() {
        var streams = new TreeMap<String, DataStream>();
        metadata.list(STREAM)
                .forEach((name, text) ->
                        streams.put(name, Json.MAPPER.convertValue(parse(text).node(), DataStream.class)));
        return streams;
    }

    Metadata.Change index(IndexEntry entry) {
        ObjectNode stored = Json.MAPPER.createObjectNode().put("closed", entry.closed());
        stored.set("settings", entry.settings().toJson(true));
        ArrayNode aliases = stored.putArray("aliases");
        for (Alias alias : entry.aliases().values()) {
            aliases.addObject()
                    .put("name", alias.name())
                    .put("filter", alias.filter())
                    .put("indexRouting", alias.indexRouting())
                    .put("searchRouting", alias.searchRouting())
                    .put("writeIndex", alias.writeIndex())
                    .put("hidden", alias.hidden());
        }
        return new Metadata.Change(INDEX, key(entry.namespace()), stored.toString());
    }

    /** @param mapping null removes it */
    List<Metadata.Change> mapping(Namespace namespace, @Nullable Mapping mapping) {
        var changes = new ArrayList<Metadata.Change>();
        changes.add(
                new Metadata.Change(MAPPING, key(namespace), mapping == null ? null : StoredMappings.write(mapping)));
        String kind = additionsKind(namespace);
        metadata.list(kind).keySet().forEach(key -> changes.add(new Metadata.Change(kind, key, null)));
        return changes;
    }

    Metadata.Change additions(Namespace namespace, List<Property> additions) {
        String number = String.format(Locale.ROOT, "%010d", additionCounts.merge(namespace, 1, Integer::sum));
        return new Metadata.Change(additionsKind(namespace), number, StoredMappings.writeAdditions(additions));
    }

    List<Metadata.Change> removal(Namespace namespace) {
        var changes = new ArrayList<>(mapping(namespace, null));
        changes.add(new Metadata.Change(INDEX, key(namespace), null));
        return changes;
    }

    /** @param stream null removes it */
    Metadata.Change stream(String name, @Nullable DataStream stream) {
        return new Metadata.Change(
                STREAM,
                name,
                stream == null ? null : Json.MAPPER.valueToTree(stream).toString());
    }

    private static String key(Namespace namespace) {
        return Integer.toString(namespace.id());
    }

    private static String additionsKind(Namespace namespace) {
        return "mapping-additions/" + namespace.id();
    }

    private static JsonValue parse(String text) {
        return Json.parse(text.getBytes(StandardCharsets.UTF_8));
    }
}
