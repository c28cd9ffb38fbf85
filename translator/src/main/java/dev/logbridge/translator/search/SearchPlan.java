package dev.logbridge.translator.search;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.dsl.search.HitOptions;
import dev.logbridge.dsl.search.SearchRequest;
import dev.logbridge.dsl.search.Sort;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.RawQuery;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.query.QueryTranslator;
import dev.logbridge.translator.script.ScriptCompiler;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A search resolved against its indices, before any statement is sent.
 *
 * @param query what aggregations see
 * @param postFilter what hits and their total must pass as well
 * @param after what hits alone must pass as well
 * @param fetcher null if no hits are wanted
 */
record SearchPlan(
        SearchRequest request,
        Targets targets,
        Filter query,
        Filter postFilter,
        Filter after,
        SortPlan sort,
        @Nullable HitFetcher fetcher,
        @Nullable Collapser collapser) {

    static SearchPlan of(SearchRequest request, Targets indices, Scores scores) {
        IndexLimit window = request.scroll() == null ? IndexLimit.RESULT_WINDOW : IndexLimit.SCROLL_BATCH;
        window.check(indices.indices(), (long) request.from() + request.size());
        Targets targets = ScriptCompiler.withRuntimeFields(request.runtimeFields(), indices);
        Filter query = Filter.allOf(Matching.filter(request.query(), targets), slice(request.slice(), targets));
        SortPlan sort = SortTranslator.translate(sortOf(request), targets, scores);
        SearchRequest.Collapse collapse = request.collapse();
        return new SearchPlan(
                request,
                targets,
                query,
                QueryTranslator.translate(request.postFilter(), targets),
                sort.after(request.searchAfter()),
                sort,
                request.size() == 0 ? null : fetcher(request, sort, targets),
                collapse == null ? null : new Collapser(collapse, targets, request.query()));
    }

    SearchPlan narrowedTo(Filter filter) {
        return new SearchPlan(
                request, targets, Filter.allOf(query, filter), postFilter, after, sort, fetcher, collapser);
    }

    /** What counts toward the total. */
    Filter matches() {
        return Filter.allOf(query, postFilter);
    }

    RawQuery page(HitFetcher hits) {
        return new RawQuery(
                targets.namespaces(),
                Filter.allOf(matches(), after),
                List.of(),
                sort.keys(),
                hits.values(),
                request.from(),
                request.size());
    }

    private static HitFetcher fetcher(SearchRequest request, SortPlan sort, Targets targets) {
        SearchRequest.Collapse collapse = request.collapse();
        HitOptions options = collapse == null ? request.hits() : request.hits().withDocValueField(collapse.field());
        var named = new LinkedHashMap<>(QueryTranslator.named(request.query(), targets));
        if (!request.postFilter().equals(Query.MATCH_ALL)) {
            named.putAll(QueryTranslator.named(request.postFilter(), targets));
        }
        return new HitFetcher(options, sort, targets, request.query(), named)
                .withInnerHitsOf(List.of(request.query(), request.postFilter()));
    }

    /** A point in time adds {@code _shard_doc}, so that {@code search_after} neither skips nor repeats ties. */
    private static List<Sort> sortOf(SearchRequest request) {
        List<Sort> sort = request.sort();
        boolean addsTieBreaker = request.pointInTime() != null
                && !sort.isEmpty()
                && !(sort.getLast() instanceof Sort.ByArrival last && last.needsPointInTime())
                && request.searchAfter().size() != sort.size();
        if (!addsTieBreaker) {
            return sort;
        }
        var extended = new ArrayList<>(sort);
        extended.add(new Sort.ByArrival(sort.getLast().descending(), true));
        return extended;
    }

    /** Slices go by id and not by sequence, so that a log replaced between their openings stays in its slice. */
    private static Filter slice(SearchRequest.@Nullable Slice slice, Targets targets) {
        if (slice == null) {
            return Filter.ALL;
        }
        IndexLimit.SLICES.check(targets.indices(), slice.max());
        Expression key = slice.field().equals("_id") || slice.field().equals("_uid")
                ? Expression.Property.ID
                : targets.values(slice.field())
                        .orElseThrow(() -> RequestException.illegalArgument("field " + slice.field() + " not found"))
                        .expression();
        var hash = new Expression.Call(BasicFunction.HASH, List.of(key), ValueType.LONG);
        var slices = new Expression.Constant(new Value.Whole(slice.max()));
        return new Filter.Matches(
                new Expression.Call(BasicFunction.REMAINDER, List.of(hash, slices), ValueType.LONG),
                Test.is(new Value.Whole(slice.id())));
    }
}
