package dev.logbridge.translator.mapping;

import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable set of properties by path that grows without being copied. Successive tables share their maps: each
 * entry is numbered, and a table sees only the entries below its own size. Callers serialise {@link #plus}.
 */
final class PropertyTable {
    private record Entry(Property property, int number) {}

    private final ConcurrentSkipListMap<String, Entry> leaves;
    private final ConcurrentSkipListMap<String, Entry> objects;
    private final AtomicInteger sharedSize;
    private final int size;
    private final UUID digest;
    private final @Nullable PropertyTable underDraft;

    private PropertyTable(
            ConcurrentSkipListMap<String, Entry> leaves,
            ConcurrentSkipListMap<String, Entry> objects,
            AtomicInteger sharedSize,
            UUID digest,
            @Nullable PropertyTable underDraft) {
        this.underDraft = underDraft;
        this.leaves = leaves;
        this.objects = objects;
        this.sharedSize = sharedSize;
        this.size = sharedSize.get();
        this.digest = digest;
    }

    static PropertyTable of(Collection<? extends Property> properties) {
        return emptyOver(null).plus(properties);
    }

    /** A table whose look-ups fall back on this one. It lists only its own additions. */
    PropertyTable draft() {
        return emptyOver(this);
    }

    private static PropertyTable emptyOver(@Nullable PropertyTable under) {
        return new PropertyTable(
                new ConcurrentSkipListMap<>(),
                new ConcurrentSkipListMap<>(),
                new AtomicInteger(),
                new UUID(0, 0),
                under);
    }

    /** Adds properties at paths that are free. Multi-fields come with their parents. */
    PropertyTable plus(Collection<? extends Property> additions) {
        if (sharedSize.get() != size) {
            return of(Stream.concat(properties(), additions.stream()).toList());
        }
        long high = digest.getMostSignificantBits();
        long low = digest.getLeastSignificantBits();
        for (Property property : additions) {
            add(property);
            String identity = property.path() + property.definition() + property.placement();
            UUID hash = UUID.nameUUIDFromBytes(identity.getBytes(StandardCharsets.UTF_8));
            high += hash.getMostSignificantBits();
            low += hash.getLeastSignificantBits();
        }
        return new PropertyTable(leaves, objects, sharedSize, new UUID(high, low), underDraft);
    }

    private void add(Property property) {
        (property instanceof ObjectMapping ? objects : leaves)
                .putIfAbsent(property.path(), new Entry(property, sharedSize.getAndIncrement()));
        if (property instanceof FieldMapping field) {
            field.multiFields().forEach(this::add);
        }
    }

    /** A field, multi-field or alias. */
    @Nullable
    Property leaf(String path) {
        Property own = visible(leaves.get(path));
        return own != null || underDraft == null ? own : underDraft.leaf(path);
    }

    @Nullable
    ObjectMapping object(String path) {
        var own = (ObjectMapping) visible(objects.get(path));
        return own != null || underDraft == null ? own : underDraft.object(path);
    }

    private @Nullable Property visible(@Nullable Entry entry) {
        return entry != null && entry.number < size ? entry.property : null;
    }

    Stream<Property> leaves(String prefix) {
        return startingWith(leaves, prefix);
    }

    Stream<ObjectMapping> objects() {
        return startingWith(objects, "").map(ObjectMapping.class::cast);
    }

    /** Objects, then fields and aliases, without multi-fields. */
    Stream<Property> properties() {
        return Stream.concat(objects(), leaves("").filter(leaf -> !isMultiField(leaf)));
    }

    static boolean isMultiField(Property property) {
        return property instanceof FieldMapping field && !field.sourcePath().equals(field.name());
    }

    private Stream<Property> startingWith(ConcurrentSkipListMap<String, Entry> entries, String prefix) {
        return entries.tailMap(prefix).values().stream()
                .takeWhile(entry -> entry.property.path().startsWith(prefix))
                .filter(entry -> entry.number < size)
                .map(Entry::property);
    }

    int size() {
        return size + (underDraft == null ? 0 : underDraft.size());
    }

    /** Equal for tables with the same properties, in whatever order they came. */
    UUID digest() {
        return digest;
    }
}
