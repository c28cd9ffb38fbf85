package dev.logbridge.gateway.migration.sync;

import dev.logbridge.gateway.migration.copy.IndexReader;
import dev.logbridge.gateway.migration.copy.LogCopy;
import dev.logbridge.gateway.migration.copy.Origin;
import dev.logbridge.gateway.migration.copy.Reconciler;
import dev.logbridge.gateway.migration.copy.Topology;
import dev.logbridge.gateway.migration.flags.FlagStore;
import dev.logbridge.platform.write.Source;
import dev.logbridge.translator.Failures;
import dev.logbridge.translator.index.Alias;
import dev.logbridge.translator.index.Index;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The second half of a dual write: stores in ClickHouse what Elasticsearch reports that it did, under the same id and
 * version. It never fails a write. Whatever it cannot do in time becomes a gap.
 */
public final class Mirror {
    /** The longest that a caller whom Elasticsearch has answered waits for ClickHouse. */
    public static final Duration PATIENCE = Duration.ofSeconds(5);

    private static final Logger LOG = LoggerFactory.getLogger(Mirror.class);

    /**
     * One write that Elasticsearch made.
     *
     * @param via the name that it was sent to
     * @param source as it was sent; null if the write deleted the log or only Elasticsearch knows the result
     */
    public record Written(
            String via,
            String index,
            LogCopy.Key key,
            long version,
            Effect effect,
            @Nullable Source source) {}

    public enum Effect {
        CREATED,
        REPLACED,
        DELETED,
        /** It failed in a way that leaves open whether it happened. */
        UNKNOWN
    }

    private final Origin origin;
    private final Follower follower;
    private final Copies copies;
    private final Gaps gaps;
    private final FlagStore flags;
    private final Clock clock;
    private final AtomicInteger overdue = new AtomicInteger();

    public Mirror(Origin origin, Follower follower, Copies copies, Gaps gaps, FlagStore flags, Clock clock) {
        this.origin = origin;
        this.follower = follower;
        this.copies = copies;
        this.gaps = gaps;
        this.flags = flags;
        this.clock = clock;
    }

    public void apply(List<Written> writes, boolean refresh) {
        Map<String, List<Written>> byIndex = writes.stream().collect(Collectors.groupingBy(Written::index));
        byIndex.keySet().removeIf(index -> !mayBeDual(index));
        if (byIndex.isEmpty()) {
            return;
        }
        if (overdue.get() > 0) {
            byIndex.values().forEach(missed -> miss(missed, "ClickHouse is not keeping up"));
            return;
        }
        var pending = new ConcurrentHashMap<>(byIndex);
        CompletableFuture<Void> work =
                CompletableFuture.runAsync(() -> store(pending, refresh), Thread::startVirtualThread);
        String reason = "ClickHouse did not take the write in time";
        try {
            work.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            reason = Failures.of(Objects.requireNonNullElse(e.getCause(), e)).reason();
        } catch (TimeoutException _) {
            overdue.incrementAndGet();
            work.whenComplete((_, _) -> overdue.decrementAndGet());
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        for (List<Written> missed : pending.values()) {
            miss(missed, reason);
        }
    }

    /** An index that is not known yet may back a data stream that is dual. */
    private boolean mayBeDual(String index) {
        return follower.known()
                .flatMap(topology -> topology.index(index))
                .map(remote -> remote.flag(flags.current()).dual())
                .orElse(true);
    }

    private void store(Map<String, List<Written>> pending, boolean refresh) {
        // Elasticsearch extends a mapping before it answers the write, so this reading has every field of these logs.
        Topology topology = follower.refresh();
        List<String> names = List.copyOf(pending.keySet());
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            pending.forEach((name, writes) -> threads.execute(() -> {
                try {
                    topology.index(name)
                            .filter(index -> index.flag(flags.current()).dual())
                            .ifPresent(index -> store(follower.require(index, topology), writes));
                } catch (RuntimeException e) {
                    miss(writes, Failures.of(e).reason());
                }
                pending.remove(name);
            }));
        }
        if (refresh) {
            copies.refresh(names);
        }
    }

    private void store(Index index, List<Written> writes) {
        boolean transformed = Stream.of("index.default_pipeline", "index.final_pipeline")
                .anyMatch(key -> !index.settings().get(key).orElse("_none").equals("_none"));
        var known = new ArrayList<LogCopy>();
        var toRead = new HashMap<LogCopy.Key, Long>();
        boolean fresh = false;
        for (Written write : writes) {
            LogCopy.Key key = key(index, write);
            boolean redirected = !write.via().equals(index.name())
                    && !write.via().equals(index.dataStream())
                    && !index.aliases().containsKey(write.via());
            if (write.effect() == Effect.UNKNOWN) {
                gaps.add(new Gaps.Gap(
                        index.name(),
                        List.of(key),
                        false,
                        "Elasticsearch failed during a write",
                        clock.millis() + 1000,
                        false));
            } else if (write.effect() == Effect.DELETED) {
                known.add(new LogCopy(key.id(), key.routing(), write.version(), null, null));
            } else if (write.source() != null && !transformed && !redirected) {
                known.add(new LogCopy(key.id(), key.routing(), write.version(), write.source(), null));
            } else {
                boolean created = write.effect() == Effect.CREATED;
                toRead.putIfAbsent(key, created ? LogCopy.UNSEEN : write.version() - 1);
                fresh |= created;
            }
        }
        Map<String, Long> held = copies.store(index.name(), known);
        known.stream()
                .filter(log -> held.containsKey(log.id()))
                .forEach(log -> toRead.put(log.key(), held.get(log.id())));
        var reconciler = new Reconciler(new IndexReader(origin.server(), index.name()), logs -> {
            follower.refresh();
            return copies.store(index.name(), logs);
        });
        if (reconciler.settle(toRead) > 0 && fresh) {
            // Either it was deleted at once, or a pipeline gave it a routing that a get by id cannot guess.
            gaps.add(new Gaps.Gap(
                    index.name(), List.of(), true, "a new log could not be read back", clock.millis(), false));
        }
    }

    private static LogCopy.Key key(Index index, Written write) {
        Alias alias = index.aliases().get(write.via());
        return alias == null || alias.indexRouting() == null
                ? write.key()
                : new LogCopy.Key(write.key().id(), alias.indexRouting());
    }

    private void miss(List<Written> writes, String reason) {
        String index = writes.getFirst().index();
        if (!gaps.has(index)) {
            LOG.warn("Writes to [{}] did not reach ClickHouse, and will be repaired: {}", index, reason);
        }
        boolean onlyAdditions = writes.stream().allMatch(write -> write.effect() == Effect.CREATED);
        gaps.add(new Gaps.Gap(
                index,
                writes.stream().map(Written::key).distinct().toList(),
                onlyAdditions,
                reason,
                clock.millis(),
                false));
    }
}
