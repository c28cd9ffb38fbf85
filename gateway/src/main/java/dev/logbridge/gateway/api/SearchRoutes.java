package dev.logbridge.gateway.api;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.search.MultiSearchParser;
import dev.logbridge.dsl.search.SearchParameters;
import dev.logbridge.dsl.search.SearchParser;
import dev.logbridge.dsl.search.SearchRequest;
import dev.logbridge.gateway.Services;
import dev.logbridge.gateway.http.Request;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.http.Rule;
import dev.logbridge.translator.search.IndexSelection;
import dev.logbridge.translator.search.MultiSearch;
import dev.logbridge.translator.search.SearchService;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** {@code _search}, {@code _msearch}, {@code _count} and the explanation of a search. */
final class SearchRoutes {
    /** These steer work among shards and caches, and cannot change the answer of an index that is one shard. */
    static final List<String> SHARD_HINTS = List.of(
            "routing",
            "request_cache",
            "batched_reduce_size",
            "pre_filter_shard_size",
            "max_concurrent_shard_requests",
            "ccs_minimize_roundtrips");

    static final List<String> SEARCH_PARAMETERS = Stream.of(
                    SearchParameters.NAMES, IndexSelection.PARAMETERS, SHARD_HINTS)
            .flatMap(List::stream)
            .toList();

    private final SearchService searches;

    SearchRoutes(Services services) {
        this.searches = services.searches();
    }

    void register(Router router) {
        router.on(Rule.READ, "GET,POST", "/_search", "/{index}/_search")
                .params(SEARCH_PARAMETERS)
                .params("scroll")
                .refuse("suggest_field", "suggest_text", "suggest_mode", "suggest_size")
                .handle(request -> Response.of(searches.search(selection(request), search(request))));
        router.on(Rule.READ, "GET,POST", "/_logbridge/explain", "/{index}/_logbridge/explain")
                .params(SEARCH_PARAMETERS)
                .handle(request -> Response.of(searches.explain(selection(request), search(request))));
        router.on(Rule.READ, "GET,POST", "/_count", "/{index}/_count")
                .params(SearchParameters.QUERY)
                .params(IndexSelection.PARAMETERS)
                .params("routing", "min_score", "terminate_after")
                .handle(this::count);
        router.on(Rule.READ, "GET,POST", "/_msearch", "/{index}/_msearch")
                .params(IndexSelection.PARAMETERS)
                .params(SHARD_HINTS)
                .params("max_concurrent_searches")
                .handle(this::searchEach);
    }

    static IndexSelection selection(Request request) {
        return IndexSelection.of(request.optionalPath("index").orElse(""), request.params());
    }

    static SearchRequest search(Request request) {
        if (request.intParam("batched_reduce_size", 2) < 2) {
            throw RequestException.illegalArgument("batchedReduceSize must be >= 2");
        }
        if (request.intParam("pre_filter_shard_size", 1) < 1) {
            throw RequestException.illegalArgument("preFilterShardSize must be >= 1");
        }
        SearchRequest search = SearchParser.parse(
                request.json(),
                new SearchParameters(request.params(), request.style().totalHitsAsNumber()));
        if (search.scroll() != null && request.bool("request_cache", false)) {
            throw RequestException.validation("[request_cache] cannot be used in a scroll context");
        }
        return search;
    }

    private Response count(Request request) {
        SearchRequest count = SearchParser.parseCount(request.json(), new SearchParameters(request.params(), false));
        return Response.of(searches.count(selection(request), count));
    }

    private Response searchEach(Request request) {
        int concurrency = request.intParam("max_concurrent_searches", MultiSearch.MAX_CONCURRENCY);
        if (concurrency < 1) {
            throw RequestException.illegalArgument("maxConcurrentSearchRequests must be positive");
        }
        var parameters = new SearchParameters(Map.of(), request.style().totalHitsAsNumber());
        var items = new ArrayList<MultiSearch.Item>();
        for (MultiSearchParser.Item item : MultiSearchParser.parse(request.requiredBody())) {
            var options = new HashMap<>(request.params());
            options.putAll(item.header());
            String indices = item.header()
                    .getOrDefault("index", request.optionalPath("index").orElse(""));
            items.add(new MultiSearch.Item(IndexSelection.of(indices, options), parse(item, parameters)));
        }
        return Response.of(searches.searchEach(items, concurrency));
    }

    /** A malformed item fails the whole request, as in Elasticsearch. A refused one spares the other panels. */
    private static Supplier<SearchRequest> parse(MultiSearchParser.Item item, SearchParameters parameters) {
        try {
            SearchRequest search = SearchParser.parse(item.body(), parameters);
            return () -> search;
        } catch (RequestException e) {
            if (!e.isRefusal() && e.rootCause() == e) {
                throw e;
            }
            return () -> {
                throw e;
            };
        }
    }
}
