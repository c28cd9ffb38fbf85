package dev.logbridge.platform.write;

import dev.logbridge.platform.Metadata;
import dev.logbridge.platform.Namespace;

/** Turns a log into its searchable values. */
@FunctionalInterface
public interface Indexer {
    void index(Source source, FieldSink sink);

    /** Supplies indexers at start-up, for logs that were on disk but not yet searchable when the gateway stopped. */
    @FunctionalInterface
    interface Recovery {
        /** Such a log was accepted once already, so the indexer should keep whatever values it can and not throw. */
        Indexer indexerFor(Namespace namespace, String routing, Metadata metadata);
    }
}
