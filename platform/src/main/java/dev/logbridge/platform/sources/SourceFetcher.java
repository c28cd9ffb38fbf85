package dev.logbridge.platform.sources;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.clickhouse.Parallel;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.store.Entry;
import dev.logbridge.platform.store.Layout;
import dev.logbridge.platform.store.LogTable;
import dev.logbridge.platform.store.SourceStore;
import dev.logbridge.platform.tenant.Errand;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Fetches the sources of hits, from the cache where it can. A page that is refreshed shows mostly the same logs, so
 * those that ClickHouse gave lately are remembered too.
 */
public final class SourceFetcher {
    private static final long MEMORY_BYTES = 24 << 20;
    private static final int BYTES_PER_ENTRY = 200;

    /** Longer pages belong to exports, which read each log once. */
    private static final int MAX_REMEMBERED_PAGE = 999;

    /** ClickHouse reads scattered blocks on one thread, so many of them are shared among statements. */
    private static final int BLOCKS_PER_STATEMENT = 100;

    private static final int MAX_STATEMENTS = Math.min(4, Runtime.getRuntime().availableProcessors());

    private final SourceStore store;
    private final SourceCache cache;
    private final boolean remembers;

    /** By sequence number, whose entry never changes. */
    private final Cache<Long, Entry> recent = Caffeine.newBuilder()
            .maximumWeight(MEMORY_BYTES)
            .<Long, Entry>weigher((_, entry) -> BYTES_PER_ENTRY + entry.source().length())
            .expireAfterAccess(Duration.ofMinutes(10))
            .executor(Runnable::run)
            .build();

    private record Share(LogTable table, List<Long> sequences) {}

    public SourceFetcher(SourceStore store, SourceCache cache, boolean remembers) {
        this.cache = cache;
        this.store = store;
        this.remembers = remembers;
    }

    /** The entries that still exist, by sequence number. */
    public Map<Long, Entry> fetch(List<Hit> hits, Function<Namespace, LogTable> tables) {
        boolean isPage = hits.size() <= MAX_REMEMBERED_PAGE;
        boolean remembering = remembers && isPage;
        var wanted = new HashMap<LogTable, List<Long>>();
        for (Hit hit : hits) {
            wanted.computeIfAbsent(tables.apply(hit.namespace()), _ -> new ArrayList<>())
                    .add(hit.sequence());
        }
        Map<Long, Entry> entries = HashMap.newHashMap(hits.size());
        var shares = new ArrayList<Share>();
        wanted.forEach((table, sequences) -> {
            sequences.sort(null);
            List<Long> missing = cache.read(table, sequences, isPage, entries);
            if (remembering) {
                entries.putAll(recent.getAllPresent(missing));
            }
            share(
                    table,
                    missing.stream()
                            .filter(sequence -> !entries.containsKey(sequence))
                            .toList(),
                    shares);
        });
        if (shares.isEmpty()) {
            return entries;
        }
        List<Namespace> namespaces =
                hits.stream().map(Hit::namespace).distinct().toList();
        for (Map<Long, Entry> read : Parallel.map(shares, share -> read(namespaces, share))) {
            entries.putAll(read);
            if (remembering) {
                recent.putAll(read);
            }
        }
        return entries;
    }

    private static void share(LogTable table, List<Long> sequences, List<Share> into) {
        if (sequences.isEmpty()) {
            return;
        }
        long blocks = sequences.stream()
                .mapToLong(sequence -> sequence / Layout.SOURCES_PER_GRANULE)
                .distinct()
                .count();
        int statements = Math.clamp(blocks / BLOCKS_PER_STATEMENT, 1, MAX_STATEMENTS);
        for (int i = 0; i < statements; i++) {
            into.add(new Share(
                    table,
                    sequences.subList(i * sequences.size() / statements, (i + 1) * sequences.size() / statements)));
        }
    }

    private Map<Long, Entry> read(List<Namespace> namespaces, Share share) {
        String summary = "-- fetch " + share.sequences().size() + " sources from "
                + share.table().sources().name();
        return Errand.current()
                .query(namespaces, summary, null, limits -> store.read(share.table(), share.sequences(), limits));
    }
}
