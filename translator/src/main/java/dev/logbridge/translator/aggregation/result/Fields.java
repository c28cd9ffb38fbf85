package dev.logbridge.translator.aggregation.result;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;

/** Some fields of a JSON object, ready to be written. */
@FunctionalInterface
public interface Fields {
    Fields NONE = _ -> {};

    void write(JsonGenerator json) throws IOException;
}
