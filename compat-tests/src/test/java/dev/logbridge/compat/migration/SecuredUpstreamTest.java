package dev.logbridge.compat.migration;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.compat.support.Await;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Child;
import dev.logbridge.compat.support.Launch;
import dev.logbridge.compat.support.Server;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Moving an index widens nobody's access. The property names a JDK that Elasticsearch 8.17 runs on. */
@EnabledIfSystemProperty(named = "secured.jdk", matches = ".+")
class SecuredUpstreamTest {
    private static final Map<String, String> ROLES = Map.of(
            "reader", "{'indices':[{'names':['logs-*'],'privileges':['read']}]}",
            "stranger", "{'cluster':['monitor','manage'],'indices':[{'names':['other'],'privileges':['all']}]}",
            "documents",
                    "{'indices':[{'names':['logs-*'],'privileges':['read','write'],'query':{'term':{'level':'info'}}}]}",
            "fields",
                    "{'indices':[{'names':['logs-*'],'privileges':['read'],'field_security':{'grant':['*'],'except':['secret']}}]}",
            "aliased", "{'indices':[{'names':['infos*'],'privileges':['read']}]}",
            "shipper", "{'indices':[{'names':['logs-*'],'privileges':['create_doc']}]}",
            "leaver", "{'indices':[{'names':['logs-*'],'privileges':['read']}]}",
            "service",
                    "{'cluster':['monitor','manage_index_templates','read_pipeline','read_ilm'],'indices':[{'names':['logs-*'],'privileges':['read','view_index_metadata','monitor','maintenance']}]}");

    private static SecuredNode node;
    private static Child process;
    private static Backend gateway;

    @BeforeAll
    static void start() throws IOException {
        node = new SecuredNode(System.getProperty("secured.jdk"), ROLES);
        for (String stage : List.of("both", "moved", "shadow")) {
            direct(
                    "PUT",
                    "/logs-" + stage,
                    "{'mappings':{'properties':{'level':{'type':'keyword'}}},'aliases':{'infos-%s':{'filter':{'term':{'level':'info'}}}}}"
                            .formatted(stage));
            direct(
                    "POST",
                    "/logs-" + stage + "/_bulk?refresh",
                    "{'index':{'_id':'1'}}\n{'level':'info','secret':'s3cret'}\n{'index':{'_id':'2'}}\n{'level':'hidden'}\n");
        }
        Path folder = Stand.folder();
        Path config = Files.writeString(
                folder.resolve("logbridge.yml"), "upstream: {user: service, password: " + SecuredNode.PASSWORD + "}");
        gateway = new Backend(URI.create("http://127.0.0.1:" + Server.freePort()));
        process = Launch.command(
                folder.resolve("server.log"),
                "serve",
                "--config",
                config.toString(),
                "--data",
                folder.resolve("data").toString(),
                "--port",
                String.valueOf(gateway.url().getPort()),
                "--upstream",
                node.backend().url().toString());
        process.awaitOutput("is ready");
        flags("logs-*", "both", "elasticsearch");
        var migrate = new ArrayList<>(List.of(
                "env",
                "LOGBRIDGE_USER=admin",
                "LOGBRIDGE_PASSWORD=" + SecuredNode.PASSWORD,
                "LOGBRIDGE_UPSTREAM_USER=service",
                "LOGBRIDGE_UPSTREAM_PASSWORD=" + SecuredNode.PASSWORD));
        migrate.addAll(Launch.javaCommand(
                "dev.logbridge.gateway.cli.Main", new Stand(node.backend(), gateway).arguments("migrate", "logs-*")));
        try (var child = new Child(migrate, folder.resolve("migrate.log"))) {
            assertThat(child.awaitExit()).as(child::output).isZero();
        }
        flags("logs-both", "both", "clickhouse");
        flags("logs-moved*", "clickhouse", "clickhouse");
        flags("logs-shadow", "both", "shadow");
    }

