package dev.logbridge.gateway.migration.copy;

import dev.logbridge.dsl.RequestException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Gatherers;

/**
 * Makes single ids at the replica what they are at the origin, beside any other writer.
 *
 * <p>Versions alone cannot order writes, because Elasticsearch starts an id's versions again a minute after deleting
 * it. So this notes the version that the replica holds, then reads the origin, and writes only if the replica still
 * holds that version. What it writes is therefore never older than what it replaces.
 */
public final class Reconciler {
    /** The origin does not say at which version a log was deleted. This is above any that may still be on its way. */
    private static final long UNKNOWN_DELETION = 1L << 30;

    private static final int IDS_PER_ROUND = 1000;
    private static final int ATTEMPTS = 20;

    private final IndexReader origin;
    private final Function<List<LogCopy>, Map<String, Long>> replica;

    /** @param replica takes logs, and gives the versions that it holds of those that it did not take */
    public Reconciler(IndexReader origin, Function<List<LogCopy>, Map<String, Long>> replica) {
        this.origin = origin;
        this.replica = replica;
    }

    /**
     * @param held the version that the replica had for each id before this call; a wrong guess costs one more round
     * @return how many of them the origin lacks
     */
    public int settle(Map<LogCopy.Key, Long> held) {
        int absent = 0;
        for (List<LogCopy.Key> keys : held.keySet().stream()
                .gather(Gatherers.windowFixed(IDS_PER_ROUND))
                .toList()) {
            absent += settle(keys, key -> held.getOrDefault(key, LogCopy.UNSEEN), ATTEMPTS);
        }
        return absent;
    }

    private int settle(List<LogCopy.Key> keys, ToLongFunction<LogCopy.Key> held, int attempts) {
        if (attempts == 0) {
            throw new RequestException(
                    503, "exception", "the log [" + keys.getFirst().id() + "] keeps changing");
        }
        List<LogCopy> truth = origin.get(keys);
        var offered = new ArrayList<LogCopy>();
        for (int i = 0; i < keys.size(); i++) {
            LogCopy log = truth.get(i);
            long over = held.applyAsLong(keys.get(i));
            offered.add(
                    log.source() == null
                            ? new LogCopy(log.id(), "", Math.max(over, UNKNOWN_DELETION), null, over)
                            : log.replacing(over));
        }
        Map<String, Long> refused = replica.apply(offered);
        if (!refused.isEmpty()) {
            List<LogCopy.Key> again =
                    keys.stream().filter(key -> refused.containsKey(key.id())).toList();
            settle(again, key -> refused.getOrDefault(key.id(), LogCopy.UNSEEN), attempts - 1);
        }
        return (int) truth.stream().filter(log -> log.source() == null).count();
    }
}
