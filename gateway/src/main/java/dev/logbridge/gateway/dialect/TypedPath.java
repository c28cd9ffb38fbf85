package dev.logbridge.gateway.dialect;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A path in its typeless form, which is the only one that has routes.
 *
 * @param type the document type that the original path named
 */
public record TypedPath(List<String> segments, @Nullable String type) {
    static final String DEFAULT_TYPE = "_doc";
    static final String ALL_TYPES = "_all";

    private static final Set<String> MAPPING_APIS = Set.of("_mapping", "_mappings");
    private static final Set<String> DOCUMENT_APIS =
            Set.of("_update", "_create", "_source", "_explain", "_termvectors");
    private static final Set<String> INDEX_APIS = Set.of(
            "_search",
            "_msearch",
            "_count",
            "_bulk",
            "_mget",
            "_delete_by_query",
            "_update_by_query",
            "_validate",
            "_mapping",
            "_mappings");

    public static TypedPath of(String method, List<String> path) {
        int size = path.size();
        if (size >= 2 && MAPPING_APIS.contains(path.get(0)) && !path.get(1).equals("field")) {
            return without(Stream.concat(Stream.of("_all"), path.stream()).toList(), 2);
        }
        if (size < 2 || (path.get(0).startsWith("_") && !path.get(0).equals("_all"))) {
            return new TypedPath(path, null);
        }
        String index = path.get(0);
        String type = path.get(1);
        if (size >= 3 && MAPPING_APIS.contains(type) && !path.get(2).equals("field")) {
            return without(path, 2);
        }
        boolean readsAnyType = type.equals(ALL_TYPES) && (method.equals("GET") || method.equals("HEAD"));
        if (type.startsWith("_") && !type.equals(DEFAULT_TYPE) && !readsAnyType) {
            return new TypedPath(path, null);
        }
        if (size == 2 && method.equals("POST")) {
            return new TypedPath(List.of(index, DEFAULT_TYPE), type);
        }
        if (size >= 3 && INDEX_APIS.contains(path.get(2))) {
            return without(path, 1);
        }
        if (size == 3) {
            return new TypedPath(List.of(index, DEFAULT_TYPE, path.get(2)), type);
        }
        if (size == 4 && DOCUMENT_APIS.contains(path.get(3))) {
            return new TypedPath(List.of(index, path.get(3), path.get(2)), type);
        }
        return new TypedPath(path, null);
    }

    private static TypedPath without(List<String> path, int typePosition) {
        var rest = new ArrayList<>(path);
        String type = rest.remove(typePosition);
        return new TypedPath(rest, type);
    }

    /** The index itself, as in creating or describing one. */
    boolean isIndex() {
        return segments.size() == 1
                && (!segments.getFirst().startsWith("_") || segments.getFirst().equals("_all"));
    }

    boolean isDocument() {
        return segments.size() >= 2
                && (segments.get(1).equals(DEFAULT_TYPE) || DOCUMENT_APIS.contains(segments.get(1)));
    }

    boolean isMapping() {
        return segments.stream().limit(2).anyMatch(MAPPING_APIS::contains);
    }

    boolean isLegacyTemplate() {
        return !segments.isEmpty() && segments.getFirst().equals("_template");
    }

    boolean isRollover() {
        return segments.size() >= 2 && segments.get(1).equals("_rollover");
    }
}
