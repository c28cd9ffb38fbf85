package dev.logbridge.translator.search;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.search.SearchRequest;
import dev.logbridge.platform.QueryListener;
import dev.logbridge.translator.Failures;
import java.time.Clock;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Searches that outlive the request that started them. Their results are kept in memory, within a budget. */
public final class AsyncSearches {
    private static final int MAX_KEPT = 10_000;
    private static final long MAX_KEPT_BYTES = Runtime.getRuntime().maxMemory() / 8;

    interface Runner {
        SearchResponse run(IndexSelection where, SearchRequest request, QueryListener listener);
    }

    /** @param keepOnCompletion whether to keep a search that ends within the wait */
    public record Options(Duration waitForCompletion, Duration keepAlive, boolean keepOnCompletion) {}

    private final Runner runner;
    private final Clock clock;
    private final Leases<AsyncSearch> searches;
    private final ResultBudget budget = new ResultBudget(MAX_KEPT_BYTES);

    AsyncSearches(Runner runner, Clock clock) {
        this.runner = runner;
        this.clock = clock;
        this.searches = new Leases<>("asynchronous searches", MAX_KEPT, clock);
    }

    public AsyncReply submit(IndexSelection where, SearchRequest request, Options options) {
        if (options.keepAlive().compareTo(Duration.ofSeconds(1)) < 0) {
            throw RequestException.validation("[keep_alive] must be greater or equals than 1 second");
        }
        var search = new AsyncSearch(clock.millis());
        search.start(() -> runner.run(where, request, search));
        AsyncSearch.Ended ended = search.await(options.waitForCompletion());
        long expiresAt = search.startedAt() + options.keepAlive().toMillis();
        if (ended != null && !options.keepOnCompletion()) {
            AsyncReply reply = reply(null, search, ended, expiresAt);
            RequestException failure = reply.failure();
            if (failure != null && failure.rootCause() == failure) {
                // It failed before it reached any index, as a plain search would have.
                throw failure;
            }
            return reply;
        }
        return reply(keep(search, options.keepAlive()), search, ended, expiresAt);
    }

    /** @param keepAlive if given, extends the search's life from now */
    public AsyncReply poll(String id, Duration wait, @Nullable Duration keepAlive) {
        try (Leases<AsyncSearch>.Lease lease =
                searches.acquire(checked(id), keepAlive).orElseThrow(() -> notFound(id))) {
            return reply(id, lease.value(), lease.value().await(wait), lease.expiresAt());
        }
    }

    /** Stops the search if it is running, and forgets it. */
    public void delete(String id) {
        try (Leases<AsyncSearch>.Lease lease =
                searches.acquire(checked(id), null).orElseThrow(() -> notFound(id))) {
            lease.value().cancel();
            searches.release(id);
        }
    }

    void sweep() {
        searches.sweep();
    }

    void cancelAll() {
        searches.releaseAll();
    }

    private String keep(AsyncSearch search, Duration keepAlive) {
        try {
            String id = searches.add(search, keepAlive, () -> {
                search.cancel();
                budget.forget(search);
            });
            search.onResponse(response -> budget.charge(search, response, () -> searches.evict(id)));
            return id;
        } catch (RequestException e) {
            search.cancel();
            throw e;
        }
    }

    private static AsyncReply reply(
            @Nullable String id, AsyncSearch search, AsyncSearch.@Nullable Ended ended, long expiresAt) {
        Throwable failure = ended == null ? null : ended.failure();
        return new AsyncReply(
                id,
                search.startedAt(),
                expiresAt,
                ended == null ? null : ended.response(),
                failure == null ? null : Failures.of(failure));
    }

    private static String checked(String id) {
        if (!Leases.isId(id)) {
            throw RequestException.illegalArgument("invalid id: [" + id + "]");
        }
        return id;
    }

    private static RequestException notFound(String id) {
        return new RequestException(404, "resource_not_found_exception", id);
    }
}
