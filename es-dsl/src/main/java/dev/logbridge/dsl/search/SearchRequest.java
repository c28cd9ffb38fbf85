package dev.logbridge.dsl.search;

import dev.logbridge.dsl.Scalar;
import dev.logbridge.dsl.aggregation.Aggregations;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.dsl.script.RuntimeField;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A search, with its URL parameters folded in.
 *
 * @param searchAfter empty for the first page; an empty element stands for a missing value
 * @param countUpTo how far to count matches: {@link #COUNT_NONE}, a number or {@link #COUNT_ALL}
 * @param terminateAfter how many matches to consider in each index, or 0 for all
 * @param scroll how long to hold the view, if the search starts a scroll
 */
public record SearchRequest(
        Query query,
        Query postFilter,
        int from,
        int size,
        List<Sort> sort,
        List<Optional<Scalar>> searchAfter,
        HitOptions hits,
        @Nullable Collapse collapse,
        Aggregations aggregations,
        List<RuntimeField> runtimeFields,
        List<IndexBoost> indexBoosts,
        long countUpTo,
        int terminateAfter,
        @Nullable Duration timeout,
        @Nullable Duration scroll,
        @Nullable Slice slice,
        @Nullable PointInTime pointInTime) {
    public static final long COUNT_NONE = -1;
    public static final long COUNT_ALL = Long.MAX_VALUE;

    public SearchRequest {
        sort = List.copyOf(sort);
        searchAfter = List.copyOf(searchAfter);
        runtimeFields = List.copyOf(runtimeFields);
        indexBoosts = List.copyOf(indexBoosts);
    }

    public record Collapse(String field, List<InnerHits> innerHits) {
        public Collapse {
            innerHits = List.copyOf(innerHits);
        }
    }

    public record IndexBoost(String indices, float boost) {}

    public record Slice(String field, int id, int max) {}

    public record PointInTime(String id, @Nullable Duration keepAlive) {}
}
