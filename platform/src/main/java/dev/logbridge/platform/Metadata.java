package dev.logbridge.platform;

import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Small durable documents that the layers above keep beside the logs. Reads come from memory. */
public interface Metadata {
    Optional<String> get(String kind, String key);

    SortedMap<String, String> list(String kind);

    /** Applies all of the changes or none, and returns once they are on disk. */
    void apply(List<Change> changes);

    default void put(String kind, String key, String value) {
        apply(List.of(new Change(kind, key, value)));
    }

    default void remove(String kind, String key) {
        apply(List.of(new Change(kind, key, null)));
    }

    /** @param value null removes the key */
    record Change(String kind, String key, @Nullable String value) {}
}