    @AfterAll
    static void stop() throws IOException {
        try (SecuredNode _ = node) {
            process.close();
        }
    }

    private static JsonNode direct(String method, String target, String body) {
        return Stand.succeeded(Stand.send(node.backend(), method, target, body, SecuredNode.as("admin")))
                .body();
    }

    private static void flags(String pattern, String write, String read) {
        Stand.succeeded(send(
                "admin", "PUT", "/_logbridge/routes/" + pattern, "{'write':'%s','read':'%s'}".formatted(write, read)));
    }

    private static Stand.Reply send(String user, String method, String target, String body) {
        return Stand.send(gateway, method, target, body, SecuredNode.as(user));
    }

    private static String outcome(Stand.Reply reply) {
        return reply.status() + " " + reply.backend() + " "
                + reply.body().at("/hits/total/value").asText("-");
    }

    private static String search(String user, String index) {
        return outcome(send(user, "GET", "/" + index + "/_search", ""));
    }

    @Test
    void whileWritesGoToBothOnlyAFullReaderGetsClickHouse() {
        assertThat(search("reader", "logs-both")).isEqualTo("200 clickhouse 2");
        assertThat(search("stranger", "logs-both")).isEqualTo("403 elasticsearch -");
        assertThat(search("stranger", "logs-b*")).isEqualTo("200 elasticsearch 0");
        assertThat(search("nobody", "logs-both")).isEqualTo("401 elasticsearch -");
        assertThat(search("documents", "logs-both")).isEqualTo("200 elasticsearch 1");
        assertThat(search("aliased", "infos-both")).isEqualTo("200 elasticsearch 1");
        assertThat(send("fields", "GET", "/logs-both/_search", "").text())
                .contains("info")
                .doesNotContain("s3cret");
        assertThat(send("documents", "POST", "/_msearch", "{'index':'logs-both'}\n{}\n")
                        .text())
                .contains("info")
                .doesNotContain("hidden");
    }

    @Test
    void noWayToAMovedIndexShowsMoreThanElasticsearchWould() {
        assertThat(search("reader", "logs-moved")).startsWith("200 clickhouse");
        List<List<String>> ways = List.of(
                List.of("/logs-moved/_search", "{}"),
                List.of("/logs-m*/_search", "{}"),
                List.of("/_msearch", "{'index':'logs-moved'}\n{}\n"),
                List.of("/logs-moved/_async_search", "{}"),
                List.of("/logs-moved/_doc/1", ""),
                List.of("/logs-moved/_source/2", ""),
                List.of(
                        "/_mget",
                        "{'docs':[{'_index':'logs-moved','_id':'1'},{'_index':'logs-moved','_id':'2'},{'_index':'other','_id':'1'}]}"),
                List.of("/logs-moved/_terms_enum", "{'field':'level'}"),
                List.of("/_sql", "{'query':'SELECT * FROM \\\"logs-moved\\\"'}"),
                List.of("/_logbridge/query", "{'type':'raw','namespaces':['logs-moved','logs-both']}"));
        for (String user : List.of("nobody", "stranger", "documents", "fields", "aliased", "shipper")) {
            for (List<String> way : ways) {
                String reply = send(user, way.get(1).isEmpty() ? "GET" : "POST", way.get(0), way.get(1))
                        .text();
                assertThat(reply).as(user + " " + way).doesNotContain("s3cret", "hidden");
            }
        }
        assertThat(send("documents", "GET", "/logs-m*/_search", "").reason()).contains("document-level");
        assertThat(send("stranger", "GET", "/_cat/indices", "").text()).doesNotContain("logs-");
        assertThat(send("stranger", "GET", "/_resolve/index/*", "").text()).doesNotContain("logs-");
        assertThat(send("reader", "GET", "/logs-moved/_mapping", "").status()).isEqualTo(403);
        String scroll = send("reader", "GET", "/logs-moved/_search?scroll=1m&size=1", "")
                .body()
                .path("_scroll_id")
                .asText();
        assertThat(send("stranger", "GET", "/_search/scroll?scroll_id=" + scroll, "")
                        .status())
                .isEqualTo(404);
    }

