package dev.logbridge.platform.rollup;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.TuningReport;
import dev.logbridge.platform.clickhouse.Parallel;
import dev.logbridge.platform.query.Group;
import dev.logbridge.platform.query.GroupedQuery;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts how often each shape is asked for, builds rollups for those that recur, and answers from them. */
public final class Rollups {
    private static final Logger LOG = LoggerFactory.getLogger(Rollups.class);
    private static final int ASKS_BEFORE_BUILDING = 5;
    private static final long MEMORY_BYTES = 192 << 20;
    /** A small rollup is always worth keeping; a larger one must have fewer rows than this share of its logs. */
    private static final long SMALL_CELLS = 50_000;

    private static final double WORST_REDUCTION = 0.5;
    private static final int MANY_GROUPS = 20_000;
    private static final int AIMED_ROWS_PER_STATEMENT = 30_000;

    private final boolean eager;
    private final Function<String, Optional<TuningReport.Rule>> rules;
    private final Cache<Shape, Rollup> built = Caffeine.newBuilder()
            .maximumWeight(MEMORY_BYTES)
            .<Shape, Rollup>weigher((_, rollup) -> (int) Math.min(rollup.bytes(), Integer.MAX_VALUE))
            .expireAfterAccess(Duration.ofDays(1))
            .executor(Runnable::run)
            .build();
    private final Cache<Shape, AtomicInteger> asks = Caffeine.newBuilder()
            .maximumSize(2_000)
            .expireAfterWrite(Duration.ofHours(1))
            .executor(Runnable::run)
            .build();
    private final Cache<Shape, String> rejected = Caffeine.newBuilder()
            .maximumSize(1_000)
            .expireAfterWrite(Duration.ofHours(1))
            .executor(Runnable::run)
            .build();
    private final Set<Shape> building = ConcurrentHashMap.newKeySet();
    /** One at a time, so that building never takes more than a share of the machine. */
    private final Semaphore builder = new Semaphore(1);

    private final Timeline.Opener opener;

    /** @param eager builds at the first ask, and answers from the result */
    public Rollups(Timeline.Opener opener, Function<String, Optional<TuningReport.Rule>> rules, boolean eager) {
        this.opener = opener;
        this.rules = rules;
        this.eager = eager;
    }

    /**
     * Empty if the query must be answered from raw rows.
     *
     * @param cached answers from cached columns, if it can, which is quicker than merging very many groups
     */
    public Optional<List<Group>> answer(GroupedQuery query, Timeline timeline, Supplier<Optional<List<Group>>> cached) {
        MergePlan plan = MergePlan.of(query, timeline).orElse(null);
        List<Shape> shapes = plan == null ? List.of() : Shape.of(query, plan, timeline);
        if (plan == null
                || shapes.isEmpty()
                || shapes.stream().anyMatch(shape -> rejected.getIfPresent(shape) != null)) {
            return Optional.empty();
        }
        var rollups = new ArrayList<Rollup>();
        for (Shape shape : shapes) {
            Rollup rollup = eager ? built.get(shape, Rollup::new) : built.getIfPresent(shape);
            if (rollup == null) {
                noteAsk(shape, plan.from(), plan.to());
            } else {
                rollups.add(rollup);
            }
        }
        if (rollups.size() < shapes.size()) {
            return Optional.empty();
        }
        boolean wide = rollups.stream().anyMatch(rollup -> rollup.keys().size() > MANY_GROUPS);
        return (wide ? cached.get() : Optional.<List<Group>>empty()).or(() -> merge(plan, rollups, timeline));
    }

    private Optional<List<Group>> merge(MergePlan plan, List<Rollup> rollups, Timeline timeline) {
        List<Optional<Partials>> slices =
                Parallel.map(rollups, rollup -> rollup.read(timeline, plan.from(), plan.to()));
        for (int i = 0; i < rollups.size(); i++) {
            Rollup rollup = rollups.get(i);
            if (slices.get(i).isEmpty() || rollup.keys().size() > Rollup.MAX_GROUPS) {
                // Starting again leaves out groups that have gone, and covers a range that has moved far.
                built.invalidate(rollup.shape());
                return Optional.empty();
            }
            rollup.noteUse();
            // Weighs it again.
            built.asMap().replace(rollup.shape(), rollup, rollup);
        }
        return Optional.of(
                plan.answer(slices.stream().map(Optional::orElseThrow).toList()));
    }

