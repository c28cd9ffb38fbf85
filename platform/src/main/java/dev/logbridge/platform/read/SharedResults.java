package dev.logbridge.platform.read;

import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.PlatformQuery;
import dev.logbridge.platform.query.RawQuery;
import dev.logbridge.platform.rollup.Timeline;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Lets identical statements over identical rows share one execution, while it runs and for a little while after. */
final class SharedResults {
    private static final long MEMORY_BYTES = 32 << 20;
    private static final int BYTES_PER_CELL = 64;
    private static final int MAX_HITS = 2000;

    private final AsyncCache<Key, List<List<Value>>> results = Caffeine.newBuilder()
            .maximumWeight(MEMORY_BYTES)
            .<Key, List<List<Value>>>weigher((key, rows) -> (int) Math.min(
                    Integer.MAX_VALUE,
                    2L * key.statement().length()
                            + rows.stream()
                                    .flatMap(List::stream)
                                    .mapToLong(SharedResults::bytes)
                                    .sum()))
            .expireAfterWrite(Duration.ofMinutes(1))
            .executor(Runnable::run)
            .buildAsync();

    /** The same text can mean other logs once a namespace has left its table, so the namespaces count too. */
    record Key(String statement, List<Namespace> namespaces, Timeline.Version version) {}

    /** A long run of rows is read once, and would only push the others out. */
    static boolean suits(PlatformQuery query) {
        return !(query instanceof RawQuery raw) || raw.limit() <= MAX_HITS;
    }

    /** @param run gives nothing if the rows changed under it */
    Optional<List<List<Value>>> get(Key key, Supplier<Optional<List<List<Value>>>> run) {
        var ours = new CompletableFuture<List<List<Value>>>();
        CompletableFuture<List<List<Value>>> shared = results.asMap().putIfAbsent(key, ours);
        if (shared != null) {
            // Another caller's failure may be its own, such as its time limit, so it is not passed on.
            return Optional.ofNullable(shared.join()).or(run);
        }
        Optional<List<List<Value>>> rows = Optional.empty();
        try {
            rows = run.get();
            return rows;
        } finally {
            ours.complete(rows.orElse(null));
        }
    }

    private static long bytes(Value cell) {
        return switch (cell) {
            case Value.Text(String text) -> BYTES_PER_CELL + text.length();
            case Value.Many(List<Value> values) ->
                BYTES_PER_CELL + values.stream().mapToLong(SharedResults::bytes).sum();
            default -> BYTES_PER_CELL;
        };
    }
}
