package dev.logbridge.platform;

import java.util.List;
import java.util.Map;

/**
 * What the platform has built, or given up, to make queries faster.
 *
 * @param pending how many items are waiting or being built
 * @param rules the operator's, by item id
 */
public record TuningReport(int pending, List<Item> items, Map<String, Rule> rules) {
    /**
     * @param bytes of memory for a rollup or what is cached, and of disk for the others
     * @param uses how many queries it has served since the gateway started
     */
    public record Item(
            String id,
            Kind kind,
            List<Namespace> namespaces,
            List<String> fields,
            State state,
            String reason,
            long bytes,
            long uses) {}

    public enum Kind {
        COLUMN,
        VALUE_INDEX,
        WORD_INDEX,
        ROLLUP,
        CACHED_COLUMN,
        CACHED_SOURCES
    }

    public enum State {
        BUILT,
        DROPPED
    }

    public enum Rule {
        /** Built even if it does not seem worth it, and for an index, kept when it is not used. */
        PINNED,
        /** Dropped, and not built again. */
        FORBIDDEN
    }
}
