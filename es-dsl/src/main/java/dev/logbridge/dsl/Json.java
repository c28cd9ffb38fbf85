package dev.logbridge.dsl;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Reads request bodies by Elasticsearch's rules: comments are allowed, a repeated key is not. */
public final class Json {
    /** Deeper than any query that a UI builds, and shallow enough for recursive parsers. */
    public static final int MAX_DEPTH = 200;

    public static final ObjectMapper MAPPER = new ObjectMapper(JsonFactory.builder()
                    .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    /** At least as lenient as any reader of requests or logs. */
    private static final JsonFactory TOKENS = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .build();

    private Json() {}

    /** For text from a client, which is held to a limit that stored text must not be. */
    public static JsonValue parseRequest(byte[] bytes, int offset, int length) {
        checkTokens(bytes, offset, length);
        return parse(bytes, offset, length);
    }

    public static JsonValue parseRequest(byte[] body) {
        return parseRequest(body, 0, body.length);
    }

    /** An empty body reads as an empty object. */
    public static JsonValue parse(byte[] body) {
        return parse(body, 0, body.length);
    }

    public static JsonValue parse(byte[] bytes, int offset, int length) {
        try {
            JsonNode node = MAPPER.readTree(bytes, offset, length);
            return new JsonValue(node.isMissingNode() ? MAPPER.createObjectNode() : node, "");
        } catch (JsonProcessingException e) {
            throw malformed(e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A tree takes up to a hundred times the room of its text. Faults of syntax are left to the real reading. */
    public static void checkTokens(byte[] bytes, int offset, int length) {
        if (length <= Limit.JSON_TOKENS.most()) {
            return;
        }
        try (JsonParser json = TOKENS.createParser(bytes, offset, length)) {
            for (int count = 1; json.nextToken() != null; count++) {
                Limit.JSON_TOKENS.check(count);
            }
        } catch (IOException _) {
            // Nothing past the fault is read.
        }
    }

    public static RequestException malformed(JsonProcessingException failure) {
        JsonLocation at = failure.getLocation();
        String place = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
        return new RequestException(400, "json_parse_exception", failure.getOriginalMessage() + place);
    }
}
