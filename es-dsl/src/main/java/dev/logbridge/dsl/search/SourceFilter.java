package dev.logbridge.dsl.search;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Which parts of a source to return. Patterns are dotted paths with {@code *}; no includes means everything. */
public record SourceFilter(boolean enabled, List<String> includes, List<String> excludes) {
    public static final SourceFilter ALL = new SourceFilter(true, List.of(), List.of());
    public static final SourceFilter NONE = new SourceFilter(false, List.of(), List.of());
    public static final List<String> PARAMETERS = List.of("_source", "_source_includes", "_source_excludes");

    public SourceFilter {
        includes = List.copyOf(includes);
        excludes = List.copyOf(excludes);
    }

    public static SourceFilter parse(JsonValue value) {
        if (value.node().isBoolean()) {
            return value.bool() ? ALL : NONE;
        }
        if (value.isArray() || value.node().isTextual()) {
            return new SourceFilter(true, value.texts(), List.of());
        }
        JsonObject object = value.object();
        var filter = new SourceFilter(
                true, patterns(object, "includes", "include"), patterns(object, "excludes", "exclude"));
        object.finish();
        return filter;
    }

    /** Reads the URL's {@link #PARAMETERS}; empty if it has none of them. */
    public static Optional<SourceFilter> fromParameters(Function<String, Optional<String>> parameters) {
        Optional<String> source = parameters.apply("_source");
        Optional<String> includes = parameters.apply("_source_includes");
        Optional<String> excludes = parameters.apply("_source_excludes");
        if (source.isEmpty() && includes.isEmpty() && excludes.isEmpty()) {
            return Optional.empty();
        }
        Optional<String> listed = source.filter(text -> !text.equals("true") && !text.equals("false"));
        return Optional.of(new SourceFilter(
                !source.equals(Optional.of("false")), split(includes.or(() -> listed)), split(excludes)));
    }

    private static List<String> patterns(JsonObject object, String key, String oldKey) {
        return object.get(key)
                .or(() -> object.get(oldKey))
                .map(JsonValue::texts)
                .orElse(List.of());
    }

    private static List<String> split(Optional<String> list) {
        return list.filter(text -> !text.isEmpty())
                .map(text -> List.of(text.split(",")))
                .orElse(List.of());
    }
}
