package dev.logbridge.translator.aggregation.result;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.translator.ReplyStyle;
import java.io.IOException;

/** The answer of one aggregation. */
public sealed interface Result permits MultiBucket, SingleBucket, Metric {
    /** The prefix that {@code typed_keys} gives the name, such as {@code sterms}. */
    String type();

    /** Writes into an object that the caller opens and closes. */
    void writeFields(JsonGenerator json, ReplyStyle style) throws IOException;
}
