package dev.logbridge.translator.index;

import java.util.List;

/** @param aliasFilters queries as JSON, of which a log must pass one; empty if the whole index was named */
public record ResolvedIndex(Index index, List<String> aliasFilters) {
    public ResolvedIndex {
        aliasFilters = List.copyOf(aliasFilters);
    }
}
