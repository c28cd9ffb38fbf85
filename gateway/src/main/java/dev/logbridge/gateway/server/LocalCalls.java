package dev.logbridge.gateway.server;

import dev.logbridge.gateway.http.RawRequest;
import dev.logbridge.gateway.http.RawResponse;
import io.netty.buffer.ByteBufInputStream;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;

/** Puts a request to the gateway's own routes, with no connection. */
public final class LocalCalls {
    private final Dispatcher dispatcher;

    public LocalCalls(Dispatcher dispatcher) {
        this.dispatcher = dispatcher;
    }

    public RawResponse answer(RawRequest request) {
        var head = new DefaultHttpRequest(
                HttpVersion.HTTP_1_1, HttpMethod.valueOf(request.method()), request.uri(), request.headers());
        FullHttpResponse reply = dispatcher.answer(new Exchange(head, Body.of(request.body()), true, null));
        return new RawResponse(reply.status().code(), reply.headers(), new ByteBufInputStream(reply.content(), true));
    }
}
