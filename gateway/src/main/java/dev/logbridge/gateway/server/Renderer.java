package dev.logbridge.gateway.server;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.ReplyStyle;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValidationUtil;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/**
 * Turns a response into bytes and headers. The codec drops the body of an answer to HEAD.
 *
 * @param vendorVersion the version to name in a vendor media type, or 0 for plain JSON
 */
record Renderer(Map<String, String> requestHeaders, int vendorVersion) {
    private static final int WORTH_COMPRESSING = 2048;
    private static final Pattern ACCEPTS_GZIP = Pattern.compile("\\bgzip\\b(?!\\s*;\\s*q=0(\\.0*)?\\s*(,|$))");

    FullHttpResponse render(Response response, ReplyStyle style, Presentation presentation) {
        return render(response, style, presentation, false);
    }

    /** @param refusable whether the reply may be given up if it grows too large */
    FullHttpResponse render(Response response, ReplyStyle style, Presentation presentation, boolean refusable) {
        try {
            var body = new Bytes(refusable);
            String contentType = "text/plain; charset=UTF-8";
            switch (response.body()) {
                case Response.Body.Text(String text) -> body.writeBytes(text.getBytes(StandardCharsets.UTF_8));
                case Response.Body.Structured(Reply reply) -> {
                    try (JsonGenerator json = Json.MAPPER.createGenerator(body)) {
                        reply.writeTo(json, style);
                    }
                    body = presentation.apply(body);
                    contentType = presentation.yaml() ? "application/yaml" : jsonType();
                }
            }
            return message(response, body, contentType);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String jsonType() {
        return vendorVersion == 0
                ? "application/json; charset=UTF-8"
                : "application/vnd.elasticsearch+json;compatible-with=" + vendorVersion;
    }

    private FullHttpResponse message(Response response, Bytes plain, String contentType) throws IOException {
        boolean compress = plain.size() >= WORTH_COMPRESSING
                && ACCEPTS_GZIP
                        .matcher(requestHeaders.getOrDefault("accept-encoding", ""))
                        .find();
        Bytes body = compress ? gzip(plain) : plain;
        var message = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1,
                HttpResponseStatus.valueOf(response.status()),
                Unpooled.wrappedBuffer(body.array(), 0, body.size()));
        HttpHeaders headers = message.headers()
                .set("X-Elastic-Product", "Elasticsearch")
                .set(HttpHeaderNames.CONTENT_TYPE, contentType)
                .setInt(HttpHeaderNames.CONTENT_LENGTH, body.size());
        if (compress) {
            headers.set(HttpHeaderNames.CONTENT_ENCODING, "gzip");
        }
        String opaqueId = requestHeaders.get("x-opaque-id");
        if (opaqueId != null && HttpHeaderValidationUtil.validateValidHeaderValue(opaqueId) < 0) {
            headers.set("X-Opaque-Id", opaqueId);
        }
        response.headers().forEach(headers::set);
        return message;
    }

    private static Bytes gzip(Bytes plain) throws IOException {
        var compressed = plain.another();
        try (var gzip = new FastGzip(compressed)) {
            plain.writeTo(gzip);
        }
        return compressed;
    }

    private static final class FastGzip extends GZIPOutputStream {
        FastGzip(OutputStream out) throws IOException {
            super(out, 1 << 14);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }
}
