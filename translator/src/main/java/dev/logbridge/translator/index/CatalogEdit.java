package dev.logbridge.translator.index;

import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.platform.Metadata;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.Platform;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.translator.access.Right;
import dev.logbridge.translator.mapping.IndexSettings;
import dev.logbridge.translator.mapping.LiveMapping;
import dev.logbridge.translator.mapping.Mapping;
import dev.logbridge.translator.mapping.StoredMappings;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Changes to the catalog that take effect together, or not at all. Reads see the changes made so far. */
public final class CatalogEdit {
    /** The namespace of an index that is still to be created. */
    private static final int UNASSIGNED = -1;

    private static final String VERSION_ID = "7100299";

    private final CatalogState before;
    private final long now;
    private final Function<Mapping, LiveMapping> bringToLife;
    private final NavigableMap<String, IndexEntry> entries;
    private final NavigableMap<String, DataStream> streams;
    private final Map<String, Mapping> mappings = new HashMap<>();
    private final List<Metadata.Change> otherChanges = new ArrayList<>();

    CatalogEdit(CatalogState before, long now, Function<Mapping, LiveMapping> bringToLife) {
        this.before = before;
        this.now = now;
        this.bringToLife = bringToLife;
        this.entries = new TreeMap<>(before.entries);
        this.streams = new TreeMap<>(before.streams);
    }

    /** An index made by this edit has no usable namespace yet: read it from the catalog afterwards. */
    public Optional<Index> index(String name) {
        String stream = streams.values().stream()
                .filter(candidate -> candidate.indices().contains(name))
                .map(DataStream::name)
                .findFirst()
                .orElse(null);
        return Optional.ofNullable(entries.get(name))
                .map(entry -> new Index(
                        name,
                        entry.namespace(),
                        mapping(name),
                        entry.settings(),
                        entry.aliases(),
                        stream,
                        entry.closed()));
    }

    public Optional<DataStream> dataStream(String name) {
        return Optional.ofNullable(streams.get(name));
    }

    public boolean exists(String name) {
        return entries.containsKey(name)
                || streams.containsKey(name)
                || entries.values().stream().anyMatch(entry -> entry.aliases().containsKey(name));
    }

    /** @param mappingLayers from templates, lowest first, and then from the request */
    public void create(String name, IndexSettings settings, List<JsonValue> mappingLayers) {
        checkFree(name);
        create(name, settings, Mapping.of(IndexSettings.EMPTY.merge(settings), mappingLayers));
    }

    public void create(String name, IndexSettings settings, Mapping mapping) {
        checkFree(name);
        UUID uuid = UUID.randomUUID();
        byte[] id = ByteBuffer.allocate(16)
                .putLong(uuid.getMostSignificantBits())
                .putLong(uuid.getLeastSignificantBits())
                .array();
        IndexSettings complete = IndexSettings.EMPTY
                .with("number_of_shards", "1")
                .with("number_of_replicas", "1")
                .with("provided_name", name)
                .with("creation_date", Long.toString(now))
                .merge(settings)
                .with("uuid", Base64.getUrlEncoder().withoutPadding().encodeToString(id))
                .with("version.created", VERSION_ID);
        // A copy, because a mapping that two indices share could not grow in place for both.
        Mapping own = StoredMappings.read(StoredMappings.write(mapping), complete);
        put(new IndexEntry(new Namespace(UNASSIGNED, name), bringToLife.apply(own), complete, new TreeMap<>(), false));
        mappings.put(name, own);
    }

    private void checkFree(String name) {
        IndexNames.validateIndex(name);
        IndexEntry existing = entries.get(name);
        if (existing != null) {
            String uuid = existing.settings().get("index.uuid").orElse("_na_");
            throw IndexNames.about(
                            name,
                            400,
                            "resource_already_exists_exception",
                            "index [" + name + "/" + uuid + "] already exists")
                    .with("index_uuid", uuid);
        }
        if (exists(name)) {
            throw IndexNames.invalidIndex(
                    name, "already exists as " + (streams.containsKey(name) ? "data stream" : "alias"));
        }
    }

    public void putMapping(String name, JsonValue change) {
        mappings.put(name, mapping(name).merge(change));
    }

    /** Replaces all of an index's settings. */
    public void setSettings(String name, IndexSettings settings) {
        IndexEntry entry = entry(name);
        Mapping mapping = mapping(name).withSettings(settings);
        if (!mapping.equals(mapping(name))) {
            mapping.fields().forEach(field -> {
                field.indexAnalyzer();
                field.searchQuoteAnalyzer();
            });
            mappings.put(name, mapping);
        }
        put(new IndexEntry(entry.namespace(), entry.mapping(), settings, entry.aliases(), entry.closed()));
    }

    public void putAlias(String name, Alias alias) {
        IndexNames.validateAlias(alias.name());
        changeAliases(name, aliases -> aliases.put(alias.name(), alias));
    }

    public void removeAlias(String name, String alias) {
        changeAliases(name, aliases -> aliases.remove(alias));
    }

    private void changeAliases(String name, Consumer<Map<String, Alias>> change) {
        IndexEntry entry = entry(name);
        var aliases = new TreeMap<>(entry.aliases());
        change.accept(aliases);
        put(new IndexEntry(entry.namespace(), entry.mapping(), entry.settings(), aliases, entry.closed()));
    }

