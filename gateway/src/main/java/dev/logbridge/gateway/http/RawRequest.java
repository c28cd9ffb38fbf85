package dev.logbridge.gateway.http;

import io.netty.handler.codec.http.HttpHeaders;

/**
 * A request that has not been routed.
 *
 * @param uri the path and query as they were sent, one character per byte
 * @param headers not to be changed; they name no content encoding
 * @param body decompressed
 */
public record RawRequest(String method, String uri, HttpHeaders headers, byte[] body) {}
