package dev.logbridge.platform.ingest;

import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.StoredLog;
import dev.logbridge.platform.store.Entry;
import dev.logbridge.platform.store.LogTable;
import dev.logbridge.platform.write.Origin;
import dev.logbridge.platform.write.WriteResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The one owner of a table's ids and sequence numbers. Whichever waiting thread gets the lock commits the writes of
 * all, in one insert into the table of sources; that insert is what a reply promises.
 */
final class TableWriter {
    /** Long enough for the embedded engine to restart. */
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    /** A receipt, and the filler of an abandoned insert. */
    private static final int EXTRA_ENTRIES = 2;

    private static final WriteResult REPEAT = new WriteResult(WriteResult.Outcome.REPEAT, "", -1, -1);

    private final IngestContext context;
    private final LogTable table;
    private final IdIndex ids;
    private final Flusher flusher;
    private final ConcurrentLinkedQueue<Submission> queue = new ConcurrentLinkedQueue<>();
    private final ReentrantLock committing = new ReentrantLock();
    private final Map<Namespace, Long> nextOperations = new ConcurrentHashMap<>();
    private final AtomicLong commits = new AtomicLong();
    private @Nullable Group inDoubt;

    private record Submission(List<PendingWrite> writes, List<WriteResult> results, CompletableFuture<Void> done) {}

    /**
     * @param apply brings memory in line with the insert, once that is known to be stored
     * @param spare an unused sequence number in the insert's partition
     */
    private record Group(OnceOnlyInsert insert, Runnable apply, long spare) {}

    TableWriter(IngestContext context, LogTable table, Progress start) {
        this.context = context;
        this.table = table;
        ids = new IdIndex(context.catalog().cluster(), context.sources(), table, context.writtenIds());
        flusher = new Flusher(context, table, ids, start);
        context.sequences().skipPast(start.visible());
    }

    Flusher flusher() {
        return flusher;
    }

    /** Grows before a write is acknowledged, and after {@link #get} has begun to see it. */
    long commits() {
        return commits.get();
    }

    void startEmpty(Namespace namespace) {
        nextOperations.put(namespace, 0L);
        ids.startEmpty(namespace);
    }

    void recovered(long last, List<RowBlock> blocks, List<IdIndex.Change> changes) {
        context.sequences().skipPast(last);
        flusher.add(last, blocks, changes, false);
    }

    Map<String, StoredLog> get(Namespace namespace, Collection<String> wanted) {
        List<Long> live =
                ids
                        .lookUp(wanted.stream()
                                .map(id -> new IdIndex.Key(namespace.id(), id))
                                .toList())
                        .entrySet()
                        .stream()
                        .filter(found -> found.getKey().namespace() == namespace.id()
                                && !found.getValue().deleted())
                        .map(found -> found.getValue().sequence())
                        .toList();
        return context.sources().read(table, live).values().stream()
                .map(entry -> entry.toLog(table))
                .collect(Collectors.toMap(StoredLog::id, log -> log));
    }

    List<WriteResult> commit(List<PendingWrite> writes) {
        var submission = new Submission(writes, new ArrayList<>(writes.size()), new CompletableFuture<>());
        queue.add(submission);
        committing.lock();
        try {
            if (!submission.done().isDone()) {
                commitQueued();
            }
        } finally {
            committing.unlock();
        }
        if (submission.done().isCompletedExceptionally()) {
            Throwable failure = submission.done().exceptionNow();
            throw failure instanceof RuntimeException known ? known : new IllegalStateException(failure);
        }
        return submission.results();
    }

    /** Returns once it is known whether the last insert was stored. */
    void settle() {
        committing.lock();
        try {
            settleDoubt();
        } finally {
            committing.unlock();
        }
    }

    /** For a table that is about to be dropped. */
    void discard() {
        committing.lock();
        try {
            inDoubt = null;
            flusher.discard();
        } finally {
            committing.unlock();
        }
    }

    private void commitQueued() {
        var group = new ArrayList<Submission>();
        for (Submission next = queue.poll(); next != null; next = queue.poll()) {
            group.add(next);
        }
        try {
            settleDoubt();
            table.create();
            store(group);
            group.forEach(member -> member.done().complete(null));
        } catch (RuntimeException | Error failure) {
            group.forEach(member -> member.done().completeExceptionally(failure));
        }
    }

    /** No id can be judged while it is unknown whether the last insert was stored. */
    private void settleDoubt() {
        Group doubtful = inDoubt;
        if (doubtful == null) {
            return;
        }
        List<Entry> filler = List.of(new Receipt().toEntry(doubtful.spare()));
        if (doubtful.insert().abandon((shard, token) -> context.sources().append(shard, table, filler, token))) {
            doubtful.apply().run();
        }
        inDoubt = null;
    }

