package dev.logbridge.platform.columns;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.PlatformSettings;
import dev.logbridge.platform.TuningReport;
import dev.logbridge.platform.query.Group;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.query.PlatformQuery;
import dev.logbridge.platform.query.QueryTrees;
import dev.logbridge.platform.query.RawQuery;
import dev.logbridge.platform.rollup.MergePlan;
import dev.logbridge.platform.rollup.Timeline;
import dev.logbridge.platform.tuning.Lull;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Answers queries from columns in memory, whatever their constants and time range. A statement costs ClickHouse
 * milliseconds to plan, in which millions of cached rows can be filtered.
 *
 * <p>Logs are only ever added to a copy. It serves a view only when it is of exactly that view's version, and it is
 * dropped when a log is replaced, deleted or expires.
 */
public final class ColumnCache {
    static final int REQUESTS_BEFORE_LOADING = 5;

    private static final int WEIGHT_OF_A_KEEPER = 64 << 10;
    private static final int ROUNDS_BETWEEN_FOLLOWING = 10;
    private static final Duration IDLE_LIMIT = Duration.ofHours(1);
    private static final Duration FOLLOWED_CLOSELY_FOR = Duration.ofSeconds(15);
    private static final Duration FOLLOWED_FOR = Duration.ofMinutes(5);

    private final Cache<List<Namespace>, Keeper> keepers;
    private final Timeline.Opener opener;
    private final Predicate<String> forbidden;
    private final Lull lull;
    private final long budget;
    private final boolean eager;
    private final ReentrantLock loading = new ReentrantLock();
    /** Bounds the heap that scans take together. It is not fair, so a scan that needs no permit never waits. */
    private final Semaphore largeScans = new Semaphore(4);

    private long rounds;

    public ColumnCache(Timeline.Opener opener, Predicate<String> forbidden, Lull lull, PlatformSettings settings) {
        this.lull = lull;
        this.opener = opener;
        this.forbidden = forbidden;
        budget = settings.columnCacheBytes();
        eager = settings.eagerTuning();
        keepers = Caffeine.newBuilder()
                .maximumWeight(budget)
                .<List<Namespace>, Keeper>weigher((_, keeper) -> {
                    Copy copy = keeper.copy();
                    return Math.clamp(copy == null ? 0 : copy.weight(), WEIGHT_OF_A_KEEPER, Integer.MAX_VALUE);
                })
                .expireAfterAccess(IDLE_LIMIT)
                .executor(Runnable::run)
                .build();
    }

    /**
     * Empty if ClickHouse must answer.
     *
     * @param request tells the queries of one request from those of the next
     */
    public Optional<List<Group>> aggregate(GroupedQuery query, Timeline timeline, int request) {
        return MergePlan.of(query, timeline)
                .flatMap(plan -> answer(query, plan.from(), plan.to(), timeline, request, columns -> {
                    List<GroupScan> scans = plan.parts().stream()
                            .map(part -> new GroupScan(plan, part, columns))
                            .toList();
                    return segments -> run(plan, scans, segments);
                }));
    }

    private List<Group> run(MergePlan plan, List<GroupScan> scans, List<Segment> segments) {
        int permits = scans.stream().anyMatch(GroupScan::isLarge) ? 1 : 0;
        largeScans.acquireUninterruptibly(permits);
        try {
            return plan.answer(scans.stream().map(scan -> scan.run(segments)).toList());
        } finally {
            largeScans.release(permits);
        }
    }

    public Optional<List<Hit>> find(RawQuery query, Timeline timeline, int request) {
        return timeline.window(query.filter())
                .flatMap(window -> answer(
                        query,
                        window.from(),
                        window.to(),
                        timeline,
                        request,
                        columns -> new HitScan(query, window, columns)::run));
    }

