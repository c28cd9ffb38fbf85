package dev.logbridge.gateway.migration.flags;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.logbridge.dsl.Json;
import dev.logbridge.platform.Metadata;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The records of one kind in the platform's metadata, as JSON. */
public final class Records<T> {
    private final Metadata metadata;
    private final String kind;
    private final Class<T> type;

    public Records(Metadata metadata, String kind, Class<T> type) {
        this.metadata = metadata;
        this.kind = kind;
        this.type = type;
    }

    public boolean has(String key) {
        return metadata.get(kind, key).isPresent();
    }

    public SortedMap<String, T> all() {
        var all = new TreeMap<String, T>();
        metadata.list(kind).forEach((key, json) -> all.put(key, read(json)));
        return all;
    }

    public void put(String key, T value) {
        metadata.apply(List.of(change(key, value)));
    }

    public void remove(String key) {
        metadata.remove(kind, key);
    }

    /** @param value null removes the key */
    public Metadata.Change change(String key, @Nullable T value) {
        return new Metadata.Change(
                kind, key, value == null ? null : Json.MAPPER.valueToTree(value).toString());
    }

    private T read(String json) {
        try {
            return Json.MAPPER.readValue(json, type);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException("a stored record of the kind [" + kind + "] cannot be read", e);
        }
    }
}
