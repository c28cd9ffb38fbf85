package dev.logbridge.gateway.region;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.logbridge.gateway.TestGateway;
import dev.logbridge.gateway.TestGateway.Answer;
import dev.logbridge.gateway.TestGateway.Client;
import dev.logbridge.gateway.access.Credentials;
import dev.logbridge.gateway.access.Secrets;
import dev.logbridge.gateway.config.ConfigFile;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two gateways, with a line between them that can be cut. */
class RegionsTest {
    private static final String KEY = Secrets.newKey();
    private static final String ENCODED = new Credentials(Credentials.Scheme.API_KEY, "near", KEY).encoded();
    private static final String BY_HOST = "{'size':0,'aggs':{'h':{'terms':{'field':'host','size':1},'aggs':{"
            + "'u':{'cardinality':{'field':'n'}},'p':{'percentiles':{'field':'n','percents':[50]}},'a':{'avg':{'field':'n'}}}}}}";

    /** Messages that contain this are lost. */
    private static volatile String lost = "never";

    private static TestGateway far;
    private static TestGateway near;
    private static HttpServer line;
    private static Client root;

    @BeforeAll
    static void start(@TempDir Path data) throws IOException {
        far = new TestGateway(data.resolve("far"), """
                access.api_keys:
                  - {name: root, key_hash: KEY, admin: "*"}
                  - {name: near, key_hash: "%s", read: "logs-*"}
                """.formatted(Secrets.hashKey(KEY)));
        line = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        line.createContext("/", RegionsTest::relay);
        line.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        line.start();
        near = new TestGateway(
                data.resolve("near"), """
                access.api_keys:
                  - {name: root, key_hash: KEY, admin: "*"}
                  - {name: some, key_hash: KEY, read: ["logs-*", "eu:logs-2027.01.01"]}
                regions:
                  - {name: eu, url: "http://127.0.0.1:%1$d", api_key: "%2$s"}
                  - {name: optional, url: "http://127.0.0.1:%1$d/", api_key: "%2$s", skip_unavailable: true}
                  - {name: keyless, url: "http://127.0.0.1:%1$d"}
                """.formatted(line.getAddress().getPort(), ENCODED.replace("KEY", "\\x4bEY")));
        root = near.as("root");
        // The commonest host overall is the commonest in neither region.
        load(root, "logs-1", "a:1 a:1 a:1 b:1 b:2");
        load(far.as("root"), "logs-2027.01.01", "c:5 c:5 c:5 b:2 b:10");
        load(far.as("root"), "logs-2027.01.02", "d:7");
        load(far.as("root"), "private", "secret:1");
        far.as("root").require("PUT /logs-2027.01.01/_alias/logs-b", "{'filter':{'term':{'host':'b'}}}");
    }

    private static void load(Client client, String index, String logs) {
        client.require("PUT /" + index, "{'mappings':{'properties':{'host':{'type':'keyword'}}}}");
        client.require(
                "POST /" + index + "/_bulk?refresh",
                Stream.of(logs.split(" "))
                        .map(log -> "{'index':{}}\n{'host':'" + log.replace(":", "','n':") + "}\n")
                        .collect(Collectors.joining()));
    }

