package dev.logbridge.gateway.migration.sync;

import dev.logbridge.gateway.migration.copy.Backfill;
import dev.logbridge.gateway.migration.copy.IndexReader;
import dev.logbridge.gateway.migration.copy.LogCopy;
import dev.logbridge.gateway.migration.copy.Origin;
import dev.logbridge.gateway.migration.copy.Pause;
import dev.logbridge.gateway.migration.copy.Reconciler;
import dev.logbridge.gateway.migration.copy.Replica;
import dev.logbridge.gateway.migration.copy.Topology;
import dev.logbridge.gateway.migration.flags.Flag;
import dev.logbridge.gateway.migration.flags.FlagStore;
import dev.logbridge.gateway.migration.flags.Flags;
import dev.logbridge.translator.Failures;
import dev.logbridge.translator.access.Clearance;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexCatalog;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Works in the background to make every dual-written index complete, and to notice when one is not. */
public final class Repairs implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Repairs.class);
    private static final Duration WATCH = Duration.ofMillis(500);
    private static final Duration ROUND = Duration.ofMillis(250);
    private static final Duration LONGEST_BACKOFF = Duration.ofMinutes(1);
    private static final int INDICES_AT_ONCE = 4;
    private static final Backfill.Options OPTIONS = new Backfill.Options(1000, 0, false);

    private record Setback(String reason, int count, long retryAt) {}

    private final Origin origin;
    private final Replica replica;
    private final Follower follower;
    private final Readiness readiness;
    private final Ledger ledger;
    private final Gaps gaps;
    private final FlagStore flags;
    private final Clock clock;
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final Set<String> working = ConcurrentHashMap.newKeySet();
    private final Map<String, Setback> setbacks = new ConcurrentHashMap<>();
    private final Audit audit;
    private volatile boolean closed;

    public Repairs(Origin origin, Replica replica, Readiness readiness, FlagStore flags, Clock clock) {
        this.origin = origin;
        this.replica = replica;
        this.readiness = readiness;
        this.flags = flags;
        this.clock = clock;
        follower = readiness.follower();
        ledger = readiness.ledger();
        gaps = readiness.gaps();
        audit = new Audit(origin, replica, readiness, clock);
    }

    /** Call before the first request. */
    public void start(IndexCatalog catalog) {
        Flags current = flags.current();
        gaps.start(
                catalog.indices().stream()
                        .filter(index -> current.of(index).dual())
                        .map(Index::name)
                        .toList(),
                clock.millis());
        if (!current.all().isEmpty()) {
            // Not for long: with the upstream down, what is migrated should still be served.
            CompletableFuture<Void> first = CompletableFuture.runAsync(() -> quietly(follower::refresh), threads);
            first.thenRunAsync(() -> quietly(this::auditAll), threads);
            first.copy()
                    .completeOnTimeout(null, Mirror.PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
        every(WATCH, follower::refresh);
        every(ROUND, gaps::store);
        every(ROUND, this::launch);
        every(Audit.PERIOD, this::auditAll);
    }

    /** Repeats some upkeep for as long as there is any flag. */
    public void every(Duration period, Runnable work) {
        threads.execute(() -> {
            while (!closed) {
                quietly(() -> {
                    Pause.of(period);
                    if (!flags.current().all().isEmpty()) {
                        work.run();
                    }
                });
            }
        });
    }

    /** While either side is down these fail again and again, and the status of each pattern says so. */
    private static void quietly(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException e) {
            LOG.debug("Upkeep of the migration failed", e);
        }
    }

    /** What ClickHouse lacks of an index, and why that has not been mended. */
    public Optional<String> missing(Topology.Remote index) {
        Setback setback = setbacks.get(index.name());
        if (setback == null && working.contains(index.name()) && !gaps.has(index.name())) {
            return readiness.missing(index).map(_ -> "[" + index.name() + "] is being verified");
        }
        return readiness
                .missing(index)
                .map(what -> setback == null ? what : what + " (the last repair failed: " + setback.reason() + ")");
    }

    /** Tries every repair now, and waits a moment, so that what is about to be mended is not called missing. */
    public void hurry(Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        setbacks.replaceAll((_, setback) -> new Setback(setback.reason(), setback.count(), 0));
        while (launch() && System.nanoTime() - deadline < 0) {
            Pause.of(Duration.ofMillis(10));
        }
    }

    /** Returns whether any repair is running. */
    private synchronized boolean launch() {
        Topology topology = follower.known().orElse(Topology.EMPTY);
        Flags current = flags.current();
        boolean any = !working.isEmpty();
        for (Topology.Remote index : topology.indices().values()) {
            Setback setback = setbacks.get(index.name());
            if (working.size() < INDICES_AT_ONCE
                    && !working.contains(index.name())
                    && (setback == null || setback.retryAt() <= clock.millis())
                    && needsWork(index, index.flag(current))) {
                working.add(index.name());
                threads.execute(() -> Clearance.UNRESTRICTED.run(() -> attempt(index)));
                any = true;
            }
        }
        return any;
    }

    /** History is the operator's to copy, at a rate of their choice. An index that is new since dual writes began has none. */
    private boolean needsWork(Topology.Remote index, Flag flag) {
        if (!flag.dual() || index.closed()) {
            return false;
        }
        Ledger.Copy copy = ledger.of(index.name()).orElse(null);
        if (copy != null && copy.diverged()) {
            return !due(index.name(), true).isEmpty();
        }
        if (copy == null || !copy.verified()) {
            boolean nobodyElse = copy == null || copy.progress() == null;
            boolean expected =
                    index.created() >= flag.since() || (flag.read() == Flag.Reads.CLICKHOUSE && !flag.forced());
            return (nobodyElse && expected) || !due(index.name(), true).isEmpty();
        }
        return !due(index.name(), false).isEmpty();
    }

    private Map<String, Gaps.Gap> due(String index, boolean onlyWithIds) {
        Map<String, Gaps.Gap> due = gaps.of(index);
        long now = clock.millis();
        due.values()
                .removeIf(gap -> gap.due() > now || (onlyWithIds && gap.ids().isEmpty()));
        return due;
    }

    private boolean attempt(Topology.Remote index) {
        String name = index.name();
        try {
            repair(index);
            setbacks.remove(name);
            return true;
        } catch (RuntimeException e) {
            String reason = Failures.of(e).reason();
            int count = setbacks.containsKey(name) ? setbacks.get(name).count() + 1 : 0;
            long wait = Math.min(ROUND.toMillis() << Math.min(count, 10), LONGEST_BACKOFF.toMillis());
            setbacks.put(name, new Setback(reason, count, clock.millis() + wait));
            if (count == 2 && !closed) {
                LOG.warn("Cannot repair [{}] yet: {}", name, reason);
            }
            return false;
        } finally {
            working.remove(name);
        }
    }

    private void repair(Topology.Remote index) {
        String name = index.name();
        Map<String, Gaps.Gap> listed = due(name, true);
        if (!listed.isEmpty()) {
            mendIds(index, listed);
            return;
        }
        Map<String, Gaps.Gap> open = due(name, false);
        if (open.values().stream().anyMatch(Gaps.Gap::afterTasks)) {
            awaitTasks(open.values().stream().mapToLong(Gaps.Gap::due).max().orElseThrow());
        }
        Optional<Ledger.Copy> verified = ledger.of(name).filter(Ledger.Copy::verified);
        if (verified.isEmpty() || verified.get().operations() != origin.operationsOf(name)) {
            boolean onlyAdditions =
                    verified.isPresent() && open.values().stream().allMatch(Gaps.Gap::onlyAdditions);
            new Backfill(origin, replica, index, OPTIONS, (_, _, _) -> {}).repair(onlyAdditions);
        }
        gaps.close(name, (key, _) -> open.containsKey(key));
    }

    private void mendIds(Topology.Remote index, Map<String, Gaps.Gap> listed) {
        var ids = new HashMap<LogCopy.Key, Long>();
        listed.values().forEach(gap -> gap.ids().forEach(key -> ids.put(key, LogCopy.UNSEEN)));
        int absent = new Reconciler(new IndexReader(origin.server(), index.name()), logs -> {
                    Topology now = follower.refresh();
                    follower.require(now.index(index.name()).orElse(index), now);
                    return replica.offer(index.name(), logs);
                })
                .settle(ids);
        if (absent > 0 && listed.values().stream().anyMatch(Gaps.Gap::onlyAdditions)) {
            gaps.add(new Gaps.Gap(
                    index.name(), List.of(), true, "a new log could not be read back", clock.millis(), false));
        }
        new IndexReader(replica.server(), index.name()).refresh();
        gaps.close(index.name(), (key, _) -> listed.containsKey(key));
    }

    private void awaitTasks(long startedBefore) {
        long age = clock.millis() - startedBefore;
        boolean running = origin
                .server()
                .require("GET", "/_tasks?actions=*byquery,*reindex", "")
                .findValues("running_time_in_nanos")
                .stream()
                .anyMatch(nanos -> TimeUnit.NANOSECONDS.toMillis(nanos.asLong()) >= age - 1000);
        if (running) {
            throw Copies.conflict("a task that changes logs by query is still running");
        }
    }

    /** Closes the gaps of indices that Elasticsearch has not written to since they were verified. */
    public void excuseUntouched(Collection<String> indices) {
        quietly(() -> indices.stream()
                .filter(audit::isUntouched)
                .forEach(index -> gaps.close(index, (_, gap) -> gap.due() <= clock.millis() && !gap.afterTasks())));
    }

    public Audit audit() {
        return audit;
    }

    private void auditAll() {
        Topology topology = follower.refresh();
        Flags current = flags.current();
        audit.dropGapsOfAbsentIndices(topology);
        current.all().stream().filter(Flag::dual).forEach(flag -> quietly(() -> audit.check(flag, current, topology)));
    }

    @Override
    public void close() {
        closed = true;
        threads.shutdownNow();
        threads.close();
        gaps.stop();
    }
}
