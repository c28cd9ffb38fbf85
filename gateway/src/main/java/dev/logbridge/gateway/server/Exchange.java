package dev.logbridge.gateway.server;

import dev.logbridge.dsl.RequestException;
import io.netty.handler.codec.http.HttpRequest;
import org.jspecify.annotations.Nullable;

/** @param rejection why the request is to be answered without being handled */
record Exchange(
        HttpRequest head,
        Body body,
        boolean keepAlive,
        @Nullable RequestException rejection) {}
