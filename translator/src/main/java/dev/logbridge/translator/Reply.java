package dev.logbridge.translator;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;

/**
 * A finished answer that writes itself as Elasticsearch's JSON. Writing does no further work that can fail, and uses
 * nothing up: a large reply is written twice.
 */
public interface Reply {
    void writeTo(JsonGenerator json, ReplyStyle style) throws IOException;

    default int status() {
        return 200;
    }
}
