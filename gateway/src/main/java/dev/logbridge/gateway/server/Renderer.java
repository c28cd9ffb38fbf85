package dev.logbridge.gateway.server;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.http.RawResponse;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.ReplyStyle;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpHeaders;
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
import java.util.Optional;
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

    /** What may be done with a reply that turns out large. */
    enum IfLarge {
        /** For errors, and for the acknowledgement of a change, which a 429 would have the client make again. */
        HOLD,
        /** For a client that cannot take chunks. */
        HOLD_OR_REFUSE,
        STREAM
    }

    Rendered render(Response response, ReplyStyle style, Presentation presentation) {
        return render(response, style, presentation, IfLarge.HOLD);
    }

    Rendered render(Response response, ReplyStyle style, Presentation presentation, IfLarge ifLarge) {
        try {
            return switch (response.body()) {
                case Response.Body.Text(String text) -> {
                    var body = new Bytes(ifLarge != IfLarge.HOLD);
                    body.writeBytes(text.getBytes(StandardCharsets.UTF_8));
                    yield whole(response, body, "text/plain; charset=UTF-8");
                }
                case Response.Body.Structured(Reply reply) ->
                    structured(response, out -> write(reply, style, out), presentation, ifLarge);
            };
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A generator that is closed ends its open arrays and objects, so after a failure it must not be. */
    private static void write(Reply reply, ReplyStyle style, OutputStream out) throws IOException {
        JsonGenerator json = Json.MAPPER.createGenerator(out).disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
        reply.writeTo(json, style);
        json.close();
    }

    private Rendered structured(Response response, Pipe.Writer compact, Presentation presentation, IfLarge ifLarge)
            throws IOException {
        String contentType = presentation.yaml() ? "application/yaml" : jsonType();
        if (ifLarge != IfLarge.STREAM) {
            var body = new Bytes(ifLarge == IfLarge.HOLD_OR_REFUSE);
            compact.writeTo(body);
            return whole(response, presentation.apply(body), contentType);
        }
        var draft = new Draft();
        compact.writeTo(draft);
        Optional<Bytes> small = draft.kept();
        return small.isPresent()
                ? whole(response, presentation.apply(small.get()), contentType)
                : streamed(response, presentation.apply(compact), contentType);
    }

    private String jsonType() {
        return vendorVersion == 0
                ? "application/json; charset=UTF-8"
                : "application/vnd.elasticsearch+json;compatible-with=" + vendorVersion;
    }

    private Rendered whole(Response response, Bytes plain, String contentType) throws IOException {
        boolean compress = plain.size() >= WORTH_COMPRESSING && acceptsGzip();
        Bytes body = plain;
        if (compress) {
            body = plain.another();
            gzipped(plain::writeTo).writeTo(body);
        }
        var message = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1,
                HttpResponseStatus.valueOf(response.status()),
                Unpooled.wrappedBuffer(body.array(), 0, body.size()));
        describe(response, contentType, compress, message.headers());
        message.headers().setInt(HttpHeaderNames.CONTENT_LENGTH, body.size());
        return new Rendered.Whole(message);
    }

    private Rendered streamed(Response response, Pipe.Writer plain, String contentType) {
        boolean compress = acceptsGzip();
        HttpHeaders headers = new DefaultHttpHeaders();
        describe(response, contentType, compress, headers);
        return new Rendered.Streamed(
                new RawResponse(response.status(), headers, new Pipe(compress ? gzipped(plain) : plain)));
    }

    private boolean acceptsGzip() {
        return ACCEPTS_GZIP
                .matcher(requestHeaders.getOrDefault("accept-encoding", ""))
                .find();
    }

    private void describe(Response response, String contentType, boolean compressed, HttpHeaders headers) {
        headers.set("X-Elastic-Product", "Elasticsearch").set(HttpHeaderNames.CONTENT_TYPE, contentType);
        if (compressed) {
            headers.set(HttpHeaderNames.CONTENT_ENCODING, "gzip");
        }
        String opaqueId = requestHeaders.get("x-opaque-id");
        if (opaqueId != null && HttpHeaderValidationUtil.validateValidHeaderValue(opaqueId) < 0) {
            headers.set("X-Opaque-Id", opaqueId);
        }
        response.headers().forEach(headers::set);
    }

    private static Pipe.Writer gzipped(Pipe.Writer plain) {
        return out -> {
            var gzip = new FastGzip(out);
            try {
                plain.writeTo(gzip);
                gzip.finish();
            } finally {
                gzip.release();
            }
        };
    }

    private static final class FastGzip extends GZIPOutputStream {
        FastGzip(OutputStream out) throws IOException {
            super(out, 1 << 14);
            def.setLevel(Deflater.BEST_SPEED);
        }

        /** Closing would write the trailer, which after a failure says that the reply is whole. */
        void release() {
            def.end();
        }
    }
}
