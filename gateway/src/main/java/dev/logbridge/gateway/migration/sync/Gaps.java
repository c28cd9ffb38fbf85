package dev.logbridge.gateway.migration.sync;

import dev.logbridge.gateway.migration.copy.LogCopy;
import dev.logbridge.gateway.migration.flags.Records;
import dev.logbridge.platform.Metadata;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * Writes that Elasticsearch has, or may have, and ClickHouse lacks.
 *
 * <p>The usual cause is that ClickHouse is down, so a gap is noted in memory and stored later. What a crash takes from
 * memory is covered by a mark that only a clean stop removes.
 */
public final class Gaps {
    private static final int MOST_PER_INDEX = 100;
    private static final int MOST_IDS = 10_000;
    private static final String RUNNING = "migration.running";

    /**
     * @param ids empty if they are not known
     * @param onlyAdditions no log was replaced or deleted
     * @param due when Elasticsearch will have finished the write, if it makes it at all
     * @param afterTasks a task that changes logs by query may still be running
     */
    public record Gap(
            String index, List<LogCopy.Key> ids, boolean onlyAdditions, String reason, long due, boolean afterTasks) {
        public static Gap anywhere(String index, String reason, long due) {
            return new Gap(index, List.of(), false, reason, due, false);
        }

        private Gap and(Gap other) {
            return new Gap(
                    index,
                    List.of(),
                    onlyAdditions && other.onlyAdditions,
                    other.reason,
                    Math.max(due, other.due),
                    afterTasks || other.afterTasks);
        }
    }

    private final Metadata metadata;
    private final Records<Gap> stored;
    private final Map<String, SequencedMap<String, Gap>> open = new ConcurrentHashMap<>();
    private final ReentrantLock storing = new ReentrantLock();
    private final Set<String> onDisk = new HashSet<>();
    private final LongAdder recorded = new LongAdder();

    public Gaps(Metadata metadata) {
        this.metadata = metadata;
        stored = new Records<>(metadata, "migration.gap", Gap.class);
        stored.all().forEach((key, gap) -> {
            open.computeIfAbsent(gap.index(), _ -> new LinkedHashMap<>()).put(key, gap);
            onDisk.add(key);
        });
    }

    /** Too many gaps, or too many ids, become one gap without ids, so that an outage takes bounded memory. */
    public synchronized void add(Gap gap) {
        SequencedMap<String, Gap> gaps = open.computeIfAbsent(gap.index(), _ -> new LinkedHashMap<>());
        Gap kept = gap;
        int ids = gap.ids().size()
                + gaps.values().stream().mapToInt(other -> other.ids().size()).sum();
        if (gaps.size() >= MOST_PER_INDEX || ids > MOST_IDS) {
            kept = gaps.values().stream().reduce(gap, Gap::and).and(gap);
            gaps.clear();
        }
        gaps.put(UUID.randomUUID().toString(), kept);
        recorded.increment();
    }

    public boolean has(String index) {
        return open.containsKey(index);
    }

    public synchronized SequencedMap<String, Gap> of(String index) {
        return new LinkedHashMap<>(open.getOrDefault(index, new LinkedHashMap<>()));
    }

    public Set<String> indices() {
        return Set.copyOf(open.keySet());
    }

    /** Since the gateway started. */
    public long recorded() {
        return recorded.sum();
    }

    synchronized void close(String index, BiPredicate<String, Gap> mended) {
        open.computeIfPresent(index, (_, gaps) -> {
            gaps.entrySet().removeIf(gap -> mended.test(gap.getKey(), gap.getValue()));
            return gaps.isEmpty() ? null : gaps;
        });
    }

    public void store() {
        storing.lock();
        try {
            var now = new HashMap<String, Gap>();
            synchronized (this) {
                open.values().forEach(now::putAll);
            }
            metadata.apply(Stream.concat(onDisk.stream(), now.keySet().stream())
                    .filter(key -> onDisk.contains(key) != now.containsKey(key))
                    .map(key -> stored.change(key, now.get(key)))
                    .toList());
            onDisk.clear();
            onDisk.addAll(now.keySet());
        } finally {
            storing.unlock();
        }
    }

    /** @param followed the indices that the last run may have owed writes */
    void start(Collection<String> followed, long now) {
        if (metadata.get(RUNNING, "").isPresent()) {
            followed.forEach(index -> add(Gap.anywhere(index, "the gateway stopped without warning", now)));
            store();
        }
        metadata.put(RUNNING, "", "true");
    }

    void stop() {
        store();
        metadata.remove(RUNNING, "");
    }
}
