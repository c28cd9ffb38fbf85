package dev.logbridge.platform.columns;

import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.rollup.Timeline;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the copy of one set of namespaces: decides what it covers, and follows the writes. */
final class Keeper {
    private static final Logger LOG = LoggerFactory.getLogger(Keeper.class);

    /** Beyond this, ClickHouse's many threads scan as quickly, and loading takes too long. */
    private static final long MAX_ROWS = 8_000_000;

    private static final int BYTES_PER_CELL = 3;

    /** Most columns take less, and those that take more are weighed once they are loaded. */
    private static final int BYTES_PER_USUAL_CELL = 2;

    private static final int CELLS_OF_A_BARE_ROW = 2;
    private static final int USUAL_COLUMNS = 20;

    /** A query reads this many new cells itself, which takes it about as long as a scan would. */
    private static final int MAX_CELLS_WHILE_WAITING = 100_000;

    /** A copy that was lost is loaded again only after this many times the work that it took. */
    private static final int REST_AFTER_LOSS = 20;

    private static final Duration REST_AFTER_FAILURE = Duration.ofMinutes(1);

    private final List<Namespace> namespaces;
    private final long budget;
    private final boolean eager;
    private final Demand demand;
    private final ReentrantLock following = new ReentrantLock();
    private final AtomicReference<@Nullable Copy> copy = new AtomicReference<>();
    private final AtomicReference<@Nullable Wish> wish = new AtomicReference<>();

    private volatile long lastUseNanos = System.nanoTime();
    private volatile long restUntilNanos = System.nanoTime();
    private volatile long loadingNanos;
    private volatile boolean small;

    /** There are too many logs from this time on. */
    private volatile long tooEarly = Long.MIN_VALUE;

    /** A range that a recurring query could not be answered for. */
    private record Wish(long from, long to, long sinceNanos) {}

    Keeper(List<Namespace> namespaces, long budget, boolean eager) {
        this.namespaces = namespaces;
        this.budget = budget;
        this.eager = eager;
        demand = new Demand(eager ? 1 : ColumnCache.REQUESTS_BEFORE_LOADING);
    }

    List<Namespace> namespaces() {
        return namespaces;
    }

    Demand demand() {
        return demand;
    }

    @Nullable
    Copy copy() {
        return copy.get();
    }

    boolean canCover(long from) {
        return from > tooEarly;
    }

    Duration unusedFor() {
        return Duration.ofNanos(System.nanoTime() - lastUseNanos);
    }

    /** How long a query has been waiting for something to be loaded, if one has. */
    Optional<Duration> wishedFor() {
        return Optional.ofNullable(wish.get()).map(held -> Duration.ofNanos(System.nanoTime() - held.sinceNanos()));
    }

    /** Whether loading takes too little to be worth putting off. */
    boolean isSmall() {
        return small;
    }

    void wishFor(long from, long to, boolean fewRows) {
        small = fewRows;
        if (eager || System.nanoTime() - restUntilNanos >= 0) {
            // Always a new one, so that a load under way does not take it for granted.
            wish.updateAndGet(old -> old == null
                    ? new Wish(from, to, System.nanoTime())
                    : from < old.from()
                            ? new Wish(from, to, old.sinceNanos())
                            : new Wish(old.from(), old.to(), old.sinceNanos()));
        }
    }

    /** The copy as of a view and with these columns, if that takes no more than reading a few new logs. */
    Optional<Copy> asOf(Timeline timeline, Set<ColumnKey> keys) {
        lastUseNanos = System.nanoTime();
        Predicate<Copy> serves = found -> found.version().equals(timeline.version()) && found.has(keys);
        Copy held = copy.get();
        if (held == null || serves.test(held)) {
            return Optional.ofNullable(held);
        }
        following.lock();
        try {
            Copy latest = copy.get();
            if (latest != null && !serves.test(latest) && !isOlder(timeline, latest)) {
                follow(latest, timeline, keys);
            }
        } finally {
            following.unlock();
        }
        return Optional.ofNullable(copy.get()).filter(serves);
    }

    /** Reads the columns of other recent queries too, since they will come again, often in the same request. */
    private void follow(Copy held, Timeline timeline, Set<ColumnKey> keys) {
        OptionalLong added = timeline.addedSince(held.version());
        Set<ColumnKey> needed = held.columns().keySet().stream()
                .filter(key -> keys.contains(key) || demand.isRecent(key))
                .collect(Collectors.toSet());
        if (added.isEmpty()) {
            lose(held);
        } else if (added.getAsLong() + held.rowsLacking(needed) <= fewRows(needed.size())) {
            copy.compareAndSet(held, loader(timeline, () -> {}).follow(held, needed, added.getAsLong()));
        }
    }