    private static void relay(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] message = exchange.getRequestBody().readAllBytes();
            if (!new String(message, StandardCharsets.UTF_8).contains(lost)) {
                String authorization =
                        Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst("Authorization"), "");
                Answer answer = far.sending(authorization).sendBytes("POST " + exchange.getRequestURI(), message);
                exchange.sendResponseHeaders(answer.status(), 0);
                exchange.getResponseBody().write(answer.text().getBytes(StandardCharsets.UTF_8));
            }
        }
    }

    @AfterEach
    void mend() {
        lost = "never";
    }

    @AfterAll
    static void stop() {
        near.close();
        line.stop(0);
        far.close();
    }

    @Test
    void aggregatesExactly() {
        JsonNode top = root.require("POST /logs-*,eu:logs-2027*/_search", BY_HOST)
                .json()
                .at("/aggregations/h");
        assertThat(top.at("/buckets/0").toString().replace('"', '\''))
                .contains(
                        "'key':'b'",
                        "'doc_count':4",
                        "'u':{'value':3}",
                        "'p':{'values':{'50.0':2.0}}",
                        "'a':{'value':3.75}");
        assertThat(top.path("sum_other_doc_count").asInt()).isEqualTo(7);
    }

    @Test
    void namesIndicesWithTheirRegion() {
        Answer found = root.require(
                "POST /logs-1,e*:logs-*,-eu:logs-2027.01.02/_search",
                "{'size':1,'sort':{'n':'desc'},'query':{'wildcard':{'_index':'eu:*'}},'aggs':{'i':{'terms':{'field':'_index'}}}}");
        assertThat(List.of(
                        found.at("/hits/hits/0/_index"),
                        found.at("/hits/hits/0/_source/n"),
                        found.at("/aggregations/i/buckets/0/key"),
                        found.at("/hits/total/value")))
                .containsExactly("eu:logs-2027.01.01", "10", "eu:logs-2027.01.01", "5");
        assertThat(root.require("GET /eu:logs-b/_count", "").at("/count")).isEqualTo("2");
        assertThat(root.require("GET /eu:logs-b/_field_caps?fields=n", "").at("/indices/0"))
                .isEqualTo("eu:logs-2027.01.01");
        assertThat(root.require("GET /_resolve/index/logs-*,eu:logs-*", "")
                        .json()
                        .findValuesAsText("name"))
                .containsExactly("logs-1", "eu:logs-2027.01.01", "eu:logs-2027.01.02", "eu:logs-b");
        assertThat(root.require("GET /eu:logs-none*/_search", "").at("/hits/total/value"))
                .isEqualTo("0");
        assertThat(root.send("GET /eu:logs-none/_search").text())
                .contains("index_not_found_exception", "in the region [eu]");
        assertThat(root.send("GET /asia:logs-*/_search").text()).contains("no_such_remote_cluster_exception");
    }

    @Test
    void pagesThroughEveryLogOnce() {
        var seen = new ArrayList<String>();
        for (String after = ""; after != null; ) {
            JsonNode hits = root.require("POST /logs-*,eu:logs-2027*/_search", "{'size':2,'sort':'_doc'" + after + "}")
                    .json()
                    .at("/hits/hits");
            hits.forEach(hit -> seen.add(hit.path("_id").asText()));
            after = hits.isEmpty()
                    ? null
                    : ",'search_after':" + hits.get(hits.size() - 1).path("sort");
        }
        assertThat(seen).hasSize(11).doesNotHaveDuplicates();
    }

    @Test
    void answersSql() {
        String from = " FROM \\'logs-*,eu:logs-2027*\\' ";
        Answer first =
                root.require("POST /_sql", "{'fetch_size':1,'query':'SELECT host, SUM(n)" + from + "GROUP BY host'}");
        Answer second = root.require("POST /_sql", "{'cursor':'" + first.at("/cursor") + "'}");
        assertThat(second.json().path("rows")).hasToString("[[\"b\",15]]");
        assertThat(root.require(
                                "POST /_sql",
                                "{'query':'SELECT host" + from
                                        + "GROUP BY host HAVING SUM(n) > 14 ORDER BY AVG(n) DESC'}")
                        .json()
                        .path("rows"))
                .hasToString("[[\"c\"],[\"b\"]]");
        lost = "Open";
        assertThat(root.send("POST /_sql", "{'query':'SELECT n FROM \\'logs-*,optional:logs-*\\''}")
                        .status())
                .isEqualTo(503);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Open", "Run", "Fetch"})
    void failsOrSaysWhatIsMissing(String message) {
        String body = "{'size':20,'aggs':{'n':{'sum':{'field':'n'}}}}";
        lost = message;
        for (String target :
                List.of("eu:logs-2027*/_search", "optional:logs-2027*/_search?allow_partial_search_results=false")) {
            Answer failed = root.send("POST /logs-*," + target, body);
            assertThat(failed.status()).isEqualTo(503);
            assertThat(failed.text()).contains("is unavailable").doesNotContain("127.0.0.1");
        }
        for (String target :
                List.of("optional:logs-2027*/_search", "eu:logs-2027*/_search?allow_partial_search_results=true")) {
            Answer partial = root.require("POST /logs-*," + target, body);
            String region = target.substring(0, target.indexOf(':'));
            assertThat(Stream.of(
                                    "/hits/total/value",
                                    "/aggregations/n/value",
                                    "/_shards/total",
                                    "/_shards/successful",
                                    "/_shards/failed",
                                    "/_shards/failures/0/index",
                                    "/_clusters/total",
                                    "/_clusters/skipped",
                                    "/_clusters/details/" + region + "/status")
                            .map(partial::at))
                    .containsExactly("5", "6.0", "2", "1", "1", region + ":logs-2027*", "2", "1", "skipped");
        }
        mend();
        Answer whole = root.require("POST /logs-*,optional:logs-2027*/_search", body);
        assertThat(Stream.of("/hits/total/value", "/aggregations/n/value", "/_shards/failed", "/_clusters/skipped")
                        .map(whole::at))
                .containsExactly("11", "40.0", "0", "0");
    }

    @Test
    void marksOtherRepliesAsPartial() {
        lost = "Open";
        String path = "/logs-*,optional:logs-*/";
        assertThat(root.require("GET " + path + "_count", "").at("/_shards/failed"))
                .isEqualTo("1");
        assertThat(root.require("GET " + path + "_field_caps?fields=n", "").at("/failures/0/indices/0"))
                .isEqualTo("optional:logs-*");
        assertThat(root.require("POST " + path + "_async_search?wait_for_completion_timeout=1m", "{}")
                        .at("/is_partial"))
                .isEqualTo("true");
        assertThat(root.require("GET /optional:logs-*/_search", "").at("/_clusters/successful"))
                .isEqualTo("0");
    }

    @Test
    void needsRightsInBothRegions() {
        assertThat(root.send("GET /eu:private/_search").status()).isEqualTo(403);
        assertThat(root.require("GET /eu:*/_search", "").text()).doesNotContain("secret");
        assertThat(root.send("GET /keyless:*/_search").text()).contains("refuses this gateway's key");
        Client some = near.as("some");
        assertThat(some.require("GET /eu:*/_count", "").at("/count")).isEqualTo("5");
        assertThat(some.require("GET /_resolve/index/eu:*", "").text()).doesNotContain("2027.01.02", "logs-b");
        assertThat(some.send("GET /eu:logs-2027.01.02/_search").status()).isEqualTo(403);
        assertThat(some.send("GET /eu:logs-none/_search").status()).isEqualTo(403);
    }

    @Test
    void fetchesOnlyWhatASearchCouldFind() {
        Client caller = far.sending("ApiKey " + ENCODED);
        JsonNode opened = caller.require(
                        "POST /_logbridge/region",
                        "['Open',1,'logs-2027.01.01',[false,true,true,false,false,true,false]]")
                .json();
        String elsewhere = far.as("root")
                .require("GET /logs-2027.01.02/_search?sort=_doc", "")
                .at("/hits/hits/0/sort/0");
        String fetch = "['Fetch'," + opened.get(1) + ",[[" + opened.at("/3/0/0") + "," + elsewhere + ",[],[],[]]]]";
        assertThat(caller.require("POST /_logbridge/region", fetch).text()).contains("not among those");
        assertThat(far.as("root").require("POST /_logbridge/region", fetch).text())
                .contains("no longer holds");
        assertThat(caller.send("POST /_logbridge/region", "['java.lang.Object']")
                        .status())
                .isEqualTo(400);
    }

    @Test
    void refusesWhatItCannotDoAcrossRegions() {
        assertThat(root.send("GET /*:logs-*/_search?scroll=1m").text())
                .contains("does not support a scroll across regions");
        assertThat(root.send("POST /eu:logs-*/_pit?keep_alive=1m").text())
                .contains("does not support a point in time across regions");
        assertThat(root.send("POST /eu:logs-2027.01.01/_delete_by_query", "{'query':{'match_all':{}}}")
                        .status())
                .isEqualTo(404);
        assertThatThrownBy(() ->
                        ConfigFile.parse("regions: [{name: eu, url: 'http://eu.invalid', api_key: '" + ENCODED + "'}]"))
                .hasMessageContaining("unencrypted");
        assertThatThrownBy(() -> ConfigFile.parse("regions: [{name: eu, url: 'https://a:hidden@eu.invalid'}]"))
                .hasMessageContaining("no credentials")
                .hasMessageNotContaining("hidden");
    }
}
