package dev.logbridge.compat.migration;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.any;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.client.WireMock.containing;
import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static com.github.tomakehurst.wiremock.client.WireMock.urlPathEqualTo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.core.WireMockConfiguration;
import com.github.tomakehurst.wiremock.http.Fault;
import com.github.tomakehurst.wiremock.stubbing.Scenario;
import com.github.tomakehurst.wiremock.stubbing.StubMapping;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Child;
import dev.logbridge.compat.support.Server;
import dev.logbridge.compat.support.Servers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** WireMock stands between the gateway and a real Elasticsearch, and misbehaves on demand. */
class UpstreamFaultsTest {
    private static final String BULK = "{'index':{}}\n{'n':-1}\n";
    private static final String KEY_PASSWORD = "changeit";
    private static final Path FOLDER = Stand.folder();

    private static WireMockServer proxy;
    private static Server gateway;
    private static Stand stand;

    @BeforeAll
    static void start() throws IOException {
        String keys = FOLDER.resolve("keys.p12").toString();
        keytool("-genkeypair", "-keyalg", "EC", "-dname", "CN=upstream", "-ext", "san=ip:127.0.0.1");
        keytool("-exportcert", "-rfc", "-file", FOLDER.resolve("ca.pem").toString());
        proxy = new WireMockServer(WireMockConfiguration.options()
                .bindAddress("127.0.0.1")
                .dynamicPort()
                .dynamicHttpsPort()
                .keystorePath(keys)
                .keystorePassword(KEY_PASSWORD)
                .keyManagerPassword(KEY_PASSWORD)
                .http2PlainDisabled(true)
                .gzipDisabled(true));
        proxy.start();
        behave();
        on("/", okJson("{\"version\":{\"number\":\"7.17.3-SNAPSHOT\"}}"));
        launch();
    }

