package dev.logbridge.translator.aggregation.result;

import java.io.IOException;
import com.fasterxml.jackson.core.JsonGenerator;

/** Some fields of a JSON object, ready to be written. */
@FunctionalInterface
public interface Fields {
    Fields NONE = _ -> {};

    void write(JsonGenerator json) throws IOException;
}
