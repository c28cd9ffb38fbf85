package dev.logbridge.translator.admin;

import dev.logbridge.dsl.JsonValue;
import dev.logbridge.platform.Metadata;
import dev.logbridge.translator.mapping.Wildcards;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;

/** Named JSON documents of one kind in the platform's metadata, parsed once each. */
public final class Shelf<T> {
    private record Parsed<T>(String json, T value) {}

    private final Metadata metadata;
    private final String kind;
    private final BiFunction<String, JsonValue, T> parser;
    private final Map<String, Parsed<T>> parsed = new ConcurrentHashMap<>();

    public Shelf(Metadata metadata, String kind, BiFunction<String, JsonValue, T> parser) {
        this.metadata = metadata;
        this.kind = kind;
        this.parser = parser;
    }

    public Optional<T> get(String name) {
        return metadata.get(kind, name).map(json -> parse(name, json));
    }

    public List<T> all() {
        return matching(List.of());
    }

    /** In name order. No patterns match everything. */
    public List<T> matching(List<String> patterns) {
        return names(patterns).stream().flatMap(name -> get(name).stream()).toList();
    }

    public List<String> names(List<String> patterns) {
        return metadata.list(kind).keySet().stream()
                .filter(name ->
                        patterns.isEmpty() || patterns.stream().anyMatch(pattern -> Wildcards.matches(pattern, name)))
                .toList();
    }

    /** Stores the document only if it can be read back. */
    public void put(String name, JsonValue json) {
        parser.apply(name, json);
        metadata.put(kind, name, json.json());
    }

    public void remove(List<String> names) {
        metadata.apply(names.stream()
                .map(name -> new Metadata.Change(kind, name, null))
                .toList());
        names.forEach(parsed::remove);
    }

    private T parse(String name, String json) {
        Parsed<T> known = parsed.get(name);
        if (known == null || !known.json().equals(json)) {
            known = new Parsed<>(json, parser.apply(name, TreeReply.parse(json)));
            parsed.put(name, known);
        }
        return known.value();
    }
}
