package dev.logbridge.translator.search;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.translator.index.IndexOptions;
import dev.logbridge.translator.region.Regions;
import java.util.List;
import java.util.Map;

/**
 * Where to search.
 *
 * @param expression names and patterns joined by commas; empty for every index
 * @param allowPartialResults whether the other indices still answer when some cannot, or time runs out
 * @param partialRegions a region that is down needs more than the default of that option: the caller must have said so
 */
public record IndexSelection(
        String expression, IndexOptions options, boolean allowPartialResults, Regions.Partial partialRegions) {
    /** What a URL, or a header line of a multi-search, may say about the selection. */
    public static final List<String> PARAMETERS = List.of(
            "ignore_unavailable",
            "allow_no_indices",
            "expand_wildcards",
            "ignore_throttled",
            "allow_partial_search_results",
            "search_type",
            "preference");

    public static IndexSelection of(String expression, Map<String, String> parameters) {
        String searchType = parameters.getOrDefault("search_type", "query_then_fetch");
        if (!searchType.equals("query_then_fetch") && !searchType.equals("dfs_query_then_fetch")) {
            throw RequestException.illegalArgument("No search type for [" + searchType + "]");
        }
        // Every index is one shard here. Answering for each of several shards would repeat its logs.
        String preference = parameters.getOrDefault("preference", "");
        if (preference.startsWith("_shards:") && !preference.matches("_shards:0([,|].*)?")) {
            throw RequestException.unsupported("[preference] for a shard other than 0: use a sliced scroll");
        }
        String partial = parameters.getOrDefault("allow_partial_search_results", "true");
        if (!List.of("true", "false", "").contains(partial)) {
            throw RequestException.illegalArgument(
                    "[allow_partial_search_results] must be true or false: [" + partial + "]");
        }
        return new IndexSelection(
                expression,
                IndexOptions.SEARCH.with(parameters::get),
                !partial.equals("false"),
                partial.equals("false")
                        ? Regions.Partial.NEVER
                        : parameters.containsKey("allow_partial_search_results")
                                ? Regions.Partial.ALLOWED
                                : Regions.Partial.AS_CONFIGURED);
    }
}
