package dev.logbridge.gateway.server;

import dev.logbridge.gateway.http.RawRequest;
import dev.logbridge.gateway.http.RawResponse;
import dev.logbridge.translator.access.Caller;
import io.netty.buffer.ByteBufInputStream;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import java.util.function.Function;

/** Puts a request to the gateway's own routes, with no connection. */
public final class LocalCalls {
    private final Dispatcher dispatcher;

    public LocalCalls(Dispatcher dispatcher) {
        this.dispatcher = dispatcher;
    }

    public RawResponse answer(RawRequest request) {
        return answer(request, dispatcher::answer);
    }

    /** For a caller who is known already. The request's own credentials are not read. */
    public RawResponse answer(RawRequest request, Caller caller) {
        return answer(request, exchange -> dispatcher.answer(exchange, _ -> caller));
    }

    private static RawResponse answer(RawRequest request, Function<Exchange, FullHttpResponse> routes) {
        var head = new DefaultHttpRequest(
                HttpVersion.HTTP_1_1, HttpMethod.valueOf(request.method()), request.uri(), request.headers());
        FullHttpResponse reply = routes.apply(new Exchange(head, Body.of(request.body()), true, null));
        return new RawResponse(reply.status().code(), reply.headers(), new ByteBufInputStream(reply.content(), true));
    }
}
