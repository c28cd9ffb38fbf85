package dev.logbridge.translator.admin;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.ReplyStyle;
import java.io.IOException;

/** A reply whose status is not always 200. */
public record StatusReply(int status, Reply body) implements Reply {
    @Override
    public void writeTo(JsonGenerator json, ReplyStyle style) throws IOException {
        body.writeTo(json, style);
    }
}
