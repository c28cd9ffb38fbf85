package dev.logbridge.platform.columns;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** What the queries of some namespaces have been asking the cache for. */
final class Demand {
    private static final int MAX_TRACKED = 500;
    private static final int MAX_COLUMNS = 64;
    private static final int RECENT_QUERIES = 250;
    private static final Duration MEMORY = Duration.ofHours(1);

    private final Cache<ColumnKey, Interest> interests = Caffeine.newBuilder()
            .maximumSize(MAX_TRACKED)
            .expireAfterAccess(MEMORY)
            .executor(Runnable::run)
            .build();
    private final Cache<ColumnKey, String> refusals = Caffeine.newBuilder()
            .maximumSize(MAX_TRACKED)
            .expireAfterWrite(MEMORY)
            .executor(Runnable::run)
            .build();
    private final Interest inAnything = new Interest();
    private final AtomicLong queries = new AtomicLong();
    private final int threshold;

    /** Counts requests, each of which may send several queries. */
    private static final class Interest {
        private long requests;
        private int lastRequest;
        private volatile long lastQuery;

        synchronized long note(int request, long query) {
            lastQuery = query;
            requests += request == lastRequest ? 0 : 1;
            lastRequest = request;
            return requests;
        }

        synchronized long requests() {
            return requests;
        }
    }

    Demand(int threshold) {
        this.threshold = threshold;
    }

    /** Returns whether all of these columns recur, and may be loaded. */
    boolean note(Set<ColumnKey> keys, int request) {
        if (keys.stream().anyMatch(key -> refusals.getIfPresent(key) != null)) {
            return false;
        }
        long query = queries.incrementAndGet();
        long fewest = inAnything.note(request, query);
        for (ColumnKey key : keys) {
            fewest = Math.min(fewest, interests.get(key, _ -> new Interest()).note(request, query));
        }
        return fewest >= threshold;
    }

    /** The columns that recur, the most asked for first. */
    List<ColumnKey> wanted() {
        var requests = new HashMap<ColumnKey, Long>();
        interests.asMap().forEach((key, interest) -> requests.put(key, interest.requests()));
        return requests.entrySet().stream()
                .filter(entry -> entry.getValue() >= threshold)
                .sorted(Map.Entry.<ColumnKey, Long>comparingByValue().reversed())
                .limit(MAX_COLUMNS)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Whether one of the last queries asked for it. */
    boolean isRecent(ColumnKey key) {
        Interest interest = interests.policy().getIfPresentQuietly(key);
        return interest != null && queries.get() - interest.lastQuery < RECENT_QUERIES;
    }

    long requests(ColumnKey key) {
        Interest interest = interests.policy().getIfPresentQuietly(key);
        return interest == null ? 0 : interest.requests();
    }

    void refuse(ColumnKey key, String reason) {
        refusals.put(key, reason);
        interests.invalidate(key);
    }

    Map<ColumnKey, String> refusals() {
        return refusals.asMap();
    }
}
