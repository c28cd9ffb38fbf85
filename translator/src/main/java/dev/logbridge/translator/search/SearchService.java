package dev.logbridge.translator.search;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.search.SearchRequest;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.QueryListener;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.access.Right;
import dev.logbridge.translator.aggregation.AggregationRunner;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.region.Regions;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The entry to every kind of search. It opens the view that a search runs on, and closes or holds it afterwards. */
public final class SearchService implements AutoCloseable {
    private static final long SWEEP_SECONDS = 5;

    private final IndexCatalog catalog;
    private final Regions regions;
    private final Clock clock;
    private final AggregationRunner aggregationRunner;
    private final HeldViews heldViews;
    private final AsyncSearches asyncSearches;
    private final ScheduledExecutorService sweeper = Executors.newSingleThreadScheduledExecutor(
            Thread.ofVirtual().name("search-expiry").factory());

    public SearchService(IndexCatalog catalog, Regions regions, Clock clock, int maxBuckets) {
        this.catalog = catalog;
        this.regions = regions;
        this.clock = clock;
        this.aggregationRunner = new AggregationRunner(maxBuckets);
        this.heldViews = new HeldViews(clock);
        this.asyncSearches = new AsyncSearches(this::run, clock);
        sweeper.scheduleWithFixedDelay(this::sweep, SWEEP_SECONDS, SWEEP_SECONDS, TimeUnit.SECONDS);
    }

    public Reply search(IndexSelection where, SearchRequest request) {
        return run(where, request, QueryListener.NONE);
    }

    public Reply count(IndexSelection where, SearchRequest request) {
        return run(where, request, QueryListener.NONE).asCount();
    }

    public Reply searchEach(List<MultiSearch.Item> items, int concurrency) {
        long start = clock.millis();
        return MultiSearch.run(
                items,
                concurrency,
                item -> run(item.where(), item.request().get(), QueryListener.NONE),
                () -> clock.millis() - start);
    }

    /** Runs the search, because later statements depend on what earlier ones find, and tells what was sent. */
    public Reply explain(IndexSelection where, SearchRequest request) {
        var statements = new CopyOnWriteArrayList<Explanation.Statement>();
        long took = run(where, request, (query, sql) -> statements.add(new Explanation.Statement(query, sql)))
                .took();
        return new Explanation(took, request, List.copyOf(statements));
    }

    public Reply openPointInTime(IndexSelection where, Duration keepAlive) {
        HeldViews.checkKeepAlive(keepAlive);
        Targets targets = openToHold(where, "a point in time");
        try {
            String id = heldViews.holdPointInTime(targets, keepAlive);
            return (json, _) -> {
                json.writeStartObject();
                json.writeStringField("id", id);
                Shards.of(targets.indices()).writeField(json);
                json.writeEndObject();
            };
        } catch (RuntimeException e) {
            targets.close();
            throw e;
        }
    }

    public HeldViews heldViews() {
        return heldViews;
    }

    public AsyncSearches asyncSearches() {
        return asyncSearches;
    }

    @Override
    public void close() {
        sweeper.shutdownNow();
        asyncSearches.cancelAll();
        heldViews.releaseAll();
    }

    private SearchResponse run(IndexSelection where, SearchRequest request, QueryListener listener) {
        long start = clock.millis();
        var searcher =
                new Searcher(request, scores(where, request), where.allowPartialResults(), listener, aggregationRunner);
        SearchRequest.PointInTime pointInTime = request.pointInTime();
        if (pointInTime != null) {
            if (!where.expression().isEmpty()) {
                throw RequestException.validation("[indices] cannot be used with point in time");
            }
            try (Leases<Targets>.Lease lease = heldViews.pointInTime(pointInTime.id(), pointInTime.keepAlive())) {
                lease.value().indices().forEach(index -> index.require(Right.READ));
                return respond(start, searcher.run(lease.value().withNow(start)), null, pointInTime.id());
            }
        }
        Duration keepAlive = request.scroll();
        if (keepAlive == null) {
            return regions.read(where.expression(), where.options(), where.partialRegions(), (targets, reach) -> {
                Searcher.Outcome outcome = searcher.run(targets);
                return new SearchResponse(
                        clock.millis() - start, outcome.shards().within(reach), outcome.findings(), null, null);
            });
        }
        HeldViews.checkKeepAlive(keepAlive);
        Targets targets = openToHold(where, "a scroll");
        String scrollId = null;
        try {
            Searcher.Outcome outcome = searcher.run(targets);
            Scroll scroll = outcome.scroll();
            if (scroll != null) {
                scrollId = heldViews.holdScroll(scroll, targets, keepAlive);
            }
            return respond(start, outcome, scrollId, null);
        } finally {
            if (scrollId == null) {
                targets.close();
            }
        }
    }

    private Targets openToHold(IndexSelection where, String kind) {
        if (regions.areNamedIn(where.expression())) {
            throw RequestException.unsupported(kind + " across regions; page with [search_after]");
        }
        return catalog.open(where.expression(), where.options());
    }

    private SearchResponse respond(
            long start, Searcher.Outcome outcome, @Nullable String scrollId, @Nullable String pitId) {
        return new SearchResponse(clock.millis() - start, outcome.shards(), outcome.findings(), scrollId, pitId);
    }

    /** The first boost that names an index is the one that counts. */
    private Scores scores(IndexSelection where, SearchRequest request) {
        var boosts = new HashMap<Namespace, Float>();
        for (SearchRequest.IndexBoost boost : request.indexBoosts()) {
            if (regions.areNamedIn(where.expression())) {
                throw RequestException.unsupported("[indices_boost] across regions");
            }
            for (Index index : catalog.indices(boost.indices(), where.options())) {
                boosts.putIfAbsent(index.namespace(), boost.boost());
            }
        }
        return new Scores(boosts);
    }

    private void sweep() {
        heldViews.sweep();
        asyncSearches.sweep();
    }
}
