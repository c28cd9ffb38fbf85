package dev.logbridge.gateway.migration.copy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.gateway.migration.flags.Flag;
import dev.logbridge.gateway.migration.flags.Flags;
import dev.logbridge.translator.index.DataStream;
import dev.logbridge.translator.mapping.Wildcards;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The names that an Elasticsearch has at one moment.
 *
 * @param members for each index, alias and data stream, the indices that it stands for
 * @param deleted the ids of indices that were deleted lately, on purpose
 */
public record Topology(
        Map<String, Remote> indices,
        NavigableMap<String, List<String>> members,
        Map<String, DataStream> streams,
        Set<String> deleted) {
    public static final Topology EMPTY = new Topology(Map.of(), new TreeMap<>(), Map.of(), Set.of());

    static final String REQUEST = "/_cluster/state/version,metadata?filter_path=state_uuid,metadata.data_stream,"
            + "metadata.index-graveyard.tombstones.index.index_uuid,"
            + Stream.of(
                            "version",
                            "state",
                            "aliases",
                            "settings.index.uuid",
                            "settings.index.hidden",
                            "settings.index.creation_date")
                    .map(part -> "metadata.indices.*." + part)
                    .collect(Collectors.joining(","));

    /** @param definition rises with every change to the mapping, settings, aliases or state */
    public record Remote(
            String name,
            String uuid,
            long definition,
            long created,
            boolean closed,
            boolean hidden,
            List<String> aliases,
            @Nullable String stream) {
        public boolean matches(String pattern) {
            return Flag.covers(pattern, name) || (stream != null && Flag.covers(pattern, stream));
        }

        public Flag flag(Flags flags) {
            return flags.of(name, stream);
        }
    }

    static Topology parse(JsonNode metadata) {
        var members = new TreeMap<String, List<String>>();
        var streams = new HashMap<String, DataStream>();
        var streamOf = new HashMap<String, String>();
        metadata.at("/data_stream/data_stream").forEachEntry((name, stream) -> {
            List<String> backing = stream.path("indices").findValuesAsText("index_name");
            streams.put(
                    name,
                    new DataStream(
                            name,
                            stream.at("/timestamp_field/name").asText("@timestamp"),
                            backing,
                            stream.path("generation").asLong()));
            members.put(name, backing);
            backing.forEach(index -> streamOf.put(index, name));
        });
        var streamAliases = new HashMap<String, List<String>>();
        metadata.at("/data_stream/data_stream_aliases")
                .forEachEntry((alias, options) -> options.path("data_streams")
                        .forEach(stream -> streamAliases
                                .computeIfAbsent(stream.asText(), _ -> new ArrayList<>())
                                .add(alias)));
        var indices = new TreeMap<String, Remote>();
        metadata.path("indices").forEachEntry((name, index) -> {
            JsonNode settings = index.at("/settings/index");
            var aliases = new ArrayList<>(streamAliases.getOrDefault(streamOf.get(name), List.of()));
            index.path("aliases").forEach(alias -> aliases.add(alias.asText()));
            indices.put(
                    name,
                    new Remote(
                            name,
                            settings.path("uuid").asText(),
                            index.path("version").asLong(),
                            settings.path("creation_date").asLong(),
                            index.path("state").asText().equals("close"),
                            settings.path("hidden").asBoolean(),
                            aliases,
                            streamOf.get(name)));
            members.put(name, List.of(name));
            aliases.forEach(alias ->
                    members.computeIfAbsent(alias, _ -> new ArrayList<>()).add(name));
        });
        return new Topology(
                indices,
                members,
                streams,
                Set.copyOf(metadata.path("index-graveyard").findValuesAsText("index_uuid")));
    }

    public Optional<Remote> index(String name) {
        return Optional.ofNullable(indices.get(name));
    }

    /** The indices behind one name. */
    public List<Remote> behind(String name) {
        return members.getOrDefault(name, List.of()).stream()
                .map(indices::get)
                .filter(Objects::nonNull)
                .toList();
    }

    /**
     * The indices that a search of these terms reads. Where versions of Elasticsearch differ this gives too many, which
     * only keeps a search on Elasticsearch.
     */
    public SortedMap<String, Remote> resolve(List<String> terms, boolean hidden, boolean closed) {
        var found = new TreeMap<String, Remote>();
        boolean afterWildcard = false;
        for (String term : terms) {
            if (afterWildcard && term.startsWith("-")) {
                String excluded = term.substring(1);
                found.values()
                        .removeIf(index -> Wildcards.matches(excluded, index.name())
                                || (index.stream() != null && Wildcards.matches(excluded, index.stream())));
            } else if (Wildcards.isPattern(term)) {
                afterWildcard = true;
                String prefix = Wildcards.prefix(term);
                for (String name :
                        members.subMap(prefix, prefix + Character.MAX_VALUE).keySet()) {
                    Remote itself = indices.get(name);
                    if (Wildcards.matches(term, name)
                            && (itself == null || !itself.hidden() || hidden || term.startsWith("."))) {
                        behind(name).stream()
                                .filter(index -> closed || !index.closed())
                                .forEach(index -> found.put(index.name(), index));
                    }
                }
            } else {
                behind(term).forEach(index -> found.put(index.name(), index));
            }
        }
        return found;
    }
}
