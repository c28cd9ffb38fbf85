package dev.logbridge.gateway.http;

/** Sees each request before it is routed, and may answer it from elsewhere. It runs on a virtual thread. */
@FunctionalInterface
public interface Front {
    RawResponse answer(RawRequest request);
}
