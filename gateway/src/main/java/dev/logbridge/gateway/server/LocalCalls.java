package dev.logbridge.gateway.server;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.access.Authenticator;
import dev.logbridge.gateway.http.RawRequest;
import dev.logbridge.gateway.http.RawResponse;
import dev.logbridge.translator.access.Caller;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import org.jspecify.annotations.Nullable;

/** Puts a request to the gateway's own routes, with no connection. */
public final class LocalCalls {
    private final Dispatcher dispatcher;

    public LocalCalls(Dispatcher dispatcher) {
        this.dispatcher = dispatcher;
    }

    public RawResponse answer(RawRequest request) {
        return answer(request, dispatcher.authenticator());
    }

    public RawResponse answer(RawRequest request, Authenticator authenticator) {
        return answer(request, authenticator, null);
    }

    /** The reply that the gateway's own routes would give for this failure. */
    public RawResponse reject(RawRequest request, RequestException failure) {
        return answer(request, dispatcher.authenticator(), failure);
    }

    /** For a caller who is known already. The request's own credentials are not read. */
    public RawResponse answer(RawRequest request, Caller caller) {
        return answer(request, _ -> caller, null);
    }

    private RawResponse answer(RawRequest request, Authenticator authenticator, @Nullable RequestException rejection) {
        var head = new DefaultHttpRequest(
                HttpVersion.HTTP_1_1, HttpMethod.valueOf(request.method()), request.uri(), request.headers());
        return dispatcher
                .answer(new Exchange(head, Body.of(request.body()), true, rejection), authenticator)
                .raw();
    }
}
