package dev.logbridge.translator.search;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.ReplyStyle;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The values of one entry in a hit's {@code fields}. */
final class FieldArray implements Reply {
    private final List<Reply> values = new ArrayList<>(1);

    static void append(Map<String, Reply> fields, String name, Reply value) {
        if (fields.computeIfAbsent(name, _ -> new FieldArray()) instanceof FieldArray array) {
            array.values.add(value);
        }
    }

    @Override
    public void writeTo(JsonGenerator json, ReplyStyle style) throws IOException {
        json.writeStartArray();
        for (Reply value : values) {
            value.writeTo(json, style);
        }
        json.writeEndArray();
    }
}
