package dev.logbridge.dsl.search;

import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.Limit;
import dev.logbridge.dsl.RequestException;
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

    public static List<Item> parse(byte[] body) {
        if (body.length == 0 || body[body.length - 1] != '\n') {
            throw RequestException.illegalArgument("The msearch request must be terminated by a newline [\\n]");
        }
        Json.checkTokens(body, 0, body.length);
        var items = new ArrayList<Item>();
        JsonValue header = null;
        // A line break at the very start is not an empty header.
        int start = body[0] == '\n' ? 1 : 0;
        for (int end = start; end < body.length; end++) {
            if (body[end] != '\n') {
                continue;
            }
            JsonValue line = Json.parse(body, start, end - start);
            if (header == null) {
                header = line;
            } else {
                items.add(new Item(header(header.object()), line));
                header = null;
                Limit.SEARCHES.check(items.size());
            }
            start = end + 1;
        }
        if (items.isEmpty()) {
            throw RequestException.validation("no requests added");
        }
        return items;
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
