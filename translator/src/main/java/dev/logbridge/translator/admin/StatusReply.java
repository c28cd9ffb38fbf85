package dev.logbridge.translator.admin;

/** A reply whose status is not always 200. */
public record StatusReply(int status, Reply body) implements Reply {
    @Override
    public void writeTo(JsonGenerator json, ReplyStyle style) throws IOException {
        body.writeTo(json, style);
    }
}
