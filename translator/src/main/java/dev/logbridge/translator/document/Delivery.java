package dev.logbridge.translator.document;

import dev.logbridge.dsl.document.Write;
import dev.logbridge.dsl.document.WriteAction;
import dev.logbridge.dsl.document.WriteCondition;
import dev.logbridge.dsl.document.WriteKind;
import dev.logbridge.platform.write.Origin;
import org.jspecify.annotations.Nullable;

/**
 * A log from a stream that may deliver it again. It is written as a {@code create} in a bulk request would be.
 *
 * @param pipeline null leaves it to the index
 */
public record Delivery(Origin origin, String index, @Nullable String pipeline, byte[] source) {
    /** A log that will not be stored as things stand. {@code place} counts from 0 among those delivered together. */
    public record Refusal(int place, String reason) {}

    Write toWrite() {
        var action = new WriteAction(
                WriteKind.CREATE, index, WriteAction.DEFAULT_TYPE, null, "", pipeline, WriteCondition.NONE, 0, false, null);
        return Write.Put.of(action, source);
    }
}
