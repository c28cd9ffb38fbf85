package dev.logbridge.translator.ingest;

import dev.logbridge.dsl.RequestException;

/** One step of a pipeline. It changes the document in place, and fails with a {@link RequestException}. */
@FunctionalInterface
interface Processor {
    void apply(IngestDocument document);
}
