package dev.logbridge.gateway.http;

import io.netty.handler.codec.http.HttpHeaders;
import java.io.InputStream;

/**
 * A reply as it goes over the wire.
 *
 * @param headers without a {@code Content-Length}, the body is sent in chunks
 * @param body closed by whoever receives the reply
 */
public record RawResponse(int status, HttpHeaders headers, InputStream body) {}
