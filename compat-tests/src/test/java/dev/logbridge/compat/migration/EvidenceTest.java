package dev.logbridge.compat.migration;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.compat.replay.KibanaReplayTest;
import dev.logbridge.compat.support.Browser;
import dev.logbridge.compat.support.Fixtures;
import dev.logbridge.compat.support.Project;
import dev.logbridge.gateway.compare.Answer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.support.ui.Select;

/** Shadow reads, replays and the page show what differs, and nothing else. */
class EvidenceTest {
    private static final String MARKUP = "<img src=x onerror=document.title=1>";
    private static final String BY_LEVEL =
            "{'size':0,'query':{'range':{'@timestamp':{'lte':'now-1d/d'}}},'aggs':{'levels':{'terms':{'field':'level'}}}}";

    private final Stand stand = Stand.shared();

    private String withPlantedDifference() {
        String index = stand.index(9);
        stand.move(index, "both", "shadow");
        Stand.succeeded(stand.inClickHouse(
                "PUT",
                "/" + index + "/_doc/4?refresh",
                "{'@timestamp':'2024-01-01T00:04:00Z','level':'" + MARKUP + "','n':4}"));
        return index;
    }

    private Stand.Reply fromDashboard(String dashboard, String target, String body) {
        return Stand.succeeded(Stand.send(
                stand.gateway(),
                "POST",
                target,
                body,
                Map.of("X-Opaque-Id", "3f1c;kibana:application:dashboards:" + dashboard + ";lens:lnsXY:9d2e")));
    }

    @Test
    void aPlantedDifferenceShowsByShapeAndDashboardWhileLogsArrive() {
        String index = withPlantedDifference();
        var arriving = new AtomicBoolean(true);
        CompletableFuture<Void> shipper = CompletableFuture.runAsync(
                () -> {
                    while (arriving.get()) {
                        stand.ok("POST", "/" + index + "/_doc", "{'@timestamp':'" + Instant.now() + "','level':'new'}");
                    }
                },
                Thread::startVirtualThread);
        try {
            Stand.Reply answer = fromDashboard(index, "/" + index + "/_search", BY_LEVEL);
            assertThat(answer.backend()).isEqualTo("elasticsearch");
            assertThat(answer.text()).doesNotContain("img");
            fromDashboard(index, "/" + index + "/_search", "{'size':0,'aggs':{'levels':{'terms':{'field':'level'}}}}");
            fromDashboard(
                    index,
                    "/_msearch",
                    "{'index':'%s'}\n{'size':0,'aggs':{'n':{'sum':{'field':'n'}}}}\n{'index':'%1$s'}\n{'query':{'more_like_this':{'fields':['level'],'like':'a'}}}\n"
                            .formatted(index));
            JsonNode tally = stand.awaitShadow(index, 4);
            assertThat(Stream.of("matched", "different", "refused")
                            .map(what -> tally.path(what).asInt()))
                    .as(tally::toString)
                    .containsExactly(1, 2, 1);
        } finally {
            arriving.set(false);
            shipper.join();
        }
        JsonNode dashboard = stand.tally("dashboards", index);
        assertThat(dashboard.path("match_rate").asDouble()).isEqualTo(0.25);
        assertThat(dashboard.path("latency_ms").findValues("median"))
                .hasSize(2)
                .allMatch(median -> median.asDouble() > 0);
        assertThat(stand.tally("shapes", "_search " + index + ": terms(level)")
                        .at("/examples/0/clickhouse")
                        .asText())
                .contains(MARKUP);
    }

    @Test
    @EnabledIfSystemProperty(named = "migration.long", matches = "true")
    void recordedKibanaRequestsShowNoDifference() throws IOException {
        List<JsonNode> recordings = Fixtures.sharedLines("kibana/search-requests.ndjson");
        KibanaReplayTest.loadSamples(stand.elasticsearch(), Fixtures.shared("kibana/data"));
        String pattern = "*_sample_data_*";
        stand.move(pattern, "both", "shadow");
        int expected = 0;
        for (JsonNode recording : recordings) {
            String path = recording.path("path").asText();
            // Elasticsearch 7.10.2 has no asynchronous search, and cannot read the media types of Kibana 8.
            Answer answer = stand.gateway()
                    .send(
                            recording.path("method").asText(),
                            path.replaceFirst("/_async_search.*", "/_search"),
                            recording.path("body").asText(""));
            if (answer.succeeded() && !path.startsWith("/*") && !path.startsWith("/_resolve")) {
                expected += path.startsWith("/_msearch")
                        ? (int) answer.body()
                                .path("responses")
                                .valueStream()
                                .filter(each -> each.has("hits"))
                                .count()
                        : 1;
                if (expected % 25 == 0) {
                    stand.awaitShadow(pattern, expected);
                }
            }
        }
        JsonNode tally = stand.awaitShadow(pattern, expected);
        System.out.println("Shadowed " + expected + " recorded reads");
        assertThat(tally.path("matched").asInt())
                .as(() -> stand.get("/_logbridge/report?format=text").text())
                .isEqualTo(expected)
                .isGreaterThan(200);
        stand.ok("DELETE", "/_logbridge/routes/" + pattern, "");
    }