    @Test
    void aShipperMayOnlyAddLogs() {
        for (String index : List.of("/logs-shadow", "/logs-moved")) {
            assertThat(send("shipper", "POST", index + "/_doc", "{'level':'new'}")
                            .status())
                    .isEqualTo(201);
            assertThat(send("shipper", "PUT", index + "/_doc/1", "{}").status()).isEqualTo(403);
            assertThat(send("shipper", "DELETE", index + "/_doc/1", "").status())
                    .isEqualTo(403);
            assertThat(send("shipper", "DELETE", index, "").status()).isEqualTo(403);
            assertThat(send("reader", "POST", index + "/_doc", "{}").status()).isEqualTo(403);
            assertThat(send("documents", "POST", index + "/_update/2?_source", "{'doc':{}}")
                            .text())
                    .doesNotContain("hidden");
        }
        assertThat(send("shipper", "POST", "/logs-moved-new/_doc", "{}").status())
                .as("creating an index is a privilege")
                .isEqualTo(403);
        assertThat(send("admin", "GET", "/_logbridge/routes/logs-shadow", "")
                        .body()
                        .findPath("ready")
                        .asBoolean())
                .isTrue();
    }

    @Test
    void runAsHasTheOtherUsersRights() {
        var runAs = new HashMap<>(SecuredNode.as("admin"));
        runAs.put("es-security-runas-user", "documents");
        assertThat(outcome(Stand.send(gateway, "GET", "/logs-both/_search", "", runAs)))
                .isEqualTo("200 elasticsearch 1");
    }

    @Test
    void aRevokedPrivilegeSoonStopsWorking() throws IOException {
        assertThat(search("leaver", "logs-moved")).startsWith("200");
        var fewer = new HashMap<>(ROLES);
        fewer.remove("leaver");
        node.setRoles(fewer);
        Await.until(
                "the privilege is gone", () -> search("leaver", "logs-moved").startsWith("403"));
    }

    @Test
    void flagsReportsAndThePageNeedAnAdministrator() {
        for (String path : List.of("/", "/routes", "/report", "/history", "/migration.js")) {
            assertThat(Stand.send(gateway, "GET", "/_logbridge" + path, "", Map.of())
                            .status())
                    .isEqualTo(401);
            assertThat(send("stranger", "GET", "/_logbridge" + path, "").status())
                    .isEqualTo(403);
            assertThat(send("admin", "GET", "/_logbridge" + path, "").status()).isEqualTo(200);
        }
        assertThat(send("reader", "DELETE", "/_logbridge/routes/logs-both", "").status())
                .isEqualTo(403);
        var chosen = new HashMap<>(SecuredNode.as("reader"));
        chosen.put(Stand.BACKEND, "clickhouse");
        assertThat(Stand.send(gateway, "GET", "/logs-shadow/_search", "", chosen)
                        .status())
                .isEqualTo(403);
        assertThat(send("admin", "GET", "/_logbridge/history", "")
                        .body()
                        .at("/changes/0/user")
                        .asText())
                .startsWith("admin");
    }

    @Test
    void aNarrowedCallersReadIsNotCalledADifference() {
        send("documents", "GET", "/logs-shadow/_search", "");
        send("reader", "GET", "/logs-shadow/_search", "");
        Supplier<JsonNode> report =
                () -> send("admin", "GET", "/_logbridge/report", "").body();
        Await.until(
                "both are counted",
                () -> report.get().findPath("skipped").asInt()
                                + report.get().findPath("compared").asInt()
                        == 2);
        assertThat(report.get().at("/patterns/0/matched").asInt())
                .as(report.get()::toString)
                .isEqualTo(1);
    }
}