    private <T> Optional<T> answer(
            PlatformQuery query,
            long from,
            long to,
            Timeline timeline,
            int request,
            Function<Columns, Function<List<Segment>, T>> planner) {
        Keeper keeper = keepers.get(query.namespaces(), namespaces -> new Keeper(namespaces, budget, eager));
        if (!keeper.canCover(from)) {
            return Optional.empty();
        }
        try {
            // Planning reads no rows, and tells which columns are needed.
            Copy planned = keeper.copy();
            Set<ColumnKey> refused = keeper.demand().refusals().keySet();
            var needs = new Columns(timeline, planned == null ? Map.of() : planned.columns(), refused);
            Function<List<Segment>, T> scan = planner.apply(needs);
            boolean recurs = keeper.demand().note(needs.asked(), request);
            Copy copy = covering(keeper, from, needs.asked(), timeline).orElse(null);
            if (copy == null && recurs) {
                keeper.wishFor(from, to, timeline.isSmall());
                if (eager) {
                    load(keeper, timeline, () -> {});
                    copy = covering(keeper, from, needs.asked(), timeline).orElse(null);
                }
            }
            if (copy == null) {
                return Optional.empty();
            }
            if (copy != planned) {
                // What the dictionaries hold now can change the plan.
                needs = new Columns(timeline, copy.columns(), refused);
                scan = planner.apply(needs);
            }
            return copy.has(needs.asked()) ? Optional.of(scan.apply(copy.overlapping(from, to))) : Optional.empty();
        } catch (Unfit _) {
            return Optional.empty();
        }
    }

    private static Optional<Copy> covering(Keeper keeper, long from, Set<ColumnKey> keys, Timeline timeline) {
        Predicate<Copy> covers =
                copy -> copy.horizon() <= from && copy.columns().keySet().containsAll(keys);
        return Optional.ofNullable(keeper.copy())
                .filter(covers)
                .flatMap(_ -> keeper.asOf(timeline, keys))
                .filter(covers);
    }

    /** Loads what queries have wished for, and follows the writes to the copies that are in use. */
    public void keepUp() {
        Duration inUse = rounds++ % ROUNDS_BETWEEN_FOLLOWING == 0 ? FOLLOWED_FOR : FOLLOWED_CLOSELY_FOR;
        for (Keeper keeper : keepers.asMap().values()) {
            boolean due = keeper.wishedFor()
                    .filter(waited -> keeper.isSmall() || lull.admits(waited))
                    .isPresent();
            if (due || (keeper.copy() != null && keeper.unusedFor().compareTo(inUse) < 0)) {
                boolean exists = opener.with(keeper.namespaces(), timeline -> {
                    if (due || keeper.isBehind(timeline)) {
                        load(keeper, timeline, due && !keeper.isSmall() ? lull.pace() : () -> {});
                    }
                });
                if (!exists) {
                    keepers.invalidate(keeper.namespaces());
                }
            }
        }
    }

    private void load(Keeper keeper, Timeline timeline, Runnable pace) {
        loading.lock();
        try {
            keeper.load(timeline, key -> forbidden.test(key.id(keeper.namespaces())), pace);
        } finally {
            loading.unlock();
        }
        // Weighs it again.
        keepers.asMap().replace(keeper.namespaces(), keeper, keeper);
    }

    public int pending() {
        return (int) keepers.asMap().values().stream()
                .filter(keeper -> keeper.wishedFor().isPresent())
                .count();
    }

    public List<TuningReport.Item> items() {
        var items = new ArrayList<TuningReport.Item>();
        for (Keeper keeper : keepers.asMap().values()) {
            Copy copy = keeper.copy();
            if (copy != null) {
                copy.columns()
                        .keySet()
                        .forEach(key -> items.add(item(
                                keeper, key, TuningReport.State.BUILT, "queries keep reading it", copy.bytes(key))));
            }
            keeper.demand()
                    .refusals()
                    .forEach((key, reason) -> items.add(item(keeper, key, TuningReport.State.DROPPED, reason, 0)));
        }
        return items;
    }

    /** Lets go of copies that hold logs which have expired. */
    public void forget(Set<Namespace> namespaces) {
        keepers.asMap().keySet().removeIf(kept -> !Collections.disjoint(kept, namespaces));
    }

    /** Acts on a changed rule. */
    public void reconsider(String id) {
        keepers.asMap()
                .forEach((namespaces, keeper) ->
                        keeper.reconsider(key -> key.id(namespaces).equals(id), forbidden.test(id)));
    }

    private static TuningReport.Item item(
            Keeper keeper, ColumnKey key, TuningReport.State state, String reason, long bytes) {
        return new TuningReport.Item(
                key.id(keeper.namespaces()),
                TuningReport.Kind.CACHED_COLUMN,
                keeper.namespaces(),
                QueryTrees.fields(List.of(key.values())),
                state,
                reason,
                bytes,
                keeper.demand().requests(key));
    }
}
