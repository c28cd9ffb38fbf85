package dev.logbridge.dsl.search;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.dsl.query.QueryParser;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The URL's part of a search.
 *
 * @param totalAsNumber the reply will give {@code hits.total} as a bare number, which must then be exact
 */
public record SearchParameters(Map<String, String> values, boolean totalAsNumber) {
    /** Those that make a query, for every API that takes {@code ?q=}. */
    public static final List<String> QUERY =
            List.of("q", "df", "analyzer", "analyze_wildcard", "default_operator", "lenient");

    private static final List<String> SAME_IN_BODY = List.of(
            "from",
            "size",
            "timeout",
            "terminate_after",
            "explain",
            "version",
            "seq_no_primary_term",
            "track_scores",
            "track_total_hits");
    private static final List<String> LISTS = List.of("stored_fields", "docvalue_fields", "stats");

    /** Every parameter that stands for a part of the body. */
    public static final List<String> NAMES = Stream.of(
                    QUERY, SAME_IN_BODY, LISTS, SourceFilter.PARAMETERS, List.of("sort"))
            .flatMap(List::stream)
            .toList();

    public SearchParameters {
        values = Map.copyOf(values);
    }

    Optional<String> get(String name) {
        return Optional.ofNullable(values.get(name));
    }

    Optional<Query> query() {
        return get("q").map(text -> QueryParser.fromUrl(text, values::get));
    }

    /** The body with the parameters written into it, so that one parser reads both. */
    JsonValue overlay(JsonValue body) {
        ObjectNode merged = Json.MAPPER.createObjectNode();
        merged.setAll((ObjectNode) body.object().value().node());
        for (String name : SAME_IN_BODY) {
            get(name).ifPresent(value -> merged.put(name, value.isEmpty() ? "true" : value));
        }
        checkNumber("from");
        checkNumber("size");
        checkNumber("terminate_after");
        for (String name : LISTS) {
            get(name).ifPresent(list -> split(list).forEach(appendable(merged, name)::add));
        }
        get("sort").ifPresent(list -> split(list).forEach(entry -> addSort(appendable(merged, "sort"), entry)));
        SourceFilter.fromParameters(this::get).ifPresent(filter -> {
            merged.put("_source", false);
            if (filter.enabled()) {
                ObjectNode patterns = merged.putObject("_source");
                filter.includes().forEach(patterns.putArray("includes")::add);
                filter.excludes().forEach(patterns.putArray("excludes")::add);
            }
        });
        return new JsonValue(merged, body.path());
    }

    private void checkNumber(String name) {
        String text = values.getOrDefault(name, "0");
        try {
            if (Integer.parseInt(text) < 0) {
                throw RequestException.illegalArgument(
                        "[" + name + "] parameter cannot be negative, found [" + text + "]");
            }
        } catch (NumberFormatException _) {
            throw RequestException.illegalArgument(
                    "Failed to parse int parameter [" + name + "] with value [" + text + "]");
        }
    }

    private static void addSort(ArrayNode sorts, String entry) {
        int colon = entry.lastIndexOf(':');
        if (colon < 0) {
            sorts.add(entry);
        } else {
            sorts.addObject().put(entry.substring(0, colon), entry.substring(colon + 1));
        }
    }

    /** A new list under this key, which starts with what the body had there. */
    private static ArrayNode appendable(ObjectNode body, String key) {
        ArrayNode list = body.arrayNode();
        if (body.hasNonNull(key)) {
            new JsonValue(body.get(key), key).oneOrMany().forEach(element -> list.add(element.node()));
        }
        body.set(key, list);
        return list;
    }

    private static List<String> split(String list) {
        return list.isEmpty() ? List.of() : List.of(list.split(","));
    }
}
