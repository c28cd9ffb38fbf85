package dev.logbridge.platform.ingest;

import dev.logbridge.platform.store.Catalog;
import dev.logbridge.platform.store.FieldSchema;
import dev.logbridge.platform.store.LogTable;
import dev.logbridge.platform.store.Sequences;
import dev.logbridge.platform.store.Slot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes a table's acknowledged writes searchable. Their rows wait here so that many requests share one large insert;
 * if the gateway dies meanwhile, {@link Recovery} rebuilds them from their sources.
 */
public final class Flusher {
    private static final Logger LOG = LoggerFactory.getLogger(Flusher.class);
    private static final long FULL_BYTES = 64 << 20;
    private static final Duration DELAY_WHILE_SEARCHED = Duration.ofMillis(600);
    private static final Duration DELAY_WHILE_IDLE = Duration.ofSeconds(10);
    private static final Duration SEARCHED_LATELY = Duration.ofSeconds(30);

    private final IngestContext context;
    private final LogTable table;
    private final IdIndex ids;
    private final ChangeLog changeLog = new ChangeLog();
    private final ReentrantLock flushing = new ReentrantLock();
    private final AtomicBoolean scheduled = new AtomicBoolean();
    /** Guarded by this object's monitor. */
    private final Deque<Commit> waiting = new ArrayDeque<>();

    private long flushedNanos = System.nanoTime();

    private @Nullable Runnable unfinished;
    private volatile Progress progress;
    private volatile long acknowledged;
    private volatile long sent;
    private volatile long owedToSearches;
    private volatile long waitingBytes;
    private volatile long lastSearchNanos = System.nanoTime() - SEARCHED_LATELY.toNanos();

    /** The writes of one group commit, which all lie in one partition. */
    record Commit(
            long last, List<RowBlock> blocks, List<IdIndex.Change> changes, long memory, long nanos, boolean batched) {}

    Flusher(IngestContext context, LogTable table, IdIndex ids, Progress start) {
        this.context = context;
        this.table = table;
        this.ids = ids;
        progress = start;
        acknowledged = start.visible();
        sent = start.visible();
    }

    public Progress progress() {
        return progress;
    }

    public ChangeLog changeLog() {
        return changeLog;
    }

    /** Whether a write after this one has been acknowledged, and so may reach the table at any moment. */
    public boolean hasWritesAfter(long sequence) {
        return acknowledged > sequence;
    }

    public boolean mayHoldRowsAfter(long sequence) {
        return sent > sequence;
    }

    /** A table that nobody searches flushes lazily, so this returns whether a search must flush it first. */
    public boolean noteSearch() {
        long now = System.nanoTime();
        if (now - lastSearchNanos >= SEARCHED_LATELY.toNanos()) {
            owedToSearches = acknowledged;
        }
        lastSearchNanos = now;
        return progress.visible() < owedToSearches;
    }

    /** Returns once every write acknowledged so far is searchable. */
    public void flush() {
        long target = acknowledged;
        if (progress.visible() >= target) {
            return;
        }
        flushing.lock();
        try {
            while (progress.visible() < target) {
                if (unfinished == null) {
                    unfinished = plan(oldestPartition());
                }
                unfinished.run();
                unfinished = null;
            }
        } finally {
            flushing.unlock();
        }
    }

    /** Runs a task while no rows are on their way to the table. */
    public void whilePaused(Runnable task) {
        flushing.lock();
        try {
            flush();
            task.run();
        } finally {
            flushing.unlock();
        }
    }

    /** Runs some work while every recorded field has its rows in the table, or not at all if a flush is stuck. */
    public void betweenFlushes(Runnable work) {
        flushing.lock();
        try {
            if (unfinished == null) {
                work.run();
            }
        } finally {
            flushing.unlock();
        }
    }

    /** Notes logs that were retired by something other than a write. */
    public void noteRetirement(long sequence) {
        flushing.lock();
        try {
            progress = new Progress(progress.visible(), Math.max(progress.lastRetirement(), sequence));
            changeLog.noteExpiry();
        } finally {
            flushing.unlock();
        }
    }

    /** Notes that the logs retired up to this write have been removed from the table. */
    public void purgedUpTo(long sequence) {
        flushing.lock();
        try {
            if (progress.lastRetirement() <= sequence) {
                progress = new Progress(progress.visible(), 0);
            }
        } finally {
            flushing.unlock();
        }
    }

    /** @param batched whether the writes have waited for others already, as those of a stream have */
    void add(long last, List<RowBlock> blocks, List<IdIndex.Change> changes, boolean batched) {
        blocks.forEach(RowBlock::dropUnassigned);
        long memory = blocks.stream().mapToLong(RowBlock::memory).sum() + 200L * changes.size();
        ids.remember(changes);
        synchronized (this) {
            waiting.add(new Commit(last, blocks, changes, memory, System.nanoTime(), batched));
            waitingBytes += memory;
            acknowledged = last;
        }
        context.unflushedBytes().addAndGet(memory);
        flushIfDue();
    }

