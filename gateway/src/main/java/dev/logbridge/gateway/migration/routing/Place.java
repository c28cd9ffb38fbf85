package dev.logbridge.gateway.migration.routing;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.translator.access.Caller;
import dev.logbridge.translator.access.Right;
import dev.logbridge.translator.index.Index;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Who answers a request on some indices.
 *
 * @param patterns of the flags that decided it
 * @param local the indices that ClickHouse would read
 */
record Place(Side side, SortedSet<String> patterns, List<Index> local) {
    enum Side {
        UPSTREAM,
        /** The upstream answers, and ClickHouse is compared with it. */
        SHADOW,
        /** The flags ask for ClickHouse, which does not hold everything at the moment. */
        NOT_READY,
        /** ClickHouse answers if it can, and otherwise the upstream. */
        LOCAL_FIRST,
        LOCAL,
        /** Neither side holds all of them. */
        DIVIDED
    }

    static final Place UPSTREAM = new Place(Side.UPSTREAM, new TreeSet<>(), List.of());

    static final Place LOCAL = new Place(Side.LOCAL, new TreeSet<>(), List.of());

    /** The names that rights on its indices go by. */
    List<String> rightsNames() {
        return local.stream().map(Index::rightsName).distinct().toList();
    }

    /** For a message. A pattern can be the name of another tenant's index. */
    String indicesAsKnownTo(Caller caller) {
        caller.expect(patterns);
        List<String> known = patterns.stream()
                .filter(pattern -> caller.may(Right.DESCRIBE, pattern))
                .toList();
        return known.isEmpty() ? "some indices" : "the indices of " + known;
    }

    RequestException refusal(Caller caller) {
        return RequestException.unsupported("one request over both sides: " + indicesAsKnownTo(caller)
                + " are written to ClickHouse alone, and ClickHouse does not hold all of the others that it names."
                + " Ask for them separately, or migrate the others too");
    }
}
