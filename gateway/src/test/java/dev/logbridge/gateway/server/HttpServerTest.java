package dev.logbridge.gateway.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.Gateway;
import dev.logbridge.gateway.access.Authenticator;
import dev.logbridge.gateway.config.ConfigFile;
import dev.logbridge.gateway.dialect.Dialect;
import dev.logbridge.gateway.dialect.DocumentTypes;
import dev.logbridge.gateway.http.Request;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.http.Rule;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpServerTest {
    private static final int LIMIT = 1 << 20;
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final AtomicInteger CALLS = new AtomicInteger();
    private static final String ROW = "x".repeat(1000);
    private static final AtomicInteger ROWS_WRITTEN = new AtomicInteger();
    private static final Semaphore WRITINGS_ENDED = new Semaphore(0);

    private static Gateway gateway;
    private static HttpServer server;

    @BeforeAll
    static void start(@TempDir Path data) {
        gateway = Gateway.start(ConfigFile.parse("port: 0\ndata: " + data));
        var router = new Router();
        router.on(Rule.KNOWN, "POST,GET,HEAD", "/_echo").handle(request -> {
            CALLS.incrementAndGet();
            return Response.of((json, _) -> json.writeRawValue(new String(request.body(), StandardCharsets.UTF_8)));
        });
        router.on(Rule.KNOWN, "GET", "/_say/{word}").params("wait").handle(request -> {
            LockSupport.parkNanos(request.intParam("wait", 0) * 1_000_000L);
            return Response.text("<" + request.path("word") + ">");
        });
        router.on(Rule.KNOWN, "GET", "/_fail").handle(_ -> {
            throw RequestException.parsing("no");
        });
        router.on(Rule.READ, "POST,GET", "/_rows").params("count", "fail").handle(HttpServerTest::rows);
        var types = new DocumentTypes(
                gateway.services().platform().metadata(), gateway.services().catalog());
        var dispatcher = new Dispatcher(
                router,
                Dialect.parse("8.11.1"),
                types,
                Authenticator.NONE,
                gateway.services().tenants(),
                gateway.services().metrics().requests());
        server = new HttpServer(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                () -> dispatcher,
                HttpSettings.DEFAULT,
                new BodyBudget(LIMIT, 3 * LIMIT / 2));
    }

    /** {@code fail} says which writing of the reply throws after its last row. */
    private static Response rows(Request request) {
        var writings = new AtomicInteger();
        return Response.of((json, _) -> {
            int writing = writings.incrementAndGet();
            try {
                json.writeStartArray();
                for (int row = 0; row < request.intParam("count", 0); row++) {
                    json.writeString(ROW);
                    ROWS_WRITTEN.incrementAndGet();
                }
                if (writing == request.intParam("fail", 0)) {
                    throw RequestException.parsing("late");
                }
                json.writeEndArray();
            } finally {
                WRITINGS_ENDED.release();
            }
        });
    }

    @AfterAll
    static void stop() {
        server.close();
        gateway.close();
    }

    @Test
    void pipelinedRepliesKeepTheirOrder() throws IOException {
        String replies = raw("GET /_say/slow?wait=150 HTTP/1.1\r\n\r\nHEAD /_echo HTTP/1.1\r\n\r\n"
                + "GET /_say/a+b%2Fé HTTP/1.1\r\n\r\n");
        assertThat(replies).containsSubsequence("<slow>", "200 OK", "200 OK", "<a+b/é>");
    }

    @Test
    void malformedRequestsGetA400() throws IOException {
        assertThat(raw("GET /_say/%zz HTTP/1.1\r\n\r\n")).contains(" 400 ", "malformed URL");
        assertThat(raw("nonsense\r\n\r\n")).contains(" 400 ", "malformed HTTP");
    }

    @Test
    void gzipWorksBothWays() throws Exception {
        String body = "[" + "1,".repeat(100_000) + "1]";
        HttpResponse<byte[]> reply = post("/_echo", gzip(body), "Content-Encoding", "gzip", "Accept-Encoding", "gzip");
        assertThat(new GZIPInputStream(new ByteArrayInputStream(reply.body()))).hasContent(body);
        assertThat(post("/_echo", bytes("{}"), "Content-Encoding", "gzip").statusCode())
                .isEqualTo(400);
    }

    @Test
    void theLimitHoldsBeforeAndAfterDecompression() throws Exception {
        assertThat(post("/_echo", new byte[LIMIT + 1]).statusCode()).isEqualTo(413);
        assertThat(post("/_echo", gzip("1".repeat(LIMIT + 1)), "Content-Encoding", "gzip")
                        .statusCode())
                .isEqualTo(413);
        assertThat(post("/_echo", gzip("1".repeat(LIMIT)), "Content-Encoding", "gzip")
                        .body())
                .hasSize(LIMIT);
    }

    @Test
    void bodiesInFlightArePushedBackButSmallOnesPass() throws Exception {
        byte[] large = bytes("1".repeat(LIMIT));
        try (var holder = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
            holder.getOutputStream()
                    .write(bytes("POST /_echo HTTP/1.1\r\nContent-Type: application/json\r\nExpect: 100-continue\r\n"
                            + "Content-Length: " + LIMIT + "\r\nConnection: close\r\n\r\n"));
            assertThat(holder.getInputStream().readNBytes(12)).asString().endsWith("100");
            assertThat(post("/_echo", large).statusCode()).isEqualTo(429);
            assertThat(post("/_echo", bytes("{}")).statusCode()).isEqualTo(200);
            holder.getOutputStream().write(large);
            assertThat(holder.getInputStream().readAllBytes()).hasSizeGreaterThan(LIMIT);
        }
        assertThat(post("/_echo", large).statusCode()).isEqualTo(200);
    }

    @Test
    void anUnknownParameterOrContentTypeStopsTheHandler() throws Exception {
        int before = CALLS.get();
        assertThat(post("/_echo?refersh=1", bytes("{}")).body()).asString().contains("parameter: [refersh]");
        assertThat(post("/_echo?pretty=maybe", bytes("{}")).statusCode()).isEqualTo(400);
        assertThat(post("/_echo", bytes("{}"), "Content-Type", "text/plain").statusCode())
                .isEqualTo(406);
        assertThat(CALLS).hasValue(before);
    }

    @Test
    void aWrongMethodNamesTheRightOnes() throws Exception {
        HttpResponse<byte[]> reply = post("/_fail", new byte[0]);
        assertThat(reply.statusCode()).isEqualTo(405);
        assertThat(reply.headers().firstValue("Allow")).hasValue("GET");
    }

    @Test
    void vendorMediaTypesAreAnsweredInKind() throws Exception {
        String type = "application/vnd.elasticsearch+json;compatible-with=8";
        HttpResponse<byte[]> reply = post("/_echo", bytes("{}"), "Content-Type", type, "Accept", type);
        assertThat(reply.headers().firstValue("Content-Type")).hasValue(type);
        assertThat(reply.headers().firstValue("X-Elastic-Product")).hasValue("Elasticsearch");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            took            | {"took":1.50}
            items.*.status  | {"items":[{"index":{"status":201}},{"create":{"status":400}}]}
            **.type         | {"items":[{"create":{"error":{"type":"x"}}}]}
            -items          | {"took":1.50}
            it*.cr*,-**.error | {"items":[{"create":{"status":400}}]}
            nothing         | {}
            """)
    void filterPathKeepsWhatItNames(String filter, String expected) throws Exception {
        byte[] body = bytes("""
                {"took":1.50,"items":[{"index":{"status":201}},{"create":{"status":400,"error":{"type":"x"}}}]}""");
        assertThat(post("/_echo?filter_path=" + filter, body).body()).asString().isEqualTo(expected);
    }

    @Test
    void aFilterDoesNotHideAnError() throws IOException {
        assertThat(raw("GET /_fail?filter_path=hits&pretty HTTP/1.1\r\n\r\n")).contains("\"reason\" : \"no\"");
    }

    @Test
    void aReplyThatCannotBeWrittenIsAnErrorOrVisiblyBroken() throws Exception {
        assertThat(post("/_rows?count=5000&fail=1", new byte[0]).statusCode()).isEqualTo(400);
        assertThat(post("/_rows?count=140000", new byte[0]).body()).asString().contains("bytes in one reply");
        for (String options : List.of("", "&pretty")) {
            String target = "/_rows?count=5000&fail=2" + options;
            assertThatThrownBy(() -> post(target, new byte[0], "Accept-Encoding", "gzip"))
                    .isInstanceOf(IOException.class);
            String broken = raw("GET " + target + " HTTP/1.1\r\n\r\n");
            assertThat(List.of(broken.contains(ROW), broken.contains("]"), broken.endsWith("\r\n0\r\n\r\n")))
                    .containsExactly(true, false, false);
        }
    }

    @Test
    void aLargeReplyKeepsItsPlaceAndHasALengthForOldClients() throws IOException {
        assertThat(raw("GET /_rows?count=5000 HTTP/1.1\r\n\r\nGET /_say/next HTTP/1.1\r\n\r\n")
                        .replace("x", ""))
                .containsSubsequence("transfer-encoding: chunked", "]\r\n0\r\n\r\n", "<net>");
        assertThat(raw("GET /_rows?count=5000 HTTP/1.0\r\n\r\n").substring(0, 200))
                .contains("content-length: " + (5000 * (ROW.length() + 3) + 1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&pretty"})
    void writingWaitsForTheClientAndStopsWhenItLeaves(String options) throws Exception {
        int count = 100_000;
        ROWS_WRITTEN.set(0);
        WRITINGS_ENDED.drainPermits();
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
            socket.getOutputStream().write(bytes("GET /_rows?count=" + count + options + " HTTP/1.1\r\n\r\n"));
            socket.getInputStream().skipNBytes(1 << 20);
            assertThat(post("/_echo", bytes("{}")).statusCode()).isEqualTo(200);
            assertThat(WRITINGS_ENDED.tryAcquire(2, 300, TimeUnit.MILLISECONDS)).isFalse();
        }
        assertThat(WRITINGS_ENDED.tryAcquire(2, 1, TimeUnit.MINUTES)).isTrue();
        assertThat(ROWS_WRITTEN.get()).as("measured once, and then only begun").isBetween(count, count * 3 / 2);
    }

    private static HttpResponse<byte[]> post(String target, byte[] body, String... headers) throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + target))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(body));
        for (int i = 0; i < headers.length; i += 2) {
            request.setHeader(headers[i], headers[i + 1]);
        }
        return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    }

    private static String raw(String requests) throws IOException {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
            socket.setSoTimeout(20_000);
            socket.getOutputStream().write(bytes(requests));
            socket.shutdownOutput();
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static byte[] gzip(String text) throws IOException {
        var out = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(out)) {
            gzip.write(bytes(text));
        }
        return out.toByteArray();
    }
}
