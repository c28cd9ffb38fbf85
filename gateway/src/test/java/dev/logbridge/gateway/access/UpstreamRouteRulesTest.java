package dev.logbridge.gateway.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logbridge.gateway.FakeUpstream;
import dev.logbridge.gateway.FakeUpstream.Grant;
import dev.logbridge.gateway.TestGateway;
import dev.logbridge.gateway.TestGateway.Answer;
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
