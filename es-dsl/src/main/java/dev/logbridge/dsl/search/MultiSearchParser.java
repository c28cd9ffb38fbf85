package dev.logbridge.dsl.search;

import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.Limit;
import dev.logbridge.dsl.RequestException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Splits the body of {@code _msearch} into its pairs of lines: a header, then a search. */
public final class MultiSearchParser {
    private static final Map<String, String> HEADER_OPTIONS = Map.ofEntries(
            Map.entry("index", "index"),
            Map.entry("indices", "index"),
            Map.entry("search_type", "search_type"),
            Map.entry("searchType", "search_type"),
            Map.entry("preference", "preference"),
            Map.entry("allow_partial_search_results", "allow_partial_search_results"),
            Map.entry("expand_wildcards", "expand_wildcards"),
            Map.entry("expandWildcards", "expand_wildcards"),
            Map.entry("ignore_unavailable", "ignore_unavailable"),
            Map.entry("ignoreUnavailable", "ignore_unavailable"),
            Map.entry("allow_no_indices", "allow_no_indices"),
            Map.entry("allowNoIndices", "allow_no_indices"),
            Map.entry("ignore_throttled", "ignore_throttled"),
            Map.entry("ignoreThrottled", "ignore_throttled"));

    private MultiSearchParser() {}

    /** @param header the header's options under their names as URL parameters, lists joined by commas */
    public record Item(Map<String, String> header, JsonValue body) {}

    /** Where one search stands in a body. Each of its two lines ends with a line break. */
    public record Lines(byte[] body, int headerStart, int searchStart, int end) {
        public JsonValue header() {
            return Json.parse(body, headerStart, searchStart - 1 - headerStart);
        }

        public JsonValue search() {
            return Json.parse(body, searchStart, end - searchStart);
        }

        public String searchText() {
            return new String(body, searchStart, end - searchStart, StandardCharsets.UTF_8);
        }
    }

    public static List<Item> parse(byte[] body) {
        return split(body).stream()
                .map(lines -> new Item(header(lines.header().object()), lines.search()))
                .toList();
    }

    /** Holds the body to its limits before any line becomes a tree. */
    public static List<Lines> split(byte[] body) {
        if (body.length == 0 || body[body.length - 1] != '\n') {
            throw RequestException.illegalArgument("The msearch request must be terminated by a newline [\\n]");
        }
        Json.checkTokens(body, 0, body.length);
        var searches = new ArrayList<Lines>();
        // A line break at the very start is not an empty header.
        int headerStart = body[0] == '\n' ? 1 : 0;
        int searchStart = -1;
        for (int end = headerStart; end < body.length; end++) {
            if (body[end] == '\n' && searchStart < headerStart) {
                searchStart = end + 1;
            } else if (body[end] == '\n') {
                searches.add(new Lines(body, headerStart, searchStart, end));
                Limit.SEARCHES.check(searches.size());
                headerStart = end + 1;
            }
        }
        // A header with no search is left out, as in Elasticsearch, but it must be JSON.
        Json.parse(body, headerStart, body.length - headerStart);
        if (searches.isEmpty()) {
            throw RequestException.validation("no requests added");
        }
        return searches;
    }

    private static Map<String, String> header(JsonObject header) {
        header.ignore("type", "types", "routing", "request_cache", "requestCache");
        header.ignore("ccs_minimize_roundtrips", "ccsMinimizeRoundtrips");
        var options = new HashMap<String, String>();
        header.rest().forEach((key, value) -> {
            String name = HEADER_OPTIONS.get(key);
            if (name == null) {
                throw RequestException.illegalArgument("key [" + key + "] is not supported in the metadata section");
            }
            if (!value.isNull()) {
                options.put(name, String.join(",", value.texts()));
            }
        });
        return options;
    }
}
