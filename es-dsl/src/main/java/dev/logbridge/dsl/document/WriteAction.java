package dev.logbridge.dsl.document;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.search.SourceFilter;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * A write without its body: a bulk action line, or the URL of a single write.
 *
 * @param type only echoed, for clients that still send one
 * @param routing empty if there is none
 * @param returnedSource what an update returns of the new document, or null for nothing
 */
public record WriteAction(
        WriteKind kind,
        String index,
        String type,
        @Nullable String id,
        String routing,
        @Nullable String pipeline,
        WriteCondition condition,
        int retryOnConflict,
        Requirements requirements,
        @Nullable SourceFilter returnedSource) {
    public static final String DEFAULT_TYPE = "_doc";

    private static final int MAX_ID_BYTES = 512;

    /** What the name that is written to must be. */
    public record Requirements(boolean alias, boolean dataStream) {
        public static final Requirements NONE = new Requirements(false, false);
    }

    public static WriteAction of(
            WriteKind kind, String index, @Nullable String id, String routing, WriteCondition condition) {
        return new WriteAction(kind, index, DEFAULT_TYPE, id, routing, null, condition, 0, Requirements.NONE, null);
    }

    public WriteAction redirected(String index, @Nullable String id, String routing, WriteCondition condition) {
        return new WriteAction(
                kind, index, type, id, routing, pipeline, condition, retryOnConflict, requirements, returnedSource);
    }

    /** Refuses combinations of options that have no meaning. */
    public WriteAction validated() {
        if (index.isEmpty()) {
            throw RequestException.validation("index is missing");
        }
        if ((id == null || id.isEmpty()) && (kind == WriteKind.UPDATE || kind == WriteKind.DELETE)) {
            throw RequestException.validation("id is missing");
        }
        if (id != null && id.length() > MAX_ID_BYTES / 3) {
            int bytes = id.getBytes(StandardCharsets.UTF_8).length;
            if (bytes > MAX_ID_BYTES) {
                throw RequestException.validation("id is too long, must be no longer than 512 bytes but was: " + bytes);
            }
        }
        if (!(condition instanceof WriteCondition.None)) {
            validateCondition();
        }
        return this;
    }

    private void validateCondition() {
        boolean external = condition instanceof WriteCondition.ExternalVersion;
        if (kind == WriteKind.CREATE) {
            throw RequestException.validation(
                    external
                            ? "create operations only support internal versioning. use index instead"
                            : "create operations do not support compare and set. use index instead");
        }
        if (id == null) {
            throw RequestException.validation("an id must be provided if version type or value are set");
        }
        if (kind == WriteKind.UPDATE && external) {
            throw RequestException.validation("update requests do not support versioning");
        }
        if (kind == WriteKind.UPDATE && retryOnConflict > 0) {
            throw RequestException.validation("compare and write operations can not be retried");
        }
    }
}
