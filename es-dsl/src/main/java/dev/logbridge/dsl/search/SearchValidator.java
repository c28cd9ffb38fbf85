package dev.logbridge.dsl.search;

import dev.logbridge.dsl.RequestException;

/** Rejects options that are each well formed but do not go together. */
final class SearchValidator {
    private SearchValidator() {}

    static void check(SearchRequest request) {
        boolean pointInTime = request.pointInTime() != null;
        if (request.scroll() != null) {
            checkScroll(request);
        } else {
            reject(request.slice() != null && !pointInTime, "[slice] can only be used with [scroll] or [pit] requests");
        }
        if (!request.searchAfter().isEmpty()) {
            reject(request.from() > 0, "[from] parameter must be set to 0 when [search_after] is used");
            reject(request.collapse() != null, "cannot use `collapse` in conjunction with `search_after`");
        }
        boolean byShardDoc = request.sort().stream()
                .anyMatch(sort -> sort instanceof Sort.ByArrival arrival && arrival.needsPointInTime());
        reject(byShardDoc && !pointInTime, "[_shard_doc] sort field cannot be used without [point in time]");
    }

    private static void checkScroll(SearchRequest request) {
        reject(
                request.countUpTo() != SearchRequest.COUNT_ALL,
                "disabling [track_total_hits] is not allowed in a scroll context");
        reject(request.from() > 0, "using [from] is not allowed in a scroll context");
        reject(request.size() == 0, "[size] cannot be [0] in a scroll context");
        reject(request.pointInTime() != null, "using [point in time] is not allowed in a scroll context");
        reject(!request.searchAfter().isEmpty(), "[search_after] cannot be used in a scroll context");
        reject(request.collapse() != null, "cannot use `collapse` in a scroll context");
    }

    private static void reject(boolean condition, String problem) {
        if (condition) {
            throw RequestException.validation(problem);
        }
    }
}
