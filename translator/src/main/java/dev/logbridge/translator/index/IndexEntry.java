package dev.logbridge.translator.index;

import dev.logbridge.platform.Namespace;
import dev.logbridge.translator.mapping.IndexSettings;
import dev.logbridge.translator.mapping.LiveMapping;
import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;

/** What the catalog holds of an index. Only the mapping changes in place. */
record IndexEntry(
        Namespace namespace,
        LiveMapping mapping,
        IndexSettings settings,
        SortedMap<String, Alias> aliases,
        boolean closed) {
    IndexEntry {
        aliases = Collections.unmodifiableSortedMap(new TreeMap<>(aliases));
    }

    boolean hidden() {
        return settings.bool("index.hidden", false);
    }
}
