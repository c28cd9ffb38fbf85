package dev.logbridge.translator.search;

import dev.logbridge.dsl.search.SearchRequest;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.View;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.query.RawQuery;
import dev.logbridge.platform.query.Step;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.aggregation.AggregationRunner;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends a plan's statements. Aggregations run beside the hits and bring the total with them. Without aggregations, a
 * count runs beside the fetch of the sources, and only if the page did not already reach the last match.
 */
final class SearchExecution {
    private final SearchPlan plan;
    private final SearchRequest request;
    private final View view;
    private final AggregationRunner aggregationRunner;
    private final @Nullable Boolean terminatedEarly;
    private final @Nullable HitPages scrollPages;

    SearchExecution(SearchPlan whole, AggregationRunner aggregationRunner) {
        this.request = whole.request();
        this.view = whole.targets().view();
        this.aggregationRunner = aggregationRunner;
        Filter cut = request.terminateAfter() == 0 ? Filter.ALL : earliestMatches(whole, request.terminateAfter());
        this.terminatedEarly = request.terminateAfter() == 0 ? null : !cut.equals(Filter.ALL);
        this.plan = whole.narrowedTo(cut);
        HitFetcher fetcher = plan.fetcher();
        this.scrollPages = request.scroll() == null || fetcher == null ? null : new HitPages(view, plan.page(fetcher));
    }

    Findings run() {
        if (request.aggregations().isEmpty()) {
            return new Findings(hits(null), null, terminatedEarly, false);
        }
        boolean sharesTotal = plan.postFilter().equals(Filter.ALL) && request.countUpTo() != SearchRequest.COUNT_NONE;
        try (var aggregating = Concurrently.start(() -> aggregationRunner.run(
                request.aggregations(), plan.targets(), request.query(), plan.query(), sharesTotal))) {
            SearchHits hits =
                    hits(sharesTotal ? () -> aggregating.join().total().orElseGet(this::count) : null);
            Reply aggregations = aggregating.join().results();
            return new Findings(hits, aggregations, terminatedEarly, false);
        }
    }

    /** The rest of the hits, once {@link #run} has given a scroll's first page. */
    Scroll rest(Shards shards, @Nullable Total total) {
        return new Scroll(Objects.requireNonNull(scrollPages), Objects.requireNonNull(plan.fetcher()), shards, total);
    }

    private SearchHits hits(@Nullable LongSupplier countedAnyway) {
        HitFetcher fetcher = plan.fetcher();
        if (fetcher == null) {
            return new SearchHits(total(countedAnyway == null ? this::count : countedAnyway), null, List.of());
        }
        List<Hit> found = find(fetcher);
        LongSupplier known = isLastPage(found) ? () -> request.from() + found.size() : countedAnyway;
        if (known != null || request.countUpTo() == SearchRequest.COUNT_NONE) {
            List<SearchHit> hits = fetch(fetcher, found);
            return fetcher.page(known == null ? null : total(known), hits);
        }
        try (var counting = Concurrently.start(this::count)) {
            List<SearchHit> hits = fetch(fetcher, found);
            return fetcher.page(total(counting::join), hits);
        }
    }

    private List<Hit> find(HitFetcher fetcher) {
        if (scrollPages != null) {
            return scrollPages.hasNext() ? scrollPages.next() : List.of();
        }
        RawQuery page = plan.page(fetcher);
        if (page.filter().equals(Filter.NONE)) {
            return List.of();
        }
        Collapser collapser = plan.collapser();
        return collapser == null ? view.find(page) : collapser.find(page);
    }

    private List<SearchHit> fetch(HitFetcher fetcher, List<Hit> found) {
        List<SearchHit> hits = fetcher.fetch(found);
        Collapser collapser = plan.collapser();
        if (collapser != null) {
            collapser.addInnerHits(plan.matches(), found, hits);
        }
        return hits;
    }

    private boolean isLastPage(List<Hit> found) {
        return found.size() < request.size()
                && (request.from() == 0 || !found.isEmpty())
                && request.searchAfter().isEmpty()
                && plan.collapser() == null;
    }

    private @Nullable Total total(LongSupplier count) {
        return request.countUpTo() == SearchRequest.COUNT_NONE
                ? null
                : Total.upTo(request.countUpTo(), count.getAsLong());
    }

    private long count() {
        return Matching.count(plan.matches(), plan.targets());
    }

    /** Keeps the first so many matches of each index, or is {@link Filter#ALL} if no index has more. */
    private static Filter earliestMatches(SearchPlan plan, int limit) {
        List<Namespace> namespaces = plan.targets().namespaces();
        List<Step> perIndex =
                namespaces.size() > 1 ? List.of(new Step.GroupBy(Expression.Property.NAMESPACE)) : List.of();
        var firstTooMany = new RawQuery(namespaces, plan.matches(), perIndex, List.of(), List.of(), limit, 1);
        var cuts = new ArrayList<Filter>();
        for (Hit hit : plan.targets().view().find(firstTooMany)) {
            var earlier = new Filter.Matches(
                    Expression.Property.SEQUENCE, new Test.Range(null, false, new Value.Whole(hit.sequence()), false));
            Filter elsewhere =
                    perIndex.isEmpty() ? Filter.NONE : Filter.not(new Filter.InNamespaces(Set.of(hit.namespace())));
            cuts.add(Filter.anyOf(elsewhere, earlier));
        }
        return Filter.allOf(cuts);
    }
}