    private static void keytool(String... arguments) throws IOException {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-keystore",
                FOLDER.resolve("keys.p12").toString(),
                "-storepass",
                KEY_PASSWORD));
        command.addAll(List.of(arguments));
        run(command);
    }

    private static void run(List<String> command) throws IOException {
        try (var child = new Child(command, FOLDER.resolve("tool.log"))) {
            assertThat(child.awaitExit()).as(child::output).isZero();
        }
    }

    private static void launch() {
        gateway = Stand.launch(
                FOLDER,
                "upstream: {url: 'http://127.0.0.1:%d', timeout: 4s, user: service, password: secret}"
                        .formatted(proxy.port()));
        stand = new Stand(Servers.elasticsearch(), gateway.backend());
    }

    @AfterAll
    static void stop() {
        gateway.close();
        proxy.stop();
    }

    @AfterEach
    void recover() {
        behave();
    }

    private static void behave() {
        List<StubMapping> earlier = proxy.getStubMappings();
        proxy.stubFor(any(anyUrl()).atPriority(9).willReturn(passOn()));
        earlier.forEach(proxy::removeStub);
    }

    private static ResponseDefinitionBuilder passOn() {
        return aResponse().proxiedFrom(Servers.elasticsearch().url().toString());
    }

    private static void on(String path, ResponseDefinitionBuilder reply) {
        proxy.stubFor(any(urlPathEqualTo(path)).willReturn(reply));
    }

    private static String dual(String read) {
        String index = stand.index(3);
        stand.move(index, "both", read);
        return index;
    }

    @Test
    void aFailedReadIsReportedAsWhatItWas() {
        on("/slow", okJson("{}").withFixedDelay(300));
        on("/reset", aResponse().withFault(Fault.CONNECTION_RESET_BY_PEER));
        on("/truncated", aResponse().withFault(Fault.MALFORMED_RESPONSE_CHUNK));
        on("/busy", status(429).withHeader("Retry-After", "7").withBody("later"));
        on("/down", status(503).withBody("<html>down</html>"));
        assertThat(stand.get("/slow").status()).isEqualTo(200);
        assertThat(stand.get("/reset"))
                .extracting(Stand.Reply::status, Stand.Reply::backend)
                .containsExactly(502, "elasticsearch");
        assertThatThrownBy(() -> stand.get("/truncated"))
                .as("the client sees the break")
                .isInstanceOf(UncheckedIOException.class);
        assertThat(stand.get("/busy").http().headers().firstValue("Retry-After"))
                .contains("7");
        assertThat(stand.get("/down"))
                .extracting(Stand.Reply::status, Stand.Reply::text)
                .containsExactly(503, "<html>down</html>");
    }

    @Test
    void theDialectIsTheUpstreamsAndItsCredentialsAreNotLent() {
        assertThat(stand.inClickHouse("GET", "/", "")
                        .body()
                        .at("/version/number")
                        .asText())
                .isEqualTo("7.17.3");
        dual("elasticsearch");
        stand.get("/_cat/plugins");
        Map<String, Boolean> signed = proxy.getAllServeEvents().stream()
                .map(event -> event.getRequest())
                .collect(Collectors.toMap(
                        request -> request.getUrl(),
                        request -> request.containsHeader("Authorization"),
                        Boolean::logicalOr));
        assertThat(signed).containsEntry("/_cluster/state/version", true).containsEntry("/_cat/plugins", false);
    }

    @Test
    void aWriteThatIsTurnedAwayIsStoredNowhere() {
        String index = dual("clickhouse");
        for (int status : List.of(429, 503)) {
            on("/" + index + "/_bulk", status(status).withBody("no"));
            assertThat(stand.send("POST", "/" + index + "/_bulk", BULK).status())
                    .isEqualTo(status);
            assertThat(stand.route(index).path("ready").asBoolean())
                    .as("a proxy's 503 may hide a write")
                    .isEqualTo(status == 429);
        }
        stand.awaitReady(index);
        stand.assertSameLogs(index);
    }

    @Test
    void aWriteWhoseReplyIsLostIsFoundAndCopied() {
        String index = dual("clickhouse");
        on("/" + index + "/_bulk", passOn().withFixedDelay(6000));
        assertThat(stand.send("POST", "/" + index + "/_bulk", BULK).status()).isEqualTo(504);
        List<ResponseDefinitionBuilder> breaks = List.of(
                aResponse().withFault(Fault.CONNECTION_RESET_BY_PEER),
                aResponse().withFault(Fault.MALFORMED_RESPONSE_CHUNK),
                okJson("{\"items\":[{\"ind"));
        for (int id = 0; id < breaks.size(); id++) {
            String delete = "{'delete':{'_id':'%d'}}\n".formatted(id);
            on("/" + index + "/_bulk", breaks.get(id));
            stand.direct("POST", "/" + index + "/_bulk?refresh", delete);
            assertThat(stand.send("POST", "/" + index + "/_bulk", delete).status())
                    .isEqualTo(502);
        }
        assertThat(stand.get("/" + index + "/_count").body().path("count").asInt())
                .isEqualTo(1);
        stand.awaitReady(index);
        stand.assertSameLogs(index);
    }

    @Test
    @EnabledIfSystemProperty(named = "migration.long", matches = "true")
    void whileClickHouseHangsCallersAreServedAndACrashLosesNothing() throws IOException {
        String index = dual("shadow");
        String engine = String.valueOf(
                gateway.process().children().findFirst().orElseThrow().pid());
        run(List.of("sh", "-c", "kill -STOP $0", engine));
        assertThat(stand.ok("GET", "/" + index + "/_search?q=n:1", "").backend())
                .isEqualTo("elasticsearch");
        stand.ok("POST", "/" + index + "/_bulk", BULK + "{'delete':{'_id':'1'}}\n");
        stand.ok("POST", "/" + index + "/_update/2", "{'doc':{'n':22}}");
        assertThat(stand.route(index).path("missing").toString()).contains("has a gap");
        gateway.kill();

        on("/" + index + "/_count", status(503));
        launch();
        assertThat(stand.tryFlags(index, "both", "clickhouse").reason())
                .contains("has a gap", "stopped without warning");
        behave();
        stand.awaitReady(index);
        stand.assertSameLogs(index);
    }

    @Test
    void aGapIsRepairedByItsIds() {
        String index = dual("elasticsearch");
        on("/" + index + "/_mget", status(429));
        stand.ok("POST", "/" + index + "/_update/2", "{'doc':{'n':22}}");
        Stand.Reply refusal = stand.tryFlags(index, "both", "clickhouse");
        assertThat(refusal.status()).isEqualTo(409);
        assertThat(refusal.reason()).contains(index, "has a gap");
        behave();
        stand.flags(index, "both", "clickhouse");
        stand.assertSameLogs(index);
    }

    @Test
    void withoutTheUpstreamMigratedReadsGoOnAndFlagsCanGoBack() {
        String index = dual("clickhouse");
        assertThat(stand.get("/" + index + "/_count").backend()).isEqualTo("clickhouse");
        proxy.stubFor(any(anyUrl()).willReturn(aResponse().withFault(Fault.CONNECTION_RESET_BY_PEER)));
        assertThat(stand.ok("GET", "/" + index + "/_count?q=n:1", "").backend()).isEqualTo("clickhouse");
        stand.flags(index, "both", "elasticsearch");
        assertThat(stand.tryFlags(index, "both", "clickhouse").reason()).contains("cannot be read");
    }

    @Test
    void aBackfillOverTlsOutlastsItsSourcesTroubles() {
        String index = stand.index(30);
        String state = Scenario.STARTED;
        for (ResponseDefinitionBuilder trouble : List.of(
                status(429),
                okJson("{\"hits\":{\"hits\":[{\"_id\":\"1\",\"_sou"),
                okJson("{\"hits\":{\"hits\":[]}}"))) {
            proxy.stubFor(any(urlPathEqualTo("/_search/scroll"))
                    .withRequestBody(containing("10m"))
                    .inScenario(index)
                    .whenScenarioStateIs(state)
                    .willSetStateTo(state + "+")
                    .willReturn(trouble));
            state += "+";
        }
        var overTls = new Stand(new Backend(URI.create("https://127.0.0.1:" + proxy.httpsPort())), stand.gateway());
        assertThat(overTls.command("migrate", index).output()).contains("--from", "certific");
        Stand.Run run = overTls.command(
                "migrate",
                index,
                "--batch",
                "10",
                "--from-ca-cert",
                FOLDER.resolve("ca.pem").toString());
        assertThat(run.output()).contains("Trying again", "not whole JSON", "only a part", "verified 30 logs");
        stand.assertSameLogs(index);
    }

    @Test
    void whenRightsCannotBeLearntClickHouseGivesNothing() {
        String both = dual("clickhouse");
        String moved = stand.index(1);
        stand.move(moved, "clickhouse", "clickhouse");
        on("/_security/_authenticate", okJson("{\"username\":\"ana\"}"));
        on("/_security/user/_has_privileges", status(503));
        Function<String, Stand.Reply> ask =
                path -> Stand.send(stand.gateway(), "GET", path, "", Map.of("Authorization", "Bearer " + both));
        assertThat(ask.apply("/" + both + "/_count").backend()).isEqualTo("elasticsearch");
        assertThat(Stream.of("/" + moved + "/_count", "/" + moved + "/_doc/0", "/_logbridge/report")
                        .map(ask))
                .extracting(Stand.Reply::status)
                .containsOnly(503);
        on("/_security/user/_has_privileges", okJson("{\"index\":{\"" + moved + "\":{\"read\":true}}}"));
        on("/_security/user/_privileges", status(400));
        assertThat(ask.apply("/" + moved + "/_count").reason()).contains("API keys with roles of their own");

        on("/_security/_authenticate", okJson("{\"username\":\"_anonymous\"}"));
        proxy.stubFor(any(urlPathEqualTo("/_security/_authenticate"))
                .withHeader("Authorization", containing("Broken"))
                .willReturn(status(400)));
        assertThat(Stand.send(stand.gateway(), "GET", "/" + moved + "/_count", "", Map.of("Authorization", "Broken"))
                        .status())
                .as("an error for bad credentials is no sign of an open cluster")
                .isEqualTo(403);
        behave();
        Stand.succeeded(Stand.send(
                stand.gateway(),
                "DELETE",
                "/_logbridge/routes/" + moved,
                "",
                Map.of("Authorization", "Bearer " + moved)));
    }
}
