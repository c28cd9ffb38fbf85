package dev.logbridge.gateway.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logbridge.gateway.FakeUpstream;
import dev.logbridge.gateway.FakeUpstream.Grant;
import dev.logbridge.gateway.TestGateway;
import dev.logbridge.gateway.TestGateway.Answer;
import dev.logbridge.gateway.TestGateway.Client;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With an upstream's users. What is blue or green is written to ClickHouse alone. */
class UpstreamRouteRulesTest extends RouteRules {
    private static final String MOVED = "{'write':'clickhouse','read':'clickhouse'}";
    private static final String SEND_ON = "{'processors':[{'set':{'field':'_index','value':'{{to}}'}}]}";

    @AutoClose
    private final FakeUpstream upstream = new FakeUpstream(Map.of(
            "owner", Grant.all("blue-"),
            "green", Grant.all("green-"),
            "adder", new Grant("green-", Set.of("create_doc"))));

    @Override
    TestGateway open(Path data) {
        var opened = new TestGateway(data, upstream.settings());
        for (String pattern : List.of("blue-*", "green-*")) {
            opened.as("root").require("PUT /_logbridge/routes/" + pattern, MOVED);
        }
        return opened;
    }

    @Override
    String blueState() {
        return super.blueState()
                + root.require("GET /_logbridge/routes/blue-*", "").at("/blue-*/write");
    }

    @Test
    void theMigrationsOwnRoutesAreAmongThoseTried() {
        assertThat(gateway.routes())
                .extracting(route -> String.join("/", route.template()))
                .contains("_logbridge", "_logbridge/routes/{pattern}", "_logbridge/report", "_logbridge/history");
    }

