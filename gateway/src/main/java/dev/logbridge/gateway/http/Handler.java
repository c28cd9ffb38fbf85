package dev.logbridge.gateway.http;

/** Answers one request on a virtual thread of its own, so it may block. It fails by throwing. */
@FunctionalInterface
public interface Handler {
    Response handle(Request request);
}
