package dev.logbridge.translator.search;

import dev.logbridge.translator.Reply;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** @param terminatedEarly null unless the search has {@code terminate_after} */
record Findings(
        SearchHits hits,
        @Nullable Reply aggregations,
        @Nullable Boolean terminatedEarly,
        boolean timedOut) {
    static Findings of(SearchHits hits) {
        return new Findings(hits, null, null, false);
    }

    /** Nothing was counted, so the total is only a lower bound. */
    Findings asTimedOut() {
        Total atLeast = hits.total() == null ? null : new Total(0, false);
        return new Findings(new SearchHits(atLeast, null, List.of()), aggregations, terminatedEarly, true);
    }
}
