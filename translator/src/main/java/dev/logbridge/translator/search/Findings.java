package dev.logbridge.translator.search;

import org.jspecify.annotations.Nullable;
import dev.logbridge.translator.Reply;

/** @param terminatedEarly null unless the search has {@code terminate_after} */
record Findings(SearchHits hits, @Nullable Reply aggregations, @Nullable Boolean terminatedEarly, boolean timedOut) {
    static Findings of(SearchHits hits) {
        return new Findings(hits, null, null, false);
    }

    Findings asTimedOut() {
        return new Findings(hits, aggregations, terminatedEarly, true);
    }
}
