package dev.logbridge.translator.aggregation.bucket;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.platform.Value;
import dev.logbridge.translator.aggregation.plan.Source;
import dev.logbridge.translator.aggregation.result.Bucket;
import dev.logbridge.translator.aggregation.result.Fields;
import dev.logbridge.translator.aggregation.result.Results;
import java.io.IOException;

/** What tells a bucket from its siblings. See {@link Bucket}. */
record Label(Value key, String text, Fields fields) {
    static Label named(String name) {
        return new Label(new Value.Text(name), name, json -> json.writeStringField("key", name));
    }

    /** The {@code key}, and the {@code key_as_string} of a number that has a format. */
    static Label of(Value key, Source source) {
        String text = source.print(key);
        boolean both = isNumber(key) && source.isFormatted();
        return new Label(key, text, json -> {
            if (both) {
                json.writeStringField("key_as_string", text);
            }
            json.writeFieldName("key");
            writeKey(json, key, text);
        });
    }

    static void writeKey(JsonGenerator json, Value key, String text) throws IOException {
        switch (key) {
            case Value.Whole(long value) -> json.writeNumber(value);
            case Value.Real(double value) -> json.writeNumber(value);
            case Value.Bool(boolean value) -> json.writeNumber(value ? 1 : 0);
            default -> json.writeString(text);
        }
    }

    static boolean isNumber(Value key) {
        return key instanceof Value.Whole || key instanceof Value.Real || key instanceof Value.Bool;
    }

    Label with(Fields more) {
        return new Label(key, text, json -> {
            fields.write(json);
            more.write(json);
        });
    }

    Bucket bucket(long docCount, Results children) {
        return new Bucket(key, text, fields, docCount, children);
    }
}