    @Test
    void onlyAnAdministratorChoosesASide() {
        for (String side : List.of("clickhouse", "elasticsearch")) {
            assertThat(green.sendBytes("GET /green-logs/_count", new byte[0], "X-Logbridge-Backend", side)
                            .status())
                    .isEqualTo(403);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            200 | GET /*-logs |
            200 | GET /*-logs/_field_caps?fields=* |
            200 | GET /_resolve/index/* |
            200 | PUT /*-logs/_settings | {'index.blocks.write':null}
            200 | PUT /*-logs/_mapping | {'properties':{'mine':{'type':'long'}}}
            403 | PUT /plain-logs,green-both/_mapping | {'properties':{'mine':{'type':'long'}}}
            200 | DELETE /plain-*,b* |
            403 | DELETE /plain-logs,green-both |
            """)
    void aRequestOverBothSidesCoversOnlyWhatIsPermitted(int status, String line, String body) {
        Answer answer = green.send(line, Objects.requireNonNullElse(body, ""));
        assertThat(answer.status()).as(answer.text()).isEqualTo(status);
        assertThat(answer.text()).doesNotContain("blue", "secret");
    }

    @Test
    void theKeysOfOneUserDoNotShareWhatTheyOpened() {
        String scroll = green.require("GET /green-logs/_search?scroll=1m", "").at("/_scroll_id");
        String view = green.require("POST /green-logs/_pit?keep_alive=1m", "").at("/id");
        String search = green.require("POST /green-logs/_async_search?keep_on_completion=true", "")
                .at("/id");
        Map.of("green#2", 404, "green", 200).forEach((key, status) -> {
            Client client = gateway.as(key);
            assertThat(List.of(
                            client.send("GET /_search/scroll/" + scroll + "?scroll=1m"),
                            client.send("POST /_search", "{'pit':{'id':'" + view + "'}}"),
                            client.send("GET /_async_search/" + search)))
                    .extracting(Answer::status)
                    .containsOnly(status);
        });
        green.require("DELETE /_search/scroll/" + scroll, "");
        green.require("DELETE /_pit", "{'id':'" + view + "'}");
        green.require("DELETE /_async_search/" + search, "");
    }

    @Test
    void aRefusedWriteDoesNotBarTheWayBack() {
        root.require("PUT /_logbridge/routes/idle-*", MOVED);
        assertThat(List.of(
                        green.send("PUT /idle-logs"),
                        green.send("DELETE /idle-logs"),
                        green.send("POST /idle-logs/_doc", "{}"),
                        green.send("POST /idle-logs/_update_by_query")))
                .extracting(Answer::status)
                .containsOnly(403);
        root.require("DELETE /_logbridge/routes/idle-*", "");

        root.require("PUT /_logbridge/routes/green-late-*", MOVED);
        green.require("PUT /green-late-logs", "");
        assertThat(root.send("DELETE /_logbridge/routes/green-late-*").text()).contains("has missed writes");
    }

    @Test
    void aWriteThatMayNotCreateItsIndexFailsAlone() {
        Answer answer = gateway.as("adder")
                .send(
                        "POST /_bulk",
                        "{'create':{'_index':'green-unmade'}}\n{}\n{'create':{'_index':'green-logs'}}\n{}\n");
        assertThat(answer.json().path("items").findValuesAsText("status")).containsExactly("403", "201");
        assertThat(gateway.as("adder").send("POST /green-unmade/_doc", "{}").status())
                .isEqualTo(403);
        assertThat(root.send("GET /green-unmade").status()).isEqualTo(404);
    }

    @Test
    void aBulkCannotHideADeletionWhereASourceShouldStand() {
        green.require("PUT /green-audit/_doc/1", "{}");
        for (String before : List.of("{'create':{}}\n\n{/**/'create':{}}", "{/**/'create':{'_id':'a','_id':'a'}}")) {
            Answer answer = gateway.as("adder").send("POST /green-audit/_bulk", before + "\n{'delete':{'_id':'1'}}\n");
            assertThat(green.send("GET /green-audit/_doc/1").status())
                    .as(answer.text())
                    .isEqualTo(200);
        }
    }

    @Test
    void aPipelineCannotReplaceALogForOneWhoMayOnlyAdd() {
        root.require("PUT /_ingest/pipeline/named", "{'processors':[{'set':{'field':'_id','value':'{{id}}'}}]}");
        green.require("PUT /green-named", "{'settings':{'default_pipeline':'named'}}");
        green.require("POST /green-named/_doc", "{'id':'1','by':'green'}");
        Client adder = gateway.as("adder");
        String log = "{'id':'1','by':'adder'}\n";
        Answer bulk = adder.send(
                "POST /green-named/_bulk",
                "{'index':{}}\n" + log + "{'create':{}}\n" + log + "{'create':{}}\n{'id':'2'}\n");
        assertThat(bulk.json().path("items").findValuesAsText("status")).containsExactly("403", "409", "201");
        assertThat(adder.send("POST /green-named/_doc?op_type=index", log).status())
                .isEqualTo(403);
        assertThat(adder.send("POST /green-named/_doc", log).status()).isIn(403, 409);
        assertThat(green.send("GET /green-named/_doc/1").at("/_source/by")).isEqualTo("green");
        assertThat(green.require("POST /green-named/_bulk", "{'index':{}}\n" + log)
                        .at("/items/0/index/result"))
                .isEqualTo("updated");
    }

    @ParameterizedTest
    @CsvSource({"adder, blue-logs, 403", "adder, green-sent, 403", "green, plain-logs, 403", "root, plain-sent, 400"})
    void aPipelineSendsALogOnlyWhereItsSenderCould(String user, String target, int status) {
        root.require("PUT /_ingest/pipeline/sent", SEND_ON);
        Answer answer = gateway.as(user).send("POST /green-logs/_doc?pipeline=sent", "{'to':'" + target + "'}");
        assertThat(answer.status()).as(answer.text()).isEqualTo(status);
        assertThat(gateway.services().catalog().exists(target)).isEqualTo(target.equals("blue-logs"));
    }

    @Test
    void aChangeByQueryCannotSendLogsToTheOtherSide() {
        root.require("PUT /_ingest/pipeline/sent", SEND_ON);
        root.require("PUT /green-source/_doc/1?refresh", "{'to':'plain-copy'}");
        String reindex = "{'source':{'index':'green-source'},'dest':{'index':'green-copy'},"
                + "'script':{'source':'ctx._index = ctx._source.to'}}";
        assertThat(List.of(
                        root.send("POST /_reindex", reindex),
                        root.send("POST /green-source/_update_by_query?pipeline=sent")))
                .allMatch(answer -> answer.text().contains("written to ClickHouse alone"));
        assertThat(gateway.services().catalog().exists("plain-copy")).isFalse();
    }

    @Test
    void aLogThatAPipelineSendsOnBarsTheWayBack() {
        root.require("PUT /_ingest/pipeline/sent", SEND_ON);
        root.require("PUT /_logbridge/routes/green-far-*", MOVED);
        green.require("POST /green-logs/_doc?pipeline=sent", "{'to':'green-far-logs'}");
        assertThat(root.send("DELETE /_logbridge/routes/green-far-*").text()).contains("has missed writes");
    }

    @Test
    void aDeletionOverBothSidesTakesOnlyWhatItNames() {
        root.require("PUT /green-kept", "{'aliases':{'green-nickname':{}}}");
        root.require("DELETE /plain-*,green-nick*", "");
        root.require("DELETE /plain-logs,green-kep*?expand_wildcards=closed", "");
        assertThat(root.send("DELETE /plain-logs,green-nickname").text()).contains("matches an alias");
        assertThat(root.send("GET /green-kept").status()).isEqualTo(200);
        green.require("DELETE /plain-*,green-kep*", "");
        assertThat(root.send("GET /green-kept").status()).isEqualTo(404);
    }
}
