package dev.logbridge.gateway.upstream;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.gateway.http.RawRequest;
import dev.logbridge.gateway.http.RawResponse;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Something that answers Elasticsearch's API. A failure to get an answer is a {@link RequestException}. */
@FunctionalInterface
public interface Endpoint {
    RawResponse stream(RawRequest request);

    default Message send(RawRequest request) {
        return Message.read(stream(request));
    }

    default Message send(String method, String uri, byte[] body) {
        HttpHeaders headers = new DefaultHttpHeaders().set("Accept", "application/json");
        if (body.length > 0) {
            headers.set("Content-Type", "application/json");
        }
        return send(new RawRequest(method, uri, headers, body));
    }

    default Message get(String uri) {
        return send("GET", uri, new byte[0]);
    }

    /** The reply to a call that must succeed. */
    default JsonNode require(String method, String uri, String body) {
        return send(method, uri, body.getBytes(StandardCharsets.UTF_8))
                .orThrow()
                .json();
    }

    /** The same server, with a header set on every request unless its value is null. */
    default Endpoint with(String header, @Nullable String value) {
        return value == null
                ? this
                : request -> stream(new RawRequest(
                        request.method(),
                        request.uri(),
                        request.headers().copy().set(header, value),
                        request.body()));
    }

    /** A name as one segment of a path. */
    static String segment(String name) {
        return "/" + URLEncoder.encode(name, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
