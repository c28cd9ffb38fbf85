package dev.logbridge.translator.ingest;

import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A document on its way through a pipeline. Paths are dotted, and a number in one indexes a list. */
final class IngestDocument {
    static final List<String> METADATA = List.of("_index", "_type", "_id", "_routing", "_version", "_version_type");

    private static final String INGEST_PREFIX = "_ingest.";
    private static final String SOURCE_PREFIX = "_source.";

    private final Map<String, @Nullable Object> context;
    private final Map<String, @Nullable Object> ingest = new LinkedHashMap<>();
    private final Set<String> runningPipelines = new HashSet<>();
    private Pipeline.Observer observer = (_, _, _) -> {};
    private boolean dropped;

    IngestDocument(Map<String, @Nullable Object> source, Instant now) {
        this.context = source;
        ingest.put("timestamp", now.toString());
    }

    /** The source and the {@link #METADATA} keys together, which is what a condition calls {@code ctx}. */
    Map<String, @Nullable Object> context() {
        return context;
    }

    Map<String, @Nullable Object> ingest() {
        return ingest;
    }

    Set<String> runningPipelines() {
        return runningPipelines;
    }

    Map<String, @Nullable Object> source() {
        var source = new LinkedHashMap<>(context);
        METADATA.forEach(source::remove);
        return source;
    }

    @Nullable
    String metadata(String key) {
        return Objects.toString(context.get(key), null);
    }

    Pipeline.Observer observer() {
        return observer;
    }

    void observe(Pipeline.Observer observer) {
        this.observer = observer;
    }

    void drop() {
        dropped = true;
    }

    boolean isDropped() {
        return dropped;
    }

    boolean has(String path) {
        Object current = root(path);
        for (String part : parts(path)) {
            if (!contains(current, part)) {
                return false;
            }
            current = child(current, part, path);
        }
        return true;
    }

    @Nullable
    Object find(String path) {
        return has(path) ? get(path) : null;
    }

    @Nullable
    Object get(String path) {
        Object current = root(path);
        for (String part : parts(path)) {
            current = child(current, part, path);
        }
        return current;
    }

    void set(String path, @Nullable Object value) {
        String[] parts = parts(path);
        Object parent = root(path);
        for (int i = 0; i < parts.length - 1; i++) {
            if (parent instanceof Map<?, ?> && !contains(parent, parts[i])) {
                Sources.asMap(parent).put(parts[i], new LinkedHashMap<>());
            }
            parent = child(parent, parts[i], path);
        }
        String leaf = parts[parts.length - 1];
        switch (parent) {
            case Map<?, ?> map -> Sources.asMap(map).put(leaf, value);
            case List<?> list -> Sources.asList(list).set(position(list, leaf, path), value);
            case null, default ->
                throw RequestException.illegalArgument("cannot set [" + leaf + "] with "
                        + (parent == null
                                ? "null parent"
                                : "parent object of type [" + parent.getClass().getName() + "]")
                        + " as part of path [" + path + "]");
        }
    }

    void remove(String path) {
        String[] parts = parts(path);
        Object parent = root(path);
        for (int i = 0; i < parts.length - 1; i++) {
            parent = child(parent, parts[i], path);
        }
        String leaf = parts[parts.length - 1];
        child(parent, leaf, path);
        if (parent instanceof List<?> list) {
            list.remove(position(list, leaf, path));
        } else if (parent instanceof Map<?, ?> map) {
            map.remove(leaf);
        }
    }

    /** Turns the field into a list, if it is not one, and adds the value or each of the values. */
    void append(String path, @Nullable Object value, boolean allowDuplicates) {
        boolean present = has(path);
        var values = present ? elements(get(path)) : new ArrayList<@Nullable Object>();
        int before = values.size();
        for (Object element : elements(value)) {
            if (allowDuplicates || !values.contains(element)) {
                values.add(element);
            }
        }
        if (!present || allowDuplicates || values.size() > before) {
            set(path, values);
        }
    }

    private static List<@Nullable Object> elements(@Nullable Object value) {
        return new ArrayList<>(value instanceof List<?> list ? list : Collections.singletonList(value));
    }

    private Object root(String path) {
        return path.startsWith(INGEST_PREFIX) ? ingest : context;
    }

    private static String[] parts(String path) {
        if (path.isEmpty()) {
            throw RequestException.illegalArgument("path cannot be null nor empty");
        }
        boolean prefixed = path.startsWith(INGEST_PREFIX) || path.startsWith(SOURCE_PREFIX);
        String[] parts = (prefixed ? path.substring(path.indexOf('.') + 1) : path).split("\\.");
        if (parts.length == 0 || parts[0].isEmpty() && parts.length == 1 || parts.length > Json.MAX_DEPTH) {
            throw RequestException.illegalArgument("path [" + path + "] is not valid");
        }
        return parts;
    }

    private static boolean contains(@Nullable Object parent, String part) {
        return switch (parent) {
            case Map<?, ?> map -> map.containsKey(part);
            case List<?> list -> number(part) >= 0 && number(part) < list.size();
            case null, default -> false;
        };
    }

    private static @Nullable Object child(@Nullable Object parent, String part, String path) {
        return switch (parent) {
            case Map<?, ?> map when map.containsKey(part) -> map.get(part);
            case Map<?, ?> _ ->
                throw RequestException.illegalArgument(
                        "field [" + part + "] not present as part of path [" + path + "]");
            case List<?> list -> list.get(position(list, part, path));
            case null, default ->
                throw RequestException.illegalArgument("cannot resolve [" + part + "] from "
                        + (parent == null
                                ? "null"
                                : "object of type [" + parent.getClass().getName() + "]") + " as part of path [" + path
                        + "]");
        };
    }

    private static int position(List<?> list, String part, String path) {
        if (!contains(list, part)) {
            throw RequestException.illegalArgument("[" + part + "] is out of bounds for array with length ["
                    + list.size() + "] as part of path [" + path + "]");
        }
        return number(part);
    }

    private static int number(String part) {
        try {
            return Integer.parseInt(part);
        } catch (NumberFormatException _) {
            return -1;
        }
    }
}
