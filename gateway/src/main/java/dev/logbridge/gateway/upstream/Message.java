package dev.logbridge.gateway.upstream;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.logbridge.dsl.Limit;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.compare.Answer;
import dev.logbridge.gateway.http.LenientJson;
import dev.logbridge.gateway.http.RawResponse;
import dev.logbridge.platform.tenant.Headroom;
import io.netty.handler.codec.http.HttpHeaders;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;

/** A reply that has been read to its end. */
public record Message(int status, HttpHeaders headers, byte[] body) {
    private static final int LONGEST_QUOTE = 300;

    public static Message read(RawResponse reply) {
        try (InputStream body = reply.body()) {
            return new Message(reply.status(), reply.headers(), body.readAllBytes());
        } catch (IOException e) {
            throw HttpEndpoint.failure(e);
        }
    }

    /** For the answer to a read, which may be given up. */
    public static Message readWithinLimits(RawResponse reply) {
        var whole = new ByteArrayOutputStream();
        try (InputStream body = reply.body()) {
            for (byte[] part = body.readNBytes(Headroom.STEP); part.length > 0; part = body.readNBytes(Headroom.STEP)) {
                Limit.REPLY_BYTES.check((long) whole.size() + part.length);
                Headroom.require(2L * whole.size());
                whole.writeBytes(part);
            }
        } catch (IOException e) {
            throw HttpEndpoint.failure(e);
        }
        return new Message(reply.status(), reply.headers(), whole.toByteArray());
    }

    public static JsonParser parser(byte[] json, int offset, int length) throws IOException {
        return LenientJson.MAPPER.createParser(json, offset, length);
    }

    public boolean succeeded() {
        return status < 300;
    }

    public Message orThrow() {
        if (!succeeded()) {
            throw failure();
        }
        return this;
    }

    public RequestException failure() {
        return new RequestException(status, error().path("type").asText("exception"), problem());
    }

    public boolean isJson() {
        return headers.get("Content-Type", "").contains("json");
    }

    public JsonNode json() {
        try {
            return LenientJson.MAPPER.readTree(body);
        } catch (IOException e) {
            throw malformed(e);
        }
    }

    public static RequestException malformed(IOException failure) {
        String detail =
                failure instanceof JsonProcessingException json ? json.getOriginalMessage() : failure.toString();
        return new RequestException(502, "upstream_failed_exception", "the reply is not whole JSON: " + detail);
    }

    public String text() {
        return new String(body, StandardCharsets.UTF_8);
    }

    /** Why the request failed, in the server's words. */
    public String problem() {
        JsonNode error = error();
        JsonNode cause = error.path("root_cause").path(0);
        String reason = error.isTextual()
                ? error.asText()
                : (cause.isObject() ? cause : error).path("reason").asText("");
        String text = reason.isEmpty() ? "status " + status + " " + text().strip() : reason;
        return reason.isEmpty() && text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) : text;
    }

    private JsonNode error() {
        try {
            return json().path("error");
        } catch (RequestException _) {
            return MissingNode.getInstance();
        }
    }

    /** With its content encoding undone. */
    public Message decoded() {
        String encoding = headers.get("Content-Encoding", "");
        if (encoding.isEmpty() || body.length == 0) {
            return this;
        }
        var packed = new ByteArrayInputStream(body);
        try (InputStream plain =
                encoding.contains("gzip") ? new GZIPInputStream(packed) : new InflaterInputStream(packed)) {
            return new Message(status, headers.copy().remove("Content-Encoding"), plain.readAllBytes());
        } catch (IOException e) {
            throw malformed(e);
        }
    }

    public Message withBody(byte[] replacement) {
        return new Message(status, headers, replacement);
    }

    public Message withBody(JsonNode replacement) {
        return withBody(replacement.toString().getBytes(StandardCharsets.UTF_8));
    }

    public Answer answer() {
        return Answer.of(status, headers.get("Content-Type", ""), text());
    }

    public RawResponse raw() {
        return new RawResponse(status, headers.setInt("Content-Length", body.length), new ByteArrayInputStream(body));
    }
}
