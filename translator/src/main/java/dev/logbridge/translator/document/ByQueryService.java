package dev.logbridge.translator.document;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.document.ByQueryRequest;
import dev.logbridge.dsl.document.Write;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.platform.Platform;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.StoredLog;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.index.IndexOptions;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.search.HitPages;
import dev.logbridge.translator.search.Matching;
import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Runs {@code _delete_by_query}, {@code _update_by_query} and {@code _reindex} over a view that their own writes do not change. */
public final class ByQueryService {
    /** @param requestsPerSecond documents a second, or -1 for no limit */
    public record Options(IndexOptions indices, boolean refresh, boolean waitForCompletion, double requestsPerSecond) {}

    private static final int MAX_RETRIES = 10;
    private static final Duration FIRST_BACK_OFF = Duration.ofMillis(100);
    private static final long LONGEST_NAP_MILLIS = 200;

    private final Platform platform;
    private final IndexCatalog catalog;
    private final DocumentWriter writer;
    private final Tasks tasks;
    private final Clock clock;

    ByQueryService(Platform platform, IndexCatalog catalog, DocumentWriter writer, Tasks tasks, Clock clock) {
        this.platform = platform;
        this.catalog = catalog;
        this.writer = writer;
        this.tasks = tasks;
        this.clock = clock;
    }

    public Reply run(ByQueryRequest request, Options options) {
        var progress = new ByQueryProgress(request, options.requestsPerSecond());
        String action = "indices:data/write/"
                + switch (request.operation()) {
                    case ByQueryRequest.Delete _ -> "delete/byquery";
                    case ByQueryRequest.Update _ -> "update/byquery";
                    case ByQueryRequest.Copy _ -> "reindex";
                };
        if (request.operation() instanceof ByQueryRequest.Copy copy) {
            checkDistinct(copy, catalog.indices(request.indices(), options.indices()));
        }
        return tasks.run(
                action,
                "[" + request.indices() + "]",
                progress,
                options.waitForCompletion(),
                () -> work(request, options, progress));
    }

    /** How many documents an index expression covers. */
    public long count(String indices) {
        try (Targets targets = catalog.open(indices, IndexOptions.SEARCH)) {
            return Matching.count(Matching.filter(Query.MATCH_ALL, targets), targets);
        }
    }

    private void work(ByQueryRequest request, Options options, ByQueryProgress progress) {
        var written = new HashSet<String>();
        try (Targets targets = catalog.open(request.indices(), options.indices())) {
            var writes = new ByQueryWrites(request, targets.now());
            Filter filter = Matching.filter(request.query(), targets);
            long remaining = Math.min(request.maxDocuments(), Matching.count(filter, targets));
            progress.expect(remaining);
            Iterator<List<Hit>> pages =
                    HitPages.of(targets, filter, request.batchSize()).iterator();
            while (remaining > 0 && !progress.shouldStop() && pages.hasNext()) {
                long start = clock.millis();
                List<Hit> page = pages.next().stream().limit(remaining).toList();
                List<Write> batch = writesFor(page, targets, writes);
                List<WriteOutcome> outcomes = applyPatiently(batch, progress);
                progress.addBatch(outcomes, page.size() - batch.size());
                outcomes.stream().map(WriteOutcome::index).forEach(written::add);
                remaining -= page.size();
                if (remaining > 0 && options.requestsPerSecond() > 0) {
                    throttle(start + (long) (1000 * page.size() / options.requestsPerSecond()), progress);
                }
            }
        }
        if (options.refresh()) {
            platform.refresh(written.stream()
                    .flatMap(name -> catalog.index(name).stream())
                    .map(Index::namespace)
                    .toList());
        }
    }

    private static List<Write> writesFor(List<Hit> page, Targets targets, ByQueryWrites writes) {
        List<StoredLog> logs = targets.view().fetch(page);
        return IntStream.range(0, page.size())
                .mapToObj(i -> writes.of(targets.index(page.get(i).namespace()), logs.get(i)))
                .flatMap(Optional::stream)
                .toList();
    }

    /** Waits for room in the write queue, twice as long each time. */
    private List<WriteOutcome> applyPatiently(List<Write> batch, ByQueryProgress progress) {
        for (int attempt = 0; ; attempt++) {
            try {
                return writer.apply(batch, Refresh.NONE).outcomes();
            } catch (PlatformException e) {
                if (e.kind() != PlatformException.Kind.OVERLOADED || attempt == MAX_RETRIES || progress.isCancelled()) {
                    throw e;
                }
                progress.addRetry();
                sleepUntil(clock.millis() + (FIRST_BACK_OFF.toMillis() << attempt), progress);
            }
        }
    }

    private void throttle(long until, ByQueryProgress progress) {
        long start = clock.millis();
        sleepUntil(until, progress);
        progress.addThrottling(clock.millis() - start);
    }

    private void sleepUntil(long until, ByQueryProgress progress) {
        try {
            while (clock.millis() < until && !progress.isCancelled()) {
                Thread.sleep(Math.clamp(until - clock.millis(), 1, LONGEST_NAP_MILLIS));
            }
        } catch (InterruptedException _) {
            progress.cancel();
            Thread.currentThread().interrupt();
        }
    }

    private void checkDistinct(ByQueryRequest.Copy copy, List<Index> sources) {
        catalog.writeIndex(catalog.resolveDateMath(copy.index()))
                .map(Index::name)
                .ifPresent(name -> {
                    if (sources.stream().anyMatch(source -> source.name().equals(name))) {
                        throw RequestException.validation(
                                "reindex cannot write into an index its reading from [" + name + "]");
                    }
                });
    }
}
