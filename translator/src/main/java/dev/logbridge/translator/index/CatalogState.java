package dev.logbridge.translator.index;

import dev.logbridge.translator.mapping.Wildcards;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Every name in the catalog at one moment. */
final class CatalogState {
    final NavigableMap<String, IndexEntry> entries;
    final NavigableMap<String, DataStream> streams;
    /** The names of the indices behind each alias. */
    final NavigableMap<String, List<String>> aliases = new TreeMap<>();

    private final Map<String, String> streamOfIndex = new HashMap<>();

    CatalogState(NavigableMap<String, IndexEntry> entries, NavigableMap<String, DataStream> streams) {
        this.entries = entries;
        this.streams = streams;
        entries.forEach((name, entry) -> entry.aliases()
                .keySet()
                .forEach(alias ->
                        aliases.computeIfAbsent(alias, _ -> new ArrayList<>()).add(name)));
        streams.forEach((name, stream) -> stream.indices().forEach(index -> streamOfIndex.put(index, name)));
    }

    boolean exists(String name) {
        return entries.containsKey(name) || aliases.containsKey(name) || streams.containsKey(name);
    }

    IndexEntry entry(String name) {
        IndexEntry entry = entries.get(name);
        if (entry == null) {
            throw IndexNames.notFound(name);
        }
        return entry;
    }

    Index index(String name) {
        IndexEntry entry = entry(name);
        return new Index(
                name,
                entry.namespace(),
                entry.mapping().current(),
                entry.settings(),
                entry.aliases(),
                streamOfIndex.get(name),
                entry.closed());
    }

    String streamOrSelf(String index) {
        return streamOfIndex.getOrDefault(index, index);
    }

    Alias alias(String index, String alias) {
        return Objects.requireNonNull(entry(index).aliases().get(alias));
    }

    /** The indices that a name stands for, or none. */
    List<String> members(String name) {
        if (entries.containsKey(name)) {
            return List.of(name);
        }
        DataStream stream = streams.get(name);
        return stream != null ? stream.indices() : aliases.getOrDefault(name, List.of());
    }

    boolean isHidden(String name) {
        List<String> aliased = aliases.get(name);
        if (aliased != null) {
            return alias(aliased.getFirst(), name).isHidden();
        }
        return entries.containsKey(name) && entry(name).hidden();
    }

    Stream<String> namesMatching(String pattern) {
        String prefix = Wildcards.prefix(pattern);
        return Stream.of(entries, aliases, streams)
                .flatMap(names ->
                        names.navigableKeySet().tailSet(prefix).stream().takeWhile(name -> name.startsWith(prefix)))
                .filter(name -> Wildcards.matches(pattern, name));
    }
}
