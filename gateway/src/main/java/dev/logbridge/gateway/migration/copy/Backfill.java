package dev.logbridge.gateway.migration.copy;

import dev.logbridge.dsl.RequestException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Copies one index in slices of time, oldest first, and then verifies it in the same way. The gateway keeps the place
 * after each slice, so a run that is killed loses one slice of work.
 */
public final class Backfill {
    private static final int PAGES_PER_SLICE = 20;
    private static final int PAGES_IN_FLIGHT = 3;

    /**
     * @param rate the most logs to read in a second, or 0
     * @param overwrite drops writes that only the replica has
     */
    public record Options(int pageSize, double rate, boolean overwrite) {}

    /** @param mended logs that verification found to differ, and corrected */
    public record Outcome(long logs, int slices, long mended) {}

    @FunctionalInterface
    public interface Listener {
        void advanced(Progress.Phase phase, long done, long total);
    }

    private final Origin origin;
    private final Replica replica;
    private final Topology.Remote index;
    private final Options options;
    private final Listener listener;
    private final IndexReader theirs;
    private final IndexReader ours;
    private final Reconciler reconciler;
    private final ReentrantLock defining = new ReentrantLock();
    private long definition = -1;
    private int pageSize;
    private boolean overwrite;
    private Progress progress = new Progress(Progress.Phase.COPYING, Progress.START, 0, 0, 0, 0);
    private long done;
    private int slices;
    private long nextReadAt = System.nanoTime();

    public Backfill(Origin origin, Replica replica, Topology.Remote index, Options options, Listener listener) {
        this.origin = origin;
        this.replica = replica;
        this.index = index;
        this.options = options;
        this.listener = listener;
        pageSize = options.rate() > 0 ? Math.clamp((long) options.rate(), 1, options.pageSize()) : options.pageSize();
        theirs = new IndexReader(origin.server(), index.name());
        ours = new IndexReader(replica.server(), index.name());
        reconciler = new Reconciler(theirs, this::offer);
    }

    /** Goes on from where the last run stopped. An index that was verified before is only verified again. */
    public Outcome run() {
        Replica.Standing standing = prepare();
        Progress earlier = standing.progress();
        if (earlier == null ? !standing.verified() : earlier.phase() == Progress.Phase.COPYING) {
            begin(Progress.Phase.COPYING, earlier);
            walk(theirs.allTime().startingAt(progress.from()), this::copy, true);
            earlier = null;
        }
        return verify(earlier, false, true);
    }

    /**
     * Finds and mends what the replica has missed.
     *
     * @param onlyAdditions no log was replaced or deleted, so slices with equal counts need no reading
     */
    public Outcome repair(boolean onlyAdditions) {
        prepare();
        return verify(null, onlyAdditions, false);
    }

    private Replica.Standing prepare() {
        Replica.Standing standing = define(origin.topology());
        overwrite = options.overwrite() || standing.faithful();
        return standing;
    }

    private void begin(Progress.Phase phase, @Nullable Progress earlier) {
        long operations = origin.operationsOf(index.name());
        long now = replica.drain();
        theirs.refresh();
        ours.refresh();
        progress = earlier != null
                ? earlier
                : new Progress(phase, Progress.START, 0, theirs.count(Slice.ALL), operations, now);
        done = progress.done();
        slices = 0;
        listener.advanced(phase, done, progress.total());
    }

