package dev.logbridge.translator.search;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.translator.ReplyStyle;
import java.io.IOException;

/** How many logs match: exactly, or at least. */
public record Total(long value, boolean exact) {
    public static Total exactly(long value) {
        return new Total(value, true);
    }

    static Total upTo(long limit, long count) {
        return new Total(Math.min(limit, count), count <= limit);
    }

    void writeTo(JsonGenerator json, ReplyStyle style) throws IOException {
        if (style.totalHitsAsNumber()) {
            json.writeNumber(value);
            return;
        }
        json.writeStartObject();
        json.writeNumberField("value", value);
        json.writeStringField("relation", exact ? "eq" : "gte");
        json.writeEndObject();
    }
}