    long waitingBytes() {
        return waitingBytes;
    }

    void flushIfDue() {
        if (isDue() && scheduled.compareAndSet(false, true)) {
            Thread.ofVirtual().name("flush").start(() -> {
                try {
                    flush();
                } catch (RuntimeException e) {
                    LOG.warn("New logs in {} are stored but not yet searchable: {}", table.name(), e.toString());
                    IngestContext.pause(Duration.ofSeconds(1));
                } finally {
                    scheduled.set(false);
                }
            });
        }
    }

    /** Forgets the rows of a table that is about to be dropped. */
    void discard() {
        flushing.lock();
        try {
            unfinished = null;
            finish(List.copyOf(waiting));
            progress = new Progress(acknowledged, 0);
        } finally {
            flushing.unlock();
        }
    }

    private synchronized boolean isDue() {
        Commit oldest = waiting.peek();
        long now = System.nanoTime();
        if (oldest == null) {
            return false;
        }
        boolean searched = now - lastSearchNanos < SEARCHED_LATELY.toNanos();
        long since = searched && oldest.batched() ? Math.min(oldest.nanos(), flushedNanos) : oldest.nanos();
        Duration delay = searched ? DELAY_WHILE_SEARCHED : DELAY_WHILE_IDLE;
        return waitingBytes >= FULL_BYTES || now - since >= delay.toNanos();
    }

    private synchronized List<Commit> oldestPartition() {
        long partition = Sequences.partition(waiting.getFirst().last());
        return waiting.stream()
                .takeWhile(commit -> Sequences.partition(commit.last()) == partition)
                .toList();
    }

    /** Prepares the schema, and returns the inserts as a task that can be run again if it fails. */
    private Runnable plan(List<Commit> commits) {
        List<RowBlock> blocks = commits.stream()
                .flatMap(commit -> commit.blocks().stream())
                .filter(block -> block.rowCount() > 0)
                .toList();
        Optional<Slot> timeKey = table.timeKey().or(() -> PlacedBlock.chooseTimeKey(blocks));
        List<PlacedBlock> placed =
                blocks.stream().map(block -> PlacedBlock.of(block, timeKey)).toList();
        var sightings = new HashMap<Catalog.Tenant, Map<Slot, FieldSchema.Sighting>>();
        // A field must not seem older than its logs, even if the clock has been set back.
        Instant now = Collections.max(List.of(
                context.clock().instant(), Sequences.dayOf(commits.getLast().last())));
        placed.stream()
                .collect(Collectors.groupingBy(block -> block.block().tenant))
                .forEach((tenant, its) -> sightings.put(tenant, PlacedBlock.sightings(tenant.schema(), its, now)));
        context.catalog().recordFields(sightings);
        Runnable insertRows = placed.isEmpty() ? () -> {} : rowInsert(placed)::run;

        List<IdIndex.Change> changes =
                commits.stream().flatMap(commit -> commit.changes().stream()).toList();
        long retirement = changes.stream()
                .filter(change -> change.replaces() != 0)
                .mapToLong(change -> change.state().sequence())
                .max()
                .orElse(0);
        long last = commits.getLast().last();
        return () -> {
            sent = last;
            ids.store(changes);
            insertRows.run();
            changeLog.record(last, placed.stream().map(PlacedBlock::times).toList(), retirement != 0);
            progress = new Progress(last, Math.max(retirement, progress.lastRetirement()));
            finish(commits);
        };
    }

    private OnceOnlyInsert rowInsert(List<PlacedBlock> placed) {
        var encoder = new NativeEncoder(table, context.columnPolicy().prepare(table, placed));
        LongSummaryStatistics sequences = placed.stream()
                .map(PlacedBlock::block)
                .flatMapToLong(block -> LongStream.of(block.sequence(0), block.sequence(block.rowCount() - 1)))
                .summaryStatistics();
        return new OnceOnlyInsert(
                context.catalog().cluster(),
                table.rows(),
                sequences.getMin(),
                sequences.getMax(),
                (shard, token) -> table.withoutAlters(() -> shard.insertBlocks(
                        table.rows(), encoder.columnNames(), token, out -> encoder.write(placed, out))));
    }

    private synchronized void finish(List<Commit> commits) {
        flushedNanos = System.nanoTime();
        for (Commit commit : commits) {
            waiting.removeFirst();
            waitingBytes -= commit.memory();
            context.unflushedBytes().addAndGet(-commit.memory());
        }
    }
}
