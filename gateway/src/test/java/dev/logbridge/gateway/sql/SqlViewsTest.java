package dev.logbridge.gateway.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.TestGateway;
import dev.logbridge.gateway.TestGateway.Client;
import dev.logbridge.gateway.access.Secrets;
import dev.logbridge.gateway.config.ConfigFile;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The views, as a BI tool sees them: over ClickHouse's own HTTP interface, as a reader. */
class SqlViewsTest {
    private static final String PASSWORD = Secrets.newKey();
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private static Path folder;
    private static int port;
    private static TestGateway gateway;
    private static Client client;

    @BeforeAll
    static void start(@TempDir Path data) throws IOException {
        folder = data;
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = socket.getLocalPort();
        }
        gateway = new TestGateway(data, settings("[\"bi-*\", exact]"));
        client = gateway.sending("");
    }

    private static String settings(String read) {
        return "sql_views: {port: %d, readers: [{name: bi, key_hash: \"%s\", read: %s}]}"
                .formatted(port, Secrets.hashKey(PASSWORD), read);
    }

    @AfterAll
    static void stop() {
        gateway.close();
    }

    @Test
    void givesEachFieldItsType() throws InterruptedException {
        client.require("PUT /bi-types", """
                {'mappings':{'properties':{'ip':{'type':'ip'},'fine':{'type':'date_nanos'},'tags':{'type':'keyword'},
                'body':{'type':'text'},'size':{'type':'alias','path':'n'},'n':{'type':'long'},'unused':{'type':'double'},
                'kind':{'type':'constant_keyword','value':'web'},'items':{'type':'nested'},'where':{'type':'geo_point'}}}}""");
        awaitAnswer("SELECT count(), count(unused), toTypeName(any(n)) FROM `bi-types`", "0\t0\tNullable(Int64)");
        client.require("PUT /bi-types/_doc/a?refresh", """
                {'@timestamp':'2027-01-02T10:00:00.123Z','n':7,'took':0.1,'ok':true,'ip':'10.0.0.1','tags':['x','y'],
                'fine':'2027-01-02T10:00:00.000000001Z','host':{'name':'Web 1'},'body':'Disk FULL!','items':[{'a':1}]}""");
        client.require("PUT /bi-types/_doc/b?refresh", "{'tags':'z','host':{'name':'" + "Long ".repeat(60) + "'}}");
        awaitAnswer(
                "SELECT * FROM `bi-types` ORDER BY _id FORMAT JSONEachRow",
                ("""
                {'_id':'a','_index':'bi-types','@timestamp':'2027-01-02 10:00:00.123','body':'disk full',\
                'fine':'2027-01-02 10:00:00.000000001','host.name':'Web 1','host.name.keyword':'Web 1',\
                'ip':'::ffff:10.0.0.1','kind':'web','n':7,'ok':true,'size':7,'tags':['x','y'],'took':0.1,'unused':null}
                {'_id':'b','_index':'bi-types','@timestamp':null,'body':null,'fine':null,'host.name':'%s',\
                'host.name.keyword':null,'ip':null,'kind':'web','n':null,'ok':null,'size':null,'tags':['z'],\
                'took':null,'unused':null}""").formatted("long ".repeat(60).strip()).replace('\'', '"'));
    }

    @Test
    void followsReplacementsNewFieldsAndDeletion() throws InterruptedException {
        client.require("PUT /bi-changes/_doc/1?refresh", "{'v':1}");
        client.require("PUT /bi-changes/_doc/2?refresh", "{'v':2}");
        awaitAnswer("SELECT sum(v) FROM `bi-changes`", "3");
        client.require("PUT /bi-changes/_doc/1?refresh", "{'v':10}");
        client.require("DELETE /bi-changes/_doc/2?refresh", "");
        assertThat(ask("SELECT sum(v), count() FROM `bi-changes`")).isEqualTo("10\t1");

        client.require("PUT /bi-changes/_doc/3", "{'v':0.5,'added':3}");
        client.require("PUT /bi-changes/_doc/4?refresh", "{'v':'many'}");
        awaitAnswer(
                "SELECT v, `v.text`, added FROM `bi-changes` ORDER BY _id", "10\t10\t\\N\n0.5\t0.5\t3\n\\N\tmany\t\\N");

        client.require("DELETE /bi-changes", "");
        awaitAnswer("SHOW TABLES LIKE 'bi-changes'", "");
    }

    @Test
    void joinsDailyIndicesAndDataStreams() throws InterruptedException {
        client.require("PUT /_index_template/streams", "{'index_patterns':['bi-stream'],'data_stream':{}}");
        client.require("POST /bi-stream/_doc", "{'@timestamp':1000}");
        client.require("POST /bi-stream/_rollover", "");
        client.require("POST /bi-stream/_doc", "{'@timestamp':2000}");
        client.require("POST /bi-day-2027.01.01/_doc", "{'v':1}");
        client.require("POST /bi-day-2027.01.02/_doc", "{'v':2.5}");
        client.require("POST /bi-day-other/_doc", "{'v':4,'ok':false}");
        client.require("POST /_refresh", "");
        awaitAnswer("SELECT count() FROM `bi-stream`", "2");
        awaitAnswer("SELECT sum(v), uniqExact(_index), count(ok) FROM `bi-day-*`", "7.5\t3\t1");
        awaitAnswer("SELECT v FROM `bi-day-2027.01.01`", "1");
    }

    @Test
    void keepsAwkwardNamesAsNames() throws InterruptedException {
        List<String> names =
                List.of("a`b", "back\\slash", "it's", "%s", "{x:String}", "ns", "seq", "time", "v_1", "日本");
        ObjectNode log = Json.MAPPER.createObjectNode();
        names.forEach(name -> log.put(name, names.indexOf(name)));
        client.sendBytes("POST /bi-na%60me's%25/_doc?refresh", log.toString().getBytes(StandardCharsets.UTF_8));
        String query = "SELECT * EXCEPT (_id, _index) FROM \"bi-na`me's%\" FORMAT JSONEachRow";
        TestGateway.await("the view has its row", () -> ask(query).matches("\\{[^n]*\"%s\":3.*"));
        assertThat(Json.parse(ask(query).getBytes(StandardCharsets.UTF_8)).node())
                .isEqualTo(log);
    }

    @Test
    void skipsLogsOutsideARangeOfTime() throws InterruptedException {
        client.require(
                "POST /bi-range/_bulk?refresh",
                IntStream.range(0, 40_000)
                        .mapToObj(i -> "{'index':{}}\n{'@timestamp':'" + Instant.ofEpochSecond(i) + "'}\n")
                        .collect(Collectors.joining()));
        String query = "SELECT count() FROM `bi-range` WHERE `@timestamp` >= toDateTime(39990)";
        awaitAnswer(query, "10");
        JsonNode reply = Json.parse(ask(query + " FORMAT JSON").getBytes(StandardCharsets.UTF_8))
                .node();
        assertThat(reply.at("/statistics/rows_read").asLong()).isBetween(10L, 20_000L);
    }

    @Test
    void letsAReaderReachItsViewsAndNothingElse() throws InterruptedException {
        for (String index : List.of("exact-not", "private", ".kibana", "exact")) {
            client.require("PUT /" + index + "/_doc/1?refresh", "{'v':1}");
        }
        awaitAnswer("SELECT v FROM exact", "1");
        assertThat(
                        ask(
                                "SELECT name FROM system.tables WHERE NOT startsWith(name, 'bi-') AND database LIKE 'logbridge%'"))
                .isEqualTo("exact");
        for (String statement : List.of(
                "SELECT * FROM private",
                "SELECT * FROM `exact-not`",
                "SELECT * FROM logbridge.metadata",
                "SELECT * FROM system.processes",
                "SELECT * FROM file('" + folder.resolve("engine/curlrc") + "', LineAsString)",
                "DROP VIEW exact",
                "CREATE TABLE mine (a Int8) ENGINE = Memory",
                "SELECT 1 SETTINGS readonly = 0",
                "SELECT 1 SETTINGS max_memory_usage = 0")) {
            assertThat(ask(statement)).as(statement).containsPattern("ACCESS_DENIED|READONLY");
        }
        assertThat(ask("bi", "wrong", "SELECT 1")).contains("Authentication failed");
        assertThat(ask("default", "", "SYSTEM START LISTEN HTTP")).contains("QUOTA_EXCEEDED");
    }

    @Test
    void refusesSettingsThatItCannotHonour(@TempDir Path other) {
        assertThatThrownBy(() -> ConfigFile.parse(settings("\"a*b\""))).hasMessageContaining("only at the end");
        assertThatThrownBy(() -> ConfigFile.parse(settings("\"a`<\""))).hasMessageContaining("only at the end");
        assertThatThrownBy(() -> ConfigFile.parse(settings("a").replace("name: bi", "name: default")))
                .hasMessageContaining("neither default");
        assertThatThrownBy(() -> ConfigFile.parse(settings("a") + "\nclickhouse.url: http://127.0.0.1:" + port))
                .hasMessageContaining("for the embedded engine");
        assertThatThrownBy(() -> new TestGateway(other, settings("a")).close()).hasMessageContaining("sql_views.port");
    }

    private static void awaitAnswer(String statement, String expected) throws InterruptedException {
        long deadline = System.nanoTime() + Duration.ofSeconds(40).toNanos();
        while (!ask(statement).equals(expected) && System.nanoTime() < deadline) {
            Thread.sleep(50);
        }
        assertThat(ask(statement)).isEqualTo(expected);
    }

    private static String ask(String statement) {
        return ask("bi", PASSWORD, statement);
    }

    private static String ask(String user, String password, String statement) {
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + port + "/?database=logbridge_views"))
                .header("X-ClickHouse-User", user)
                .header("X-ClickHouse-Key", password)
                .POST(HttpRequest.BodyPublishers.ofString(statement))
                .build();
        return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString())
                .join()
                .body()
                .strip();
    }
}
