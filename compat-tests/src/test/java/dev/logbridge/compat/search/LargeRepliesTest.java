package dev.logbridge.compat.search;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Servers;
import dev.logbridge.dsl.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Replies past the size at which they are sent in chunks. */
class LargeRepliesTest {
    private static final Backend GATEWAY = Servers.logbridge();
    private static final String INDEX = "/" + Servers.uniqueName();
    private static final String ALL = "{\"size\":100,\"sort\":\"n\"}";
    private static final List<String> TEXTS =
            IntStream.range(0, 50).mapToObj(n -> (n + " é𝄞 ").repeat(10_000)).toList();

    @BeforeAll
    static void load() {
        GATEWAY.require("PUT", INDEX, "{\"mappings\":{\"dynamic\":false,\"properties\":{\"n\":{\"type\":\"long\"}}}}");
        GATEWAY.require(
                "POST",
                INDEX + "/_bulk?refresh",
                IntStream.range(0, TEXTS.size())
                        .mapToObj(n -> "{\"index\":{}}\n{\"n\":%d,\"text\":\"%s\"}\n".formatted(n, TEXTS.get(n)))
                        .collect(Collectors.joining()));
    }

    @AfterAll
    static void remove() {
        GATEWAY.send("DELETE", INDEX);
    }

    @Test
    void searchesAndScrollPagesComeInChunks() {
        assertAllTexts(chunked(INDEX + "/_search", ALL, Map.of()));
        assertAllTexts(chunked(INDEX + "/_msearch", "{}\n" + ALL + "\n", Map.of()));
        JsonNode first = assertAllTexts(chunked(INDEX + "/_search?scroll=1m", ALL, Map.of()));
        HttpResponse<byte[]> last =
                post("/_search/scroll", "{\"scroll_id\":" + first.path("_scroll_id") + "}", Map.of());
        assertThat(last.statusCode()).isEqualTo(200);
        assertThat(last.headers().firstValueAsLong("Content-Length")).hasValue(last.body().length);
    }

    @Test
    void theyAreLaidOutAndCompressedLikeSmallOnes() throws IOException {
        byte[] packed = chunked(
                INDEX + "/_search?pretty&filter_path=hits.hits._source", ALL, Map.of("Accept-Encoding", "gzip"));
        byte[] pretty = new GZIPInputStream(new ByteArrayInputStream(packed)).readAllBytes();
        assertThat(assertAllTexts(pretty).findValues("_id")).isEmpty();
        assertThat(pretty).startsWith(bytes("{\n  \"hits\" : {\n")).endsWith(bytes("}\n"));
        assertThat(chunked(INDEX + "/_search?filter_path=nothing", ALL, Map.of()))
                .asString()
                .isEqualTo("{}");
        assertThat(chunked(INDEX + "/_search?format=yaml&filter_path=hits.total.value", ALL, Map.of()))
                .isEqualTo(post(INDEX + "/_search?format=yaml&filter_path=hits.total.value&size=0", "{}", Map.of())
                        .body());
    }

    private static JsonNode assertAllTexts(byte[] reply) {
        JsonNode json = Json.parse(reply).node();
        assertThat(json.findValuesAsText("text").equals(TEXTS))
                .as("every text, in order")
                .isTrue();
        return json;
    }

    private static byte[] chunked(String target, String body, Map<String, String> headers) {
        HttpResponse<byte[]> reply = post(target, body, headers);
        assertThat(reply.statusCode()).isEqualTo(200);
        assertThat(reply.headers().firstValue("Transfer-Encoding")).hasValue("chunked");
        return reply.body();
    }

    private static HttpResponse<byte[]> post(String target, String body, Map<String, String> headers) {
        return GATEWAY.exchange("POST", target, headers, bytes(body));
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
