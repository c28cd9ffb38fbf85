package dev.logbridge.translator.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.translator.index.Alias;
import dev.logbridge.translator.mapping.IndexSettings;
import dev.logbridge.translator.mapping.Mapping;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What a template or a request says a new index should be.
 *
 * @param mappings layers, of which later ones win
 */
record IndexDefinition(IndexSettings settings, List<JsonValue> mappings, SortedMap<String, Alias> aliases) {
    static final IndexDefinition EMPTY = new IndexDefinition(IndexSettings.EMPTY, List.of(), new TreeMap<>());

    /** Reads {@code settings}, {@code mappings} and {@code aliases}, and leaves other keys to the caller. */
    static IndexDefinition parse(JsonObject body) {
        var aliases = new TreeMap<String, Alias>();
        body.get("aliases")
                .ifPresent(all -> all.object()
                        .rest()
                        .forEach((name, alias) -> aliases.put(name, AliasJson.parse(name, alias.object()))));
        return new IndexDefinition(
                SettingRules.validated(
                        body.get("settings").map(IndexSettings::parse).orElse(IndexSettings.EMPTY)),
                body.get("mappings").map(mapping -> mapping.object().value()).stream()
                        .toList(),
                aliases);
    }

    IndexDefinition overriddenBy(IndexDefinition other) {
        var allAliases = new TreeMap<>(aliases);
        allAliases.putAll(other.aliases);
        return new IndexDefinition(
                settings.merge(other.settings),
                Stream.concat(mappings.stream(), other.mappings.stream()).toList(),
                allAliases);
    }

    /** Fails if no index could be made from this. */
    Mapping mapping() {
        return Mapping.of(settings, mappings);
    }

    /** A template's own definition, with the parts that it lacks left out. */
    ObjectNode toJson(boolean flatSettings) {
        ObjectNode json = TreeReply.object();
        if (!settings.keys().isEmpty()) {
            json.set("settings", TreeReply.treeOf(settings, flatSettings));
        }
        mappings.forEach(mapping -> json.set("mappings", mapping.node()));
        if (!aliases.isEmpty()) {
            json.set("aliases", AliasJson.toJson(aliases.values()));
        }
        return json;
    }
}
