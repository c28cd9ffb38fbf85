package dev.logbridge.translator.search;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.search.SearchRequest;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.QueryListener;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.translator.aggregation.AggregationRunner;
import dev.logbridge.translator.index.FieldScope;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.Targets;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Runs one search on an open view, and decides what a failure means. As in Elasticsearch, indices whose mappings
 * cannot serve the request are reported as failed shards while the others answer.
 */
final class Searcher {
    /** @param scroll the rest of the hits, if the search starts a scroll */
    record Outcome(
            Shards shards, Findings findings, @Nullable Scroll scroll) {}

    private final SearchRequest request;
    private final Scores scores;
    private final boolean allowPartialResults;
    private final QueryListener listener;
    private final AggregationRunner aggregationRunner;

    Searcher(
            SearchRequest request,
            Scores scores,
            boolean allowPartialResults,
            QueryListener listener,
            AggregationRunner aggregationRunner) {
        this.request = request;
        this.scores = scores;
        this.allowPartialResults = allowPartialResults;
        this.listener = listener;
        this.aggregationRunner = aggregationRunner;
    }

    Outcome run(Targets targets) {
        Shards shards = Shards.of(targets.indices());
        if (targets.indices().isEmpty()) {
            return new Outcome(shards, Findings.of(new SearchHits(Total.exactly(0), 0f, List.of())), null);
        }
        try {
            return runOnThoseThatCan(targets, shards);
        } catch (RequestException e) {
            throw isShardFailure(e) ? e.inSearchPhase() : e;
        }
    }

    private Outcome runOnThoseThatCan(Targets targets, Shards shards) {
        try {
            return runInTime(targets, shards);
        } catch (RequestException e) {
            if (!allowPartialResults || !isShardFailure(e) || targets.scopes().size() == 1) {
                throw e;
            }
            Map<Index, RequestException> failures = failures(targets);
            if (failures.isEmpty() || failures.size() == targets.indices().size()) {
                throw e;
            }
            return runInTime(targets.only(index -> !failures.containsKey(index)), new Shards(shards.total(), failures));
        }
    }

    private Map<Index, RequestException> failures(Targets targets) {
        var failures = new TreeMap<Index, RequestException>(Comparator.comparing(Index::name));
        for (FieldScope scope : targets.scopes()) {
            try {
                runOnNothing(scope.targets());
            } catch (RequestException e) {
                if (!isShardFailure(e)) {
                    throw e;
                }
                scope.indices().forEach(index -> failures.put(index, e.rootCause()));
            }
        }
        return failures;
    }

    private Outcome runInTime(Targets targets, Shards shards) {
        // A page cut short would end a scroll early, so scrolls always run to the end.
        Duration timeout = request.scroll() == null ? request.timeout() : null;
        Targets observed = targets.withView(targets.view().observed(timeout, listener));
        try {
            var execution = new SearchExecution(SearchPlan.of(request, observed, scores), aggregationRunner);
            Findings findings = execution.run();
            Scroll rest = request.scroll() == null
                    ? null
                    : execution.rest(shards, findings.hits().total());
            return new Outcome(shards, findings, rest);
        } catch (PlatformException e) {
            if (e.kind() != PlatformException.Kind.TIMED_OUT || timeout == null || !allowPartialResults) {
                throw e;
            }
            return new Outcome(shards, runOnNothing(targets).asTimedOut(), null);
        }
    }

    /** Checks the request against the mappings, and gives a reply of the right shape. */
    private Findings runOnNothing(Targets targets) {
        return new SearchExecution(SearchPlan.of(request, targets, scores).narrowedTo(Filter.NONE), aggregationRunner)
                .run();
    }

    private static boolean isShardFailure(RequestException failure) {
        return !failure.isRefusal()
                && !Set.of("index_not_found_exception", "parsing_exception", "task_cancelled_exception")
                        .contains(failure.type());
    }
}