    private static boolean isOlder(Timeline timeline, Copy held) {
        return !timeline.version().follows(held.version())
                && !timeline.version().equals(held.version());
    }

    private static long fewRows(long columns) {
        return MAX_CELLS_WHILE_WAITING / (CELLS_OF_A_BARE_ROW + columns);
    }

    /** Whether so much has been written that a query would soon not wait for it, or queries have left many pieces. */
    boolean isBehind(Timeline timeline) {
        Copy held = copy.get();
        if (held == null) {
            return false;
        }
        long few = fewRows(
                held.columns().keySet().stream().filter(demand::isRecent).count());
        return Loader.isUntidy(held)
                || (timeline.version().follows(held.version())
                        && timeline.addedSince(held.version()).orElse(Long.MAX_VALUE) > few / 2);
    }

    /** Loads what is wished for, and what has been written since. One thread at a time calls it. */
    void load(Timeline timeline, Predicate<ColumnKey> isForbidden, Runnable pace) {
        Wish wished = wish.get();
        try {
            demand.wanted().stream().filter(isForbidden).forEach(key -> demand.refuse(key, "an operator forbade it"));
            load(timeline, wished, loader(timeline, pace));
        } catch (RuntimeException | OutOfMemoryError e) {
            LOG.debug("Columns could not be cached", e);
            copy.set(null);
            restUntilNanos = System.nanoTime() + REST_AFTER_FAILURE.toNanos();
        } finally {
            wish.compareAndSet(wished, null);
        }
    }

    private void load(Timeline timeline, @Nullable Wish wished, Loader loader) {
        Copy held = copy.get();
        if (held != null && isOlder(timeline, held)) {
            return;
        }
        OptionalLong added = held == null ? OptionalLong.empty() : timeline.addedSince(held.version());
        if (held != null && (added.isEmpty() || added.getAsLong() > maxRows() - held.rows())) {
            lose(held);
            if (!eager) {
                return;
            }
            held = null;
        }
        if (wished != null && (held == null || wished.from() < held.horizon()) && loadAnew(timeline, wished, loader)) {
            return;
        }
        if (held != null) {
            long started = System.nanoTime();
            publish(loader.update(held, fitting(held.rows()), added.orElseThrow()));
            loadingNanos = Math.max(loadingNanos, System.nanoTime() - started);
        }
    }

    /** Goes back as far again as the range is long, if that fits, since the next request will ask for a range nearby. */
    private boolean loadAnew(Timeline timeline, Wish wished, Loader loader) {
        long started = System.nanoTime();
        long earlier = wished.from() - (wished.to() - wished.from());
        for (long horizon :
                new long[] {earlier <= timeline.bounds().earliest() ? Long.MIN_VALUE : earlier, wished.from()}) {
            long rows = loader.countFrom(horizon);
            if (rows <= maxRows() * 3 / 4) {
                publish(loader.load(horizon, fitting(rows)));
                loadingNanos = System.nanoTime() - started;
                return true;
            }
        }
        tooEarly = Math.max(tooEarly, wished.from());
        return false;
    }

    /** Leaves room for the logs that requests add. */
    private void publish(Copy loaded) {
        copy.set(loaded.within(budget * 9 / 10, key -> demand.refuse(key, Copy.FULL)));
    }

    private long maxRows() {
        return Math.min(MAX_ROWS, budget / (BYTES_PER_CELL * (CELLS_OF_A_BARE_ROW + USUAL_COLUMNS)));
    }

    private List<ColumnKey> fitting(long rows) {
        List<ColumnKey> wanted = demand.wanted();
        long room = budget * 3 / 4 / (BYTES_PER_USUAL_CELL * Math.max(1, rows)) - CELLS_OF_A_BARE_ROW;
        wanted.stream().skip(Math.max(0, room)).forEach(key -> demand.refuse(key, Copy.FULL));
        return wanted.stream().limit(Math.max(0, room)).toList();
    }

    /** Drops the copy if it has such a column, and forgets that one was refused. */
    void reconsider(Predicate<ColumnKey> isMeant, boolean forbidden) {
        demand.refusals().keySet().removeIf(isMeant);
        copy.updateAndGet(held ->
                held != null && forbidden && held.columns().keySet().stream().anyMatch(isMeant) ? null : held);
    }

    private void lose(Copy held) {
        copy.compareAndSet(held, null);
        restUntilNanos = System.nanoTime() + REST_AFTER_LOSS * loadingNanos;
    }

    private Loader loader(Timeline timeline, Runnable pace) {
        return new Loader(namespaces, timeline, budget, pace, demand::refuse);
    }
}
