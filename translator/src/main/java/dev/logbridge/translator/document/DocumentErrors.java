package dev.logbridge.translator.document;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.document.WriteCondition;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.write.Origin;
import dev.logbridge.translator.Failures;
import dev.logbridge.translator.index.Index;
import org.jspecify.annotations.Nullable;

/** Elasticsearch's errors about one document. */
final class DocumentErrors {
    /** There is never a failover, so the term never moves on. */
    static final long PRIMARY_TERM = 1;

    private DocumentErrors() {}

    /**
     * What one write fails with, unless the failure is of all of them and is thrown. A log from a stream answers even
     * for an unexpected one, or it would be delivered again for ever, and hold up those behind it.
     */
    static RequestException ofOneWrite(RuntimeException failure, @Nullable Origin origin) {
        if (failure instanceof RequestException || origin != null && !(failure instanceof PlatformException)) {
            return Failures.of(failure);
        }
        throw failure;
    }

    /** @param operation negative if the id is not stored */
    static RequestException conflict(Index index, String id, WriteCondition condition, long version, long operation) {
        return conflict(
                index,
                id,
                switch (condition) {
                    case WriteCondition.None _ -> "document already exists (current version [" + version + "])";
                    case WriteCondition.SequenceNumber(long required, long term) ->
                        "required seqNo [" + required + "], primary term [" + term + "]. "
                                + (operation < 0
                                        ? "but no document was found"
                                        : "current document has seqNo [" + operation + "] and primary term ["
                                                + PRIMARY_TERM + "]");
                    case WriteCondition.ExternalVersion(long provided, boolean orEqual) ->
                        "current version [" + version + "] is higher " + (orEqual ? "than" : "or equal to")
                                + " the one provided [" + provided + "]";
                });
    }

    static RequestException conflict(Index index, String id, String problem) {
        return onShard(index, 409, "version_conflict_engine_exception", "[" + id + "]: version conflict, " + problem);
    }

    static RequestException missing(Index index, String id) {
        return onShard(index, 404, "document_missing_exception", "[_doc][" + id + "]: document missing");
    }

    static RequestException sourceMissing(Index index, String id) {
        return onShard(index, 400, "document_source_missing_exception", "[_doc][" + id + "]: document source missing");
    }

    static RequestException routingMissing(Index index, @Nullable String id) {
        return new RequestException(
                        400,
                        "routing_missing_exception",
                        "routing is required for [" + index.name() + "]/[_doc]/[" + id + "]")
                .with("index_uuid", "_na_")
                .with("index", index.name());
    }

    private static RequestException onShard(Index index, int status, String type, String reason) {
        return new RequestException(status, type, reason)
                .with("index_uuid", index.uuid())
                .with("shard", "0")
                .with("index", index.name());
    }
}