    private void store(List<Submission> group) {
        var keys = new HashSet<IdIndex.Key>();
        int count = 0;
        for (Submission member : group) {
            count += member.writes().size();
            member.writes().stream().filter(write -> !write.id().isEmpty()).forEach(write -> keys.add(write.key()));
        }
        var draft = new Draft(
                ids.lookUp(keys),
                context.sequences()
                        .allocate(count + EXTRA_ENTRIES, context.clock().instant()));
        group.forEach(
                member -> member.writes().forEach(write -> member.results().add(draft.decide(write))));
        if (draft.entries.isEmpty()) {
            return;
        }
        if (!draft.receipt.isEmpty()) {
            draft.entries.add(draft.receipt.toEntry(draft.entries.getLast().sequence() + 1));
        }
        long last = draft.entries.getLast().sequence();
        var insert = new OnceOnlyInsert(
                context.catalog().cluster(),
                table.sources(),
                draft.entries.getFirst().sequence(),
                last,
                (shard, token) -> context.sources().append(shard, table, draft.entries, token));
        Runnable apply = () -> {
            draft.operations.forEach((namespace, next) -> nextOperations.put(namespace, next[0]));
            context.ledger().add(draft.receipt);
            flusher.add(last, List.copyOf(draft.blocks), draft.changes, !draft.receipt.isEmpty());
            commits.incrementAndGet();
        };
        inDoubt = new Group(insert, apply, last + 1);
        runPatiently(insert);
        inDoubt = null;
        apply.run();
    }

    private static void runPatiently(OnceOnlyInsert insert) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            try {
                insert.run();
                return;
            } catch (PlatformException e) {
                if (e.kind() != PlatformException.Kind.UNAVAILABLE || System.nanoTime() > deadline) {
                    throw e;
                }
                IngestContext.pause(Duration.ofMillis(250));
            }
        }
    }

    private long nextOperation(Namespace namespace) {
        Long known = nextOperations.get(namespace);
        return known != null
                ? known
                : context.sources()
                        .newest(table, namespace)
                        .map(entry -> entry.operation() + 1)
                        .orElse(0L);
    }

    /** The outcome of a group's writes, decided in order before any is stored. */
    private final class Draft {
        final List<Entry> entries = new ArrayList<>();
        final List<IdIndex.Change> changes = new ArrayList<>();
        final Set<RowBlock> blocks = new LinkedHashSet<>();
        final Map<Namespace, long[]> operations = new HashMap<>();
        final Receipt receipt = new Receipt();
        private final Map<IdIndex.Key, IdIndex.State> states;
        private final long firstSequence;

        Draft(Map<IdIndex.Key, IdIndex.State> states, long firstSequence) {
            this.states = states;
            this.firstSequence = firstSequence;
        }

        WriteResult decide(PendingWrite write) {
            Origin origin = write.origin();
            if (origin != null && context.ledger().has(origin)) {
                return REPEAT;
            }
            boolean generated = write.id().isEmpty();
            IdIndex.State last = generated ? null : states.get(write.key());
            boolean live = last != null && !last.deleted();
            if (!write.isAllowedAfter(last)) {
                boolean known = last != null && (live || write.setsVersion());
                return last != null && known
                        ? new WriteResult(WriteResult.Outcome.CONFLICT, write.id(), last.version(), last.operation())
                        : new WriteResult(WriteResult.Outcome.CONFLICT, write.id(), -1, -1);
            }
            Namespace namespace = write.tenant().namespace();
            RowBlock block = write.block();
            var entry = new Entry(
                    firstSequence + entries.size(),
                    namespace.id(),
                    write.id(),
                    write.routing(),
                    write.versionAfter(last),
                    operations.computeIfAbsent(namespace, first -> new long[] {nextOperation(first)})[0]++,
                    last != null && live ? last.sequence() : 0,
                    block == null,
                    write.source());
            entries.add(entry);
            if (origin != null) {
                receipt.add(origin);
            }
            if (!generated) {
                changes.add(IdIndex.Change.of(entry));
                states.put(write.key(), IdIndex.State.of(entry));
            }
            WriteResult.Outcome outcome = live ? WriteResult.Outcome.DELETED : WriteResult.Outcome.NOT_FOUND;
            if (block != null) {
                block.assign(write.row(), entry);
                blocks.add(block);
                outcome = live ? WriteResult.Outcome.REPLACED : WriteResult.Outcome.CREATED;
            }
            return new WriteResult(
                    outcome,
                    generated ? table.generatedId(entry.sequence()) : write.id(),
                    entry.version(),
                    entry.operation());
        }
    }
}