    public int pending() {
        return building.size();
    }

    public List<TuningReport.Item> items() {
        var items = new ArrayList<TuningReport.Item>();
        built.asMap()
                .forEach((shape, rollup) -> items.add(
                        item(shape, TuningReport.State.BUILT, "the shape recurs", rollup.bytes(), rollup.uses())));
        rejected.asMap().forEach((shape, reason) -> items.add(item(shape, TuningReport.State.DROPPED, reason, 0, 0)));
        return items;
    }

    /** Lets go of what was worked out from logs that have expired. */
    public void forget(Set<Namespace> namespaces) {
        built.asMap().keySet().removeIf(shape -> !Collections.disjoint(shape.namespaces(), namespaces));
    }

    /** Forgets a shape whose rule has changed, so that it is judged afresh. */
    public void reconsider(String id) {
        rejected.asMap().keySet().removeIf(shape -> shape.id().equals(id));
        if (rules.apply(id).equals(Optional.of(TuningReport.Rule.FORBIDDEN))) {
            built.asMap().keySet().removeIf(shape -> shape.id().equals(id));
        }
    }

    private void noteAsk(Shape shape, long from, long to) {
        if (asks.get(shape, _ -> new AtomicInteger()).incrementAndGet() >= ASKS_BEFORE_BUILDING
                && building.add(shape)) {
            Thread.ofVirtual().name("rollup").start(() -> {
                builder.acquireUninterruptibly();
                try {
                    opener.with(shape.namespaces(), timeline -> build(shape, timeline, from, to));
                } catch (RuntimeException e) {
                    LOG.debug("A rollup could not be built", e);
                    rejected.put(shape, "it could not be built");
                } finally {
                    asks.invalidate(shape);
                    building.remove(shape);
                    builder.release();
                }
            });
        }
    }

    /** Covers half the range again on each side, since the next request will ask for a range nearby. */
    private void build(Shape shape, Timeline timeline, long from, long to) {
        Optional<TuningReport.Rule> rule = rules.apply(shape.id());
        if (rule.equals(Optional.of(TuningReport.Rule.FORBIDDEN))) {
            rejected.put(shape, "an operator forbade it");
            return;
        }
        var rollup = new Rollup(shape);
        long width = shape.width();
        long first = Math.max(from - (to - from) / 2, timeline.bounds().earliest());
        long last = Math.min(to + (to - from) / 2, timeline.bounds().latest());
        long logs = 0;
        long count = 1;
        for (long start = first - Math.floorMod(first, width); start <= last; ) {
            long cellsBefore = rollup.cells();
            Optional<Partials> slices = rollup.read(timeline, start, start + count * width - 1);
            if (slices.isEmpty() && count > 1) {
                count = 1;
                continue;
            }
            logs += slices.stream()
                    .flatMap(read -> read.slices().stream())
                    .flatMapToLong(slice -> Arrays.stream(slice.columns()[0]))
                    .sum();
            if (slices.isEmpty() || rollup.keys().size() > Rollup.MAX_GROUPS || rollup.bytes() > MEMORY_BYTES / 4) {
                rejected.put(shape, "it has too many groups");
                return;
            }
            if (rule.isEmpty() && rollup.cells() > SMALL_CELLS && rollup.cells() > logs * WORST_REDUCTION) {
                rejected.put(shape, "it would hardly have fewer rows than the logs");
                return;
            }
            start += count * width;
            long fitting = count * AIMED_ROWS_PER_STATEMENT / Math.max(1, rollup.cells() - cellsBefore);
            count = Math.clamp(Math.min(fitting, (last - start) / width + 1), 1, count * 16);
        }
        built.put(shape, rollup);
    }

    private static TuningReport.Item item(Shape shape, TuningReport.State state, String reason, long bytes, long uses) {
        return new TuningReport.Item(
                shape.id(), TuningReport.Kind.ROLLUP, shape.namespaces(), shape.fields(), state, reason, bytes, uses);
    }
}
