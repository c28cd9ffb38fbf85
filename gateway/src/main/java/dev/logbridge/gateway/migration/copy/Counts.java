package dev.logbridge.gateway.migration.copy;

import java.util.Optional;

/** Compares the number of logs in an index on both sides, while writes go on. */
public final class Counts {
    private Counts() {}

    /** Each write that the origin takes during the comparison can explain a difference of one, and nothing else can. */
    public static Optional<String> disagreement(Origin origin, Replica replica, String index) {
        var theirs = new IndexReader(origin.server(), index);
        var ours = new IndexReader(replica.server(), index);
        long before = origin.operationsOf(index);
        theirs.refresh();
        long expected = theirs.count(Slice.ALL);
        replica.drain();
        ours.refresh();
        long actual = ours.count(Slice.ALL);
        return expected == actual || Math.abs(expected - actual) <= origin.operationsOf(index) - before
                ? Optional.empty()
                : Optional.of(
                        "[%s] has %d logs in Elasticsearch and %d in ClickHouse".formatted(index, expected, actual));
    }
}
