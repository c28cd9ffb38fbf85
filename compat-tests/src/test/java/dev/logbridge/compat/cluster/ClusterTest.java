package dev.logbridge.compat.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.compat.generator.ClusterSlice;
import dev.logbridge.compat.support.Await;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Child;
import dev.logbridge.compat.support.Comparison;
import dev.logbridge.compat.support.EngineNode;
import dev.logbridge.compat.support.Launch;
import dev.logbridge.compat.support.LocalCluster;
import dev.logbridge.compat.support.Project;
import dev.logbridge.compat.support.Server;
import dev.logbridge.compat.support.Servers;
import dev.logbridge.gateway.compare.Answer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** One cluster's life under a {@link Load}: it starts as a lone server, grows, and loses its parts one by one. */
@Timeout(400)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterTest {
    private static final Path FOLDER = Project.root().resolve("compat-tests/target/cluster");

    private static LocalCluster cluster;
    private static Server owner;
    private static Server standby;
    private static Load load;

    @BeforeAll
    static void start() throws Exception {
        Project.deleteTree(FOLDER);
        cluster = new LocalCluster(FOLDER);
        owner = startGateway();
        load = new Load(List.of(owner.backend()), "logs");
        standby = startGateway();
        load.sendTo(List.of(owner.backend(), standby.backend()));
    }

    @AfterAll
    static void stop() {
        load.close();
        cluster.close();
    }

    @Test
    @Order(1)
    void aStateThatWouldLoseLogsIsRefused() {
        load.awaitProgress();
        ObjectNode swapped = cluster.state(2);
        swapped.withObject("/nodes/data-1").put("url", cluster.second().url().toString());
        swapped.withObject("/nodes/data-2").put("url", cluster.first().url().toString());
        assertThat(refusal(swapped)).contains("no node of the shard [s1] has its logs");

        ObjectNode noQueryNode = cluster.state(2);
        noQueryNode.withObject("/nodes").remove("query-1");
        assertThat(refusal(noQueryNode)).contains("needs a query node");

        ObjectNode dataAsQueryNode = cluster.state(1);
        dataAsQueryNode.withObject("/nodes/query-1").put("url", cluster.first().url() + "/");
        assertThat(refusal(dataAsQueryNode)).contains("already has tables");

        ObjectNode misspelt = cluster.state(1);
        misspelt.withObject("/tenants/logs").put("retension", "3d");
        assertThat(refusal(misspelt)).contains("retension");

        ObjectNode wrongPort = cluster.state(2);
        wrongPort.withObject("/nodes/data-2").put("tcp", cluster.first().tcp());
        standby.backend().require("PUT", "/_logbridge/state", wrongPort.toString());
        Await.until("the step to fail", () -> status().contains("is not the server at"));
        load.awaitProgress();
    }

    @Test
    @Order(2)
    void aShardIsAddedWithNoFailedRequest() throws IOException {
        String views = "SELECT count() > 0 FROM system.tables WHERE database = 'logbridge_views'";
        Await.until("an SQL view", () -> cluster.first().sql(views).equals("1"));
        Child apply = admin("apply", cluster.state(2));
        assertThat(apply.awaitExit()).as(apply.output()).isZero();
        assertThat(apply.output()).contains("- add shard [s2], on data-2", "Done.");
        Await.until("logs on the new shard", () -> rows(cluster.second(), "logs") > 0);
        load.awaitProgress();
        assertThat(load.failedRequests()).isZero();
        assertThat(cluster.first().sql(views))
                .as("views that would show one shard")
                .isEqualTo("0");
        Await.until(
                "a view of both shards",
                () -> cluster.queryNode()
                        .sql("SELECT uniqExact(_id) > 0 FROM logbridge_views.`logs-*`")
                        .equals("1"));
        assertThat(plan(cluster.state(2))).isEqualTo("[]");
        assertThat(refusal(cluster.state(1))).contains("can be neither removed nor renamed");
    }

    @Test
    @Order(3)
    void aShardGoesDownAndReturns() throws IOException {
        cluster.second().close();
        load.awaitWrites();
        Answer search = standby.backend().send("GET", "/logs-*/_search?q=n:1");
        assertThat(search.status()).isEqualTo(503);
        assertThat(search.body().toString()).contains("data-2");
        assertThat(standby.backend()
                        .send("GET", "/_cluster/health")
                        .body()
                        .path("status")
                        .asText())
                .isEqualTo("red");
        standby.backend().require("POST", "/made-meanwhile/_doc?refresh", "{\"colour\":\"red\"}");

        cluster.second().restart();
        load.awaitProgress();
        standby.backend().require("POST", "/made-meanwhile/_doc?refresh", "{\"colour\":\"red\"}");
        standby.backend().require("PUT", "/made-meanwhile/_doc/named?refresh", "{\"colour\":\"red\"}");
        assertThat(count("/made-meanwhile/_count?q=colour:red", "")).isEqualTo(3);
        assertThat(count("/made-meanwhile/_count", "{\"query\":{\"ids\":{\"values\":[\"named\"]}}}"))
                .isEqualTo(1);
    }

    @Test
    @Order(4)
    void aTenantIsMovedThoughApplyAndTheOwnerAreKilled() throws IOException {
        ObjectNode state = cluster.state(2);
        state.withObject("/tenants/logs").put("table", "moved");
        Child killed = admin("apply", state);
        Await.until("the copy to begin", () -> rows(cluster.first(), "moved") + rows(cluster.second(), "moved") > 0);
        killed.kill();
        owner.kill();
        owner = standby;
        load.sendTo(List.of(owner.backend()));

        Child again = admin("apply", state);
        assertThat(again.awaitExit()).as(again.output()).isZero();
        load.awaitProgress();
        assertThat(plan(state)).isEqualTo("[]");
        Await.until("the old table to go", () -> rows(cluster.first(), "logs") + rows(cluster.second(), "logs") == 0);
    }

    @Test
    @Order(5)
    void writesPassOverAShardThatHasNoRoom() {
        Backend gateway = owner.backend();
        gateway.require("POST", "/crowded/_doc", "{}");
        gateway.require("POST", "/crowded/_doc", "{}");
        String table = cluster.first().sql("SELECT name FROM system.tables WHERE name LIKE 't\\_crowded%sources'");
        assertThat(cluster.first().sql("ALTER TABLE logbridge." + table + " MODIFY SETTING parts_to_throw_insert = 1"))
                .isEmpty();
        gateway.require("POST", "/crowded/_doc", "{}");
        gateway.require("POST", "/crowded/_doc?refresh", "{}");
        assertThat(count("/crowded/_count", "")).isEqualTo(4);
        assertThat(cluster.first().sql("SELECT count() FROM logbridge." + table))
                .isEqualTo("1");
    }

    @Test
    @Order(6)
    @EnabledIfSystemProperty(named = "thorough", matches = "true")
    void nodesAreReplacedAndReaddressed() throws IOException {
        ObjectNode state = cluster.state(2);
        String url = cluster.startNode("query-2").awaitReady().url().toString();
        state.withObject("/nodes/query-2").put("role", "query").put("url", url);
        state.withObject("/nodes/data-2").put("url", cluster.second().url() + "/");
        LocalCluster.apply(standby.backend(), state);
        cluster.queryNode().close();
        load.awaitProgress();

        state.withObject("/nodes").remove("query-1");
        assertThat(plan(state)).contains("remove query node [query-1]");
        LocalCluster.apply(standby.backend(), state);
        load.awaitProgress();
        assertThat(plan(state)).isEqualTo("[]");
    }

    @Test
    @Order(7)
    @EnabledIfSystemProperty(named = "thorough", matches = "true")
    void aStalledOwnerIsReplacedAndThenStandsBy() throws Exception {
        Server stalled = owner;
        owner = startGateway();
        standby = stalled;
        load.awaitProgress();
        signal("STOP", stalled.process());
        try (var others = new Load(List.of(owner.backend()), "other")) {
            others.awaitProgress();
            signal("CONT", stalled.process());
            load.awaitProgress();
            others.awaitProgress();
        } finally {
            signal("CONT", stalled.process());
        }
        assertThat(stalled.backend()
                        .require("GET", "/_logbridge/metrics", "")
                        .body()
                        .asText())
                .contains("logbridge_owner 0");
    }

    @Test
    @Order(8)
    @EnabledIfSystemProperty(named = "thorough", matches = "true")
    void aStalledShardDoesNotDoubleWhatWasSentElsewhere() throws Exception {
        signal("STOP", cluster.second().process());
        try {
            Await.until("the shard to be given up", () -> status().contains("data-2"));
            load.awaitWrites();
        } finally {
            signal("CONT", cluster.second().process());
        }
        load.awaitProgress();
    }

    @Test
    @Order(9)
    void everyAcknowledgedLogIsThereOnce() {
        load.close();
        load.verify(owner.backend());
    }

    @Test
    @Order(10)
    void generatedSearchesGetElasticsearchsAnswers() {
        ClusterSlice.check(new Comparison(Servers.elasticsearch(), standby.backend()));
    }

    private static Server startGateway() throws IOException, InterruptedException {
        return cluster.startGateway(Launch.LIGHT_JVM, true, "sql_views.enabled: true");
    }

    private static Child admin(String command, ObjectNode state) throws IOException {
        Path file = Files.writeString(FOLDER.resolve("state.yml"), state.toPrettyString());
        String url = standby.backend().url().toString();
        return Launch.command(FOLDER.resolve("admin.log"), "admin", command, file.toString(), "--url", url);
    }

    private static String plan(ObjectNode state) {
        Backend gateway = standby.backend();
        return gateway.require("POST", "/_logbridge/state/_plan", state.toString())
                .body()
                .path("steps")
                .toString();
    }

    private static String refusal(ObjectNode state) {
        Answer answer = standby.backend().send("PUT", "/_logbridge/state", state.toString());
        assertThat(answer.status()).as(answer.body().toString()).isEqualTo(400);
        return answer.body().at("/error/reason").asText();
    }

    private static int count(String target, String body) {
        return standby.backend()
                .require("POST", target, body)
                .body()
                .path("count")
                .asInt();
    }

    private static String status() {
        return standby.backend().send("GET", "/_logbridge/state").body().toString();
    }

    private static long rows(EngineNode node, String table) {
        return Long.parseLong(
                node.sql("SELECT sum(rows) FROM system.parts WHERE active AND table LIKE 't\\_" + table + "\\_%'"));
    }

    private static void signal(String name, ProcessHandle process) throws IOException, InterruptedException {
        new ProcessBuilder("kill", "-" + name, Long.toString(process.pid()))
                .start()
                .waitFor();
    }
}
