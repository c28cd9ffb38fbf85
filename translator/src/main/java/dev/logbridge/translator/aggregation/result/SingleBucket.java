package dev.logbridge.translator.aggregation.result;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.translator.ReplyStyle;
import java.io.IOException;

/** The result of {@code filter}, {@code nested} and their like. */
public record SingleBucket(String type, Fields header, long docCount, Results children) implements Result {
    public SingleBucket withChildren(Results replaced) {
        return new SingleBucket(type, header, docCount, replaced);
    }

    @Override
    public void writeFields(JsonGenerator json, ReplyStyle style) throws IOException {
        header.write(json);
        json.writeNumberField("doc_count", docCount);
        children.writeFields(json, style);
    }
}
