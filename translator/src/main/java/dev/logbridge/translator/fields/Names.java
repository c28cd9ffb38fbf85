package dev.logbridge.translator.fields;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.stream.Stream;

/** Writes lists of names. */
final class Names {
    private Names() {}

    static void write(JsonGenerator json, String key, Stream<String> names) throws IOException {
        String[] all = names.toArray(String[]::new);
        json.writeFieldName(key);
        json.writeArray(all, 0, all.length);
    }
}
