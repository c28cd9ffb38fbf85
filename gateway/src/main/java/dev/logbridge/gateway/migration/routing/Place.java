package dev.logbridge.gateway.migration.routing;

import dev.logbridge.dsl.RequestException;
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

    /** Names flags and no index, since the caller may not be allowed to know of each. */
    RequestException refusal() {
        return RequestException.unsupported("one request over both sides: the indices of " + patterns
                + " are written to ClickHouse alone, and ClickHouse does not hold all of the others that it names."
                + " Ask for them separately, or migrate the others too");
    }
}