    @Test
    void aReplayPrintsTheSameReportAndWritesNothing() throws IOException {
        String index = withPlantedDifference();
        String lines = """
                \uFEFF{'method':'POST','path':'/%1$s/_search','body':%2$s}

                {'path':'/%1$s/_count?q=n:[1 TO 5]'}
                {'path':'/_msearch','body':[{'index':'%1$s'},{'size':0}]}
                {'method':'DELETE','path':'/%1$s'}
                {'method':'POST','path':'/%1$s/_doc/_search?scroll=1m'}
                not JSON
                """.formatted(index, BY_LEVEL).replace('\'', '"').replace("\n", "\r\n");
        Path file = Files.writeString(Stand.folder().resolve("requests.ndjson"), lines);
        Stand.Run run = stand.command("replay", file.toString());
        assertThat(run.exit()).isEqualTo(1);
        assertThat(run.output())
                .contains(
                        "requests.ndjson:7:", "66.6%", "at /aggregations/levels/buckets", "Sent 3 reads", "Left out 2");
        assertThat(stand.get("/" + index + "/_count").body().path("count").asInt())
                .isEqualTo(9);
    }

    @Test
    void thePageShowsTheMigrationAndChangesFlags() throws IOException {
        stand.ok("DELETE", "/_logbridge/report", "");
        String index = withPlantedDifference();
        String waiting = stand.index(1);
        fromDashboard(MARKUP, "/" + index + "/_search", BY_LEVEL);
        for (int n = 0; n < 19; n++) {
            stand.ok("GET", "/" + index + "/_count?q=n:" + n, "");
        }
        stand.awaitShadow(index, 20);
        try (var browser = new Browser(Stand.folder())) {
            browser.open(stand.gateway().url() + "/_logbridge/");
            String card = "[data-pattern='" + index + "'] ";
            assertThat(browser.find(card + "[aria-current]").getText()).isEqualTo("shadow");
            assertThat(browser.find(card + ".rate").getText()).isEqualTo("95%");
            assertThat(browser.find(card + "progress").getDomAttribute("value")).isEqualTo("1");
            assertThat(browser.all(card + "svg path")).hasSize(2);
            assertThat(browser.texts("#differences .sides pre")).anyMatch(text -> text.contains(MARKUP));
            assertThat(browser.texts("#dashboards td")).contains(MARKUP);
            assertThat(browser.all("img")).isEmpty();

            browser.find("#new [name=pattern]").sendKeys(waiting);
            new Select(browser.find("#new [name=write]")).selectByVisibleText("both");
            new Select(browser.find("#new [name=read]")).selectByVisibleText("clickhouse");
            browser.click("#new [name=apply]");
            browser.await(
                    "the guard's reason",
                    () -> browser.find("#new output").getText().contains("has not been copied"));

            new Select(browser.find(card + "[name=read]")).selectByVisibleText("clickhouse");
            browser.find(card + "[name=percent]").sendKeys("10");
            browser.click(card + "[name=apply]");
            browser.await(
                    "the new stage",
                    () -> browser.texts(card + "[aria-current]").equals(List.of("rollout")));
            assertThat(stand.route(index).at("/rollout/percent").asInt()).isEqualTo(10);
            browser.driver().manage().window().setSize(new Dimension(1200, 1700));
            browser.screenshot(Project.root().resolve("compat-tests/target/migration.png"));
            Object loaded = browser.driver()
                    .executeScript("return performance.getEntriesByType('resource').map(entry => entry.name)");
            assertThat((List<?>) loaded)
                    .isNotEmpty()
                    .allMatch(url -> url.toString().startsWith(stand.gateway().url() + "/_logbridge/"));

            browser.open(stand.elasticsearch().url() + "/");
            browser.driver().executeAsyncScript("""
                    const [url, done] = arguments;
                    const body = '{"write": "elasticsearch", "read": "elasticsearch"}';
                    Promise.allSettled([
                      fetch(url, {method: 'PUT', body, headers: {'Content-Type': 'application/json'}}),
                      fetch(url, {method: 'POST', body, mode: 'no-cors'}),
                      fetch(url, {method: 'DELETE'})]).then(() => done());
                    """, stand.gateway().url() + "/_logbridge/routes/" + index);
            assertThat(stand.route(index).path("read").asText())
                    .as("after another site's page has tried")
                    .isEqualTo("clickhouse");
        }
    }
}
