package dev.logbridge.gateway.migration.copy;

import dev.logbridge.dsl.RequestException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.stream.Gatherers;

/** Compares the ids, versions and sources of one slice on both sides, and mends what differs. */
final class SliceCheck {
    /** A slice that time cannot divide is compared in several passes, each for a share of its ids. */
    private static final int IDS_IN_MEMORY = 500_000;

    private record Seen(String routing, long digest) {}

    private final IndexReader theirs;
    private final IndexReader ours;
    private final Function<List<LogCopy>, Map<String, Long>> replica;
    private final Runnable drain;
    private final int pageSize;
    private final boolean overwrite;
    private long mended;

    /** @param overwrite whether logs that only the replica has, or has in a version as new, give way */
    SliceCheck(
            IndexReader theirs,
            IndexReader ours,
            Function<List<LogCopy>, Map<String, Long>> replica,
            Runnable drain,
            int pageSize,
            boolean overwrite) {
        this.theirs = theirs;
        this.ours = ours;
        this.replica = replica;
        this.drain = drain;
        this.pageSize = pageSize;
        this.overwrite = overwrite;
    }

    long mended() {
        return mended;
    }

    /** @param onRead is told the size of each page that the origin gives */
    void verify(Slice slice, long count, IntConsumer onRead) {
        int passes = (int) (count / IDS_IN_MEMORY) + 1;
        for (int pass = 0; pass < passes; pass++) {
            int share = pass;
            Predicate<LogCopy> inShare = log -> Math.floorMod(log.id().hashCode(), passes) == share;
            var expected = new HashMap<String, Seen>();
            theirs.scan(slice.query(), pageSize, page -> {
                List<LogCopy> taken = page.stream().filter(inShare).toList();
                taken.forEach(log -> expect(expected, log));
                onRead.accept(taken.size());
            });
            ours.scan(
                    slice.query(),
                    pageSize,
                    page -> mend(
                            slice,
                            page.stream()
                                    .filter(inShare)
                                    .filter(log -> !isExpected(expected, log))
                                    .map(LogCopy::key)
                                    .toList()));
            expected.entrySet().stream()
                    .map(missing ->
                            new LogCopy.Key(missing.getKey(), missing.getValue().routing()))
                    .gather(Gatherers.windowFixed(pageSize))
                    .forEach(missing -> mend(slice, missing));
        }
    }

    private void expect(Map<String, Seen> expected, LogCopy log) {
        if (expected.put(log.id(), new Seen(log.routing(), log.digest())) != null) {
            throw RequestException.unsupported(
                    "two logs with the id [" + log.id() + "] and different routing in [" + theirs.index() + "]");
        }
    }

    private static boolean isExpected(Map<String, Seen> expected, LogCopy log) {
        return expected.remove(log.id(), new Seen(log.routing(), log.digest()));
    }

    /** The two scans saw different moments, so each suspect is read again as it is now. */
    private void mend(Slice slice, List<LogCopy.Key> suspects) {
        if (suspects.isEmpty()) {
            return;
        }
        List<LogCopy> earlier = theirs.get(suspects);
        drain.run();
        List<LogCopy> held = ours.get(suspects);
        List<LogCopy> truth = theirs.get(suspects);
        var wrong = new HashMap<LogCopy.Key, Long>();
        var newer = new ArrayList<LogCopy>();
        for (int i = 0; i < suspects.size(); i++) {
            LogCopy here = held.get(i);
            LogCopy there = truth.get(i);
            if (here.digest() == there.digest()) {
                continue;
            }
            // One that is being written is made right too, but was not wrong.
            mended += earlier.get(i).digest() == there.digest() ? 1 : 0;
            if (overwrite) {
                wrong.put(suspects.get(i), here.version());
            } else if (there.source() == null) {
                throw differs(slice, here.id(), "is not in Elasticsearch");
            } else {
                newer.add(there);
            }
        }
        new Reconciler(theirs, replica).settle(wrong);
        replica.apply(newer).keySet().stream().findFirst().ifPresent(id -> {
            throw differs(slice, id, "was changed or deleted in Logbridge");
        });
    }

    private static RequestException differs(Slice slice, String id, String how) {
        return new RequestException(
                409,
                "illegal_state_exception",
                "the slice from " + slice + " differs: the log [" + id + "] " + how
                        + ". --overwrite makes the index equal to Elasticsearch's, and loses what only Logbridge has");
    }
}