    public void setClosed(String name, boolean closed) {
        IndexEntry entry = entry(name);
        put(new IndexEntry(entry.namespace(), entry.mapping(), entry.settings(), entry.aliases(), closed));
    }

    /** Also takes it out of its data stream. */
    public void delete(String name) {
        entry(name);
        entries.remove(name);
        mappings.remove(name);
    }

    public void putDataStream(DataStream stream) {
        streams.put(stream.name(), stream);
    }

    public void removeDataStream(String name) {
        streams.remove(name);
    }

    /** Stores a record of the caller's own with the rest. */
    public void also(Metadata.Change change) {
        otherChanges.add(change);
    }

    private IndexEntry entry(String name) {
        IndexEntry entry = entries.get(name);
        if (entry == null) {
            throw IndexNames.notFound(name);
        }
        return entry;
    }

    private void put(IndexEntry entry) {
        // Read now, so that a bad value fails this edit and not every later request.
        entry.hidden();
        entry.settings().bool("index.mapping.coerce", true);
        entry.settings().bool("index.mapping.ignore_malformed", false);
        entries.put(entry.namespace().name(), entry);
    }

    private Mapping mapping(String name) {
        return mappings.getOrDefault(name, entry(name).mapping().current());
    }

    /** Stores the changes and gives the new state. The namespaces of deleted indices are the caller's to remove. */
    CatalogState commit(Platform platform, CatalogStore store) {
        streams.replaceAll((_, stream) -> withoutDeleted(stream));
        var after = new CatalogState(entries, streams);
        authorize(after);
        check(after);
        var created = new ArrayList<Namespace>();
        try {
            for (IndexEntry entry : List.copyOf(entries.values())) {
                if (entry.namespace().id() == UNASSIGNED) {
                    // One that is there belongs to a deleted index, or to a creation that was cut short.
                    platform.namespace(entry.namespace().name()).ifPresent(platform::deleteNamespace);
                    Namespace namespace =
                            platform.createNamespace(entry.namespace().name());
                    created.add(namespace);
                    put(new IndexEntry(namespace, entry.mapping(), entry.settings(), entry.aliases(), entry.closed()));
                }
            }
            List<Metadata.Change> changes = changes(store);
            if (!changes.isEmpty()) {
                platform.metadata().apply(changes);
            }
        } catch (PlatformException e) {
            created.forEach(platform::deleteNamespace);
            throw e;
        }
        mappings.forEach((name, mapping) -> entry(name).mapping().replace(mapping));
        return new CatalogState(entries, streams);
    }

    /** Judges an edit by what it changed, whichever request made it. A first write may create its index. */
    private void authorize(CatalogState after) {
        Permitted administered = Permitted.in(before, Right.ADMIN);
        before.entries.forEach((name, old) -> {
            if (!old.equals(entries.get(name)) || mappings.containsKey(name)) {
                administered.require(name);
            }
        });
        Permitted writable = Permitted.in(after, Right.WRITE);
        entries.keySet().stream()
                .filter(name -> !before.entries.containsKey(name))
                .forEach(writable::require);
    }

    private DataStream withoutDeleted(DataStream stream) {
        if (!entries.containsKey(stream.indices().getLast())) {
            throw RequestException.illegalArgument("index [" + stream.indices().getLast()
                    + "] is the write index for data stream [" + stream.name() + "] and cannot be deleted");
        }
        List<String> left =
                stream.indices().stream().filter(entries::containsKey).toList();
        return new DataStream(stream.name(), stream.timestampField(), left, stream.generation());
    }

    private static void check(CatalogState state) {
        state.aliases.forEach((alias, indices) -> {
            if (state.entries.containsKey(alias) || state.streams.containsKey(alias)) {
                throw IndexNames.invalidAlias(alias, "an index exists with the same name as the alias");
            }
            List<String> writers = indices.stream()
                    .filter(index -> state.alias(index, alias).isWriteIndex())
                    .toList();
            if (writers.size() > 1) {
                throw RequestException.illegalArgument(
                        "alias [" + alias + "] has more than one write index [" + String.join(",", writers) + "]");
            }
            if (indices.stream()
                            .map(index -> state.alias(index, alias).isHidden())
                            .distinct()
                            .count()
                    > 1) {
                throw RequestException.illegalArgument(
                        "alias [" + alias + "] must have the same is_hidden setting on all indices");
            }
        });
    }

    private List<Metadata.Change> changes(CatalogStore store) {
        var changes = new ArrayList<>(otherChanges);
        before.entries.forEach((name, old) -> {
            if (!entries.containsKey(name) || !entry(name).namespace().equals(old.namespace())) {
                changes.addAll(store.removal(old.namespace()));
            }
        });
        entries.forEach((name, entry) -> {
            if (!entry.equals(before.entries.get(name))) {
                changes.add(store.index(entry));
            }
        });
        mappings.forEach(
                (name, mapping) -> changes.addAll(store.mapping(entry(name).namespace(), mapping)));
        Stream.concat(before.streams.keySet().stream(), streams.keySet().stream())
                .distinct()
                .filter(name -> !Objects.equals(before.streams.get(name), streams.get(name)))
                .forEach(name -> changes.add(store.stream(name, streams.get(name))));
        return changes;
    }
}
