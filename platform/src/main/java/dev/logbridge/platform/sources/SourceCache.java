package dev.logbridge.platform.sources;

import dev.logbridge.platform.Optimisation;
import dev.logbridge.platform.PlatformSettings;
import dev.logbridge.platform.TuningReport;
import dev.logbridge.platform.store.Catalog;
import dev.logbridge.platform.store.Entry;
import dev.logbridge.platform.store.LogTable;
import dev.logbridge.platform.store.SourceStore;
import dev.logbridge.platform.tuning.Lull;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the newest sources of the tables whose hits people page through. ClickHouse decompresses a block of 64 for each
 * scattered hit, which is most of what a filtered page costs.
 *
 * <p>An entry never changes, and a view asks only for those that it can see, so nothing here is ever out of date. What
 * is missing is fetched from ClickHouse.
 */
public final class SourceCache implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SourceCache.class);
    private static final int PAGES_BEFORE_LOADING = 5;
    private static final int FIRST_ROWS = 4096;
    private static final int MAX_ROWS = 32_768;
    private static final int AIMED_BYTES = 4 << 20;

    /** So much is loaded without waiting for a pause, which is all that a small table has. */
    private static final int HEAD_START_BYTES = 2 << 20;

    private static final Duration IDLE_LIMIT = Duration.ofHours(1);
    private static final Duration REST_AFTER_FAILURE = Duration.ofMinutes(1);

    /** Following the writes reads each of them again, so it may take a tenth of the time at most. */
    private static final int REST_AFTER_LOADING = 9;

    private final Map<LogTable, Kept> tables = new ConcurrentHashMap<>();
    private final Catalog catalog;
    private final SourceStore store;
    private final ToLongFunction<LogTable> newestVisible;
    private final Predicate<String> forbidden;
    private final Lull lull;
    private final long budget;
    private final boolean eager;

    /** Held to add or drop runs. */
    private final ReentrantLock loading = new ReentrantLock();

    private volatile boolean closed;

    private static final class Kept {
        final LogTable table;
        final Shelf shelf;
        final AtomicLong pages = new AtomicLong();
        volatile long lastUseNanos = System.nanoTime();
        volatile long restUntilNanos = lastUseNanos;
        volatile @Nullable Long wishedSinceNanos;

        /** There was no room for this sequence number, or for those before it. */
        volatile long tooOld = -1;

        volatile int rowsPerRun = FIRST_ROWS;

        @Nullable
        Codec codec;

        Kept(LogTable table) {
            this.table = table;
            shelf = new Shelf(table);
        }

        String id() {
            return table.name() + "-sources";
        }
    }

    public SourceCache(
            Catalog catalog,
            SourceStore store,
            ToLongFunction<LogTable> newestVisible,
            Predicate<String> forbidden,
            Lull lull,
            PlatformSettings settings) {
        this.catalog = catalog;
        this.store = store;
        this.newestVisible = newestVisible;
        this.forbidden = forbidden;
        this.lull = lull;
        budget = settings.optimisations().contains(Optimisation.SOURCE_CACHE) ? settings.sourceCacheBytes() : 0;
        eager = settings.eagerTuning();
    }

    /**
     * Adds the entries that it has, and returns the other sequence numbers.
     *
     * @param sequences ascending, and at least one
     * @param isPage whether people are likely to ask for logs nearby
     */
    List<Long> read(LogTable table, List<Long> sequences, boolean isPage, Map<Long, Entry> into) {
        if (budget == 0) {
            return sequences;
        }
        Kept kept = tables.computeIfAbsent(table, Kept::new);
        List<Long> missing = kept.shelf.read(sequences, into);
        if (!isPage) {
            return missing;
        }
        long now = System.nanoTime();
        kept.lastUseNanos = now;
        boolean recurs = kept.pages.incrementAndGet() >= PAGES_BEFORE_LOADING || eager;
        if (missing.isEmpty() || !recurs || missing.getLast() <= kept.tooOld || forbidden.test(kept.id())) {
            return missing;
        }
        if (eager) {
            load(kept, () -> {}, Long.MAX_VALUE);
            return kept.shelf.read(missing, into);
        }
        if (kept.wishedSinceNanos == null && now - kept.restUntilNanos >= 0) {
            kept.wishedSinceNanos = now;
        }
        return missing;
    }

    /**
     * Loads what pages have missed, and lets go of what is idle.
     *
     * @param yields whether something that saves more is being loaded
     */
    public void keepUp(boolean yields) {
        for (Kept kept : tables.values()) {
            long now = System.nanoTime();
            Long since = kept.wishedSinceNanos;
            if (now - kept.lastUseNanos > IDLE_LIMIT.toNanos()
                    || !kept.table.isCreated()
                    || forbidden.test(kept.id())) {
                forget(kept.table);
            } else if (since != null) {
                if (!yields && lull.admits(Duration.ofNanos(now - since))) {
                    load(kept, lull.pace(), Long.MAX_VALUE);
                } else {
                    load(kept, () -> {}, HEAD_START_BYTES);
                }
            }
        }
    }

    /** Fills the gaps, newest first, until there is no more room or the shelf holds so many bytes. */
    private void load(Kept kept, Runnable pace, long enough) {
        long started = System.nanoTime();
        try {
            long newest = newestVisible.applyAsLong(kept.table);
            do {
                if (kept.shelf.bytes() >= enough) {
                    return;
                }
                pace.run();
            } while (loadRun(kept, newest));
            kept.restUntilNanos = System.nanoTime() + REST_AFTER_LOADING * (System.nanoTime() - started);
        } catch (RuntimeException | OutOfMemoryError e) {
            LOG.debug("Sources could not be cached", e);
            kept.rowsPerRun = Math.max(1, kept.rowsPerRun / 8);
            kept.restUntilNanos = System.nanoTime() + REST_AFTER_FAILURE.toNanos();
        }
        kept.wishedSinceNanos = null;
    }

    /** Returns false if there was nothing to load. */
    private boolean loadRun(Kept kept, long newest) {
        loading.lock();
        try {
            Shelf.Gap gap = kept.shelf.newestGap(newest).orElse(null);
            if (gap == null || gap.to() <= kept.tooOld || closed || tables.get(kept.table) != kept) {
                return false;
            }
            List<SourceStore.Row> rows = store.newestRows(kept.table, gap.from(), gap.to(), kept.rowsPerRun);
            long from =
                    rows.size() < kept.rowsPerRun ? gap.from() : rows.getFirst().sequence();
            var run = new Run(from, gap.to(), rows, kept.codec);
            kept.codec = run.codec();
            kept.shelf.add(run);
            rows.stream()
                    .mapToInt(row -> row.entry().length)
                    .average()
                    .ifPresent(bytes -> kept.rowsPerRun = Math.clamp((long) (AIMED_BYTES / bytes), 1, MAX_ROWS));
            makeRoom();
            return true;
        } finally {
            loading.unlock();
        }
    }

    /** The table that holds the most gives up its oldest, so tables that compete end with equal shares. */
    private void makeRoom() {
        while (tables.values().stream().mapToLong(kept -> kept.shelf.bytes()).sum() > budget) {
            Kept largest = Collections.max(tables.values(), Comparator.comparingLong(kept -> kept.shelf.bytes()));
            largest.tooOld = Math.max(largest.tooOld, largest.shelf.dropOldest());
        }
    }

    /** Lets go of a table's sources, as when some have been removed from disk. */
    public void forget(LogTable table) {
        loading.lock();
        try {
            Kept kept = tables.remove(table);
            if (kept != null && kept.shelf.bytes() > 0) {
                while (kept.shelf.bytes() > 0) {
                    kept.shelf.dropOldest();
                }
                tables.values().forEach(other -> other.tooOld = -1);
            }
        } finally {
            loading.unlock();
        }
    }

    public int pending() {
        return (int) tables.values().stream()
                .filter(kept -> kept.wishedSinceNanos != null)
                .count();
    }

    public List<TuningReport.Item> items() {
        return tables.values().stream()
                .filter(kept -> kept.shelf.bytes() > 0)
                .map(kept -> new TuningReport.Item(
                        kept.id(),
                        TuningReport.Kind.CACHED_SOURCES,
                        catalog.tenantsOf(kept.table).stream()
                                .map(Catalog.Tenant::namespace)
                                .toList(),
                        List.of(),
                        TuningReport.State.BUILT,
                        "pages of hits keep reading them",
                        kept.shelf.bytes(),
                        kept.pages.get()))
                .toList();
    }

    @Override
    public void close() {
        closed = true;
        tables.keySet().forEach(this::forget);
    }
}