    private Outcome verify(@Nullable Progress earlier, boolean onlyAdditions, boolean keepPlace) {
        begin(Progress.Phase.VERIFYING, earlier);
        if (keepPlace) {
            replica.save(index.name(), progress);
        }
        var check = new SliceCheck(theirs, ours, this::offer, replica::drain, pageSize, overwrite);
        walk(
                theirs.allTime().startingAt(progress.from()),
                (slice, count) -> {
                    if (onlyAdditions && ours.count(slice.query()) == theirs.count(slice.query())) {
                        done += count;
                    } else {
                        check.verify(slice, count, this::read);
                    }
                },
                keepPlace);
        boolean atRest = origin.operationsOf(index.name()) == progress.operations();
        Optional<String> miscount = atRest ? Counts.disagreement(origin, replica, index.name()) : Optional.empty();
        if (miscount.isPresent()) {
            if (keepPlace) {
                replica.save(index.name(), progress.reached(Progress.START, 0));
            }
            throw new RequestException(409, "illegal_state_exception", miscount.get());
        }
        replica.finish(index.name(), progress.reached(progress.from(), done));
        return new Outcome(done, slices, check.mended());
    }

    private void walk(Slice slice, ObjLongConsumer<Slice> work, boolean keepPlace) {
        long count = theirs.count(slice.query());
        if (count > (long) pageSize * PAGES_PER_SLICE && slice.divisible()) {
            slice.halves().forEach(half -> walk(half, work, keepPlace));
            return;
        }
        work.accept(slice, count);
        slices++;
        if (keepPlace && !slice.last()) {
            progress = progress.reached(slice.to(), done);
            replica.save(index.name(), progress);
        }
    }

    /** Pages are stored while the next is read. */
    private void copy(Slice slice, long count) {
        var storing = new ArrayDeque<CompletableFuture<Void>>();
        try {
            theirs.scan(slice.query(), pageSize, page -> {
                if (storing.size() == PAGES_IN_FLIGHT) {
                    storing.remove().join();
                }
                storing.add(CompletableFuture.runAsync(() -> store(page), Thread::startVirtualThread));
                read(page.size());
            });
            storing.forEach(CompletableFuture::join);
        } catch (CompletionException e) {
            throw e.getCause() instanceof RequestException cause ? cause : e;
        }
    }

    /** A page is a picture of the past, so it only fills ids that nothing has written or deleted since. */
    private void store(List<LogCopy> page) {
        if (!overwrite) {
            offer(page);
            return;
        }
        Map<String, Long> held =
                offer(page.stream().map(log -> log.replacing(LogCopy.UNSEEN)).toList());
        var doubtful = new HashMap<LogCopy.Key, Long>();
        for (LogCopy log : page) {
            Long version = held.get(log.id());
            if (version != null && version != log.version()) {
                doubtful.put(log.key(), version);
            }
        }
        reconciler.settle(doubtful);
    }

    /** The mapping goes first, so that a new field gets the type that the origin gave it. */
    private Map<String, Long> offer(List<LogCopy> logs) {
        defining.lock();
        try {
            Topology now = origin.topology();
            if (current(now).definition() != definition) {
                define(now);
            }
        } finally {
            defining.unlock();
        }
        return replica.offer(index.name(), logs);
    }

    private Replica.Standing define(Topology topology) {
        Topology.Remote now = current(topology);
        Definition described =
                origin.definitions(List.of(now), topology).stream().findFirst().orElseThrow(this::gone);
        Replica.Standing standing = replica.define(described, options.overwrite());
        definition = now.definition();
        pageSize = Math.min(
                pageSize,
                described
                        .body()
                        .path("settings")
                        .path("index.max_result_window")
                        .asInt(10_000));
        return standing;
    }

    private Topology.Remote current(Topology topology) {
        return topology.index(index.name())
                .filter(now -> now.uuid().equals(index.uuid()))
                .orElseThrow(this::gone);
    }

    private RequestException gone() {
        return new RequestException(
                404, "index_not_found_exception", "[" + index.name() + "] was deleted during the copy");
    }

    private void read(int logs) {
        done += logs;
        listener.advanced(progress.phase(), done, Math.max(done, progress.total()));
        if (options.rate() > 0) {
            long pause = (long) (logs / options.rate() * 1e9);
            nextReadAt = Math.max(nextReadAt + pause, System.nanoTime());
            Pause.of(Duration.ofNanos(nextReadAt - System.nanoTime()));
        }
    }
}
