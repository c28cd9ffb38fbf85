package dev.logbridge.compat.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logbridge.compat.support.Launch;
import dev.logbridge.compat.support.Project;
import dev.logbridge.compat.support.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Neither build of Elasticsearch that Maven serves has data streams, so the property names an OpenSearch. */
@EnabledIfSystemProperty(named = "opensearch", matches = ".+")
class DataStreamTest {
    private static final String LOG = "{'create':{}}\n{'@timestamp':'2024-01-01T00:00:00Z','level':'info'}\n";

    @Test
    void aStreamIsRoutedByItsNameThroughRollovers() throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("logbridge-stream");
        try (Server upstream = Launch.openSearch(
                        Path.of(System.getProperty("opensearch")),
                        folder,
                        List.of("-Xmx512m", "-XX:TieredStopAtLevel=1"));
                Server gateway = Stand.launch(
                        Stand.folder(), "upstream.url: " + upstream.backend().url())) {
            var stand = new Stand(upstream.backend(), gateway.backend());
            stand.ok("PUT", "/_index_template/logs", "{'index_patterns':['logs-*'],'data_stream':{}}");
            stand.ok("POST", "/logs-app/_bulk", LOG);
            stand.ok("POST", "/logs-app/_rollover", "");
            stand.ok("POST", "/logs-app/_bulk", LOG);
            stand.move("logs-*", "both", "clickhouse");
            stand.direct("POST", "/logs-app/_rollover", "");
            stand.ok(
                    "POST",
                    "/_bulk?refresh",
                    LOG.replace("{}", "{'_index':'logs-app'}") + LOG.replace("{}", "{'_index':'logs-new'}"));
            stand.ok("DELETE", "/.ds-logs-app-000001", "");
            stand.awaitReady("logs-*");
            assertCount(stand, "logs-*", 3);

            stand.flags("logs-*", "clickhouse", "clickhouse");
            stand.ok("POST", "/logs-app/_rollover", "");
            assertThat(stand.ok("POST", "/logs-app/_bulk?refresh", LOG).backend())
                    .isEqualTo("clickhouse");
            assertCount(stand, "logs-app", 3);
            assertThat(stand.get("/_data_stream/logs-app").body().findValues("index_name"))
                    .hasSize(3);
        } finally {
            Project.deleteTree(folder);
        }
    }

    private static void assertCount(Stand stand, String expression, int count) {
        Stand.Reply reply = stand.ok("GET", "/" + expression + "/_count", "");
        assertThat(List.of(reply.backend(), reply.body().path("count").asInt()))
                .isEqualTo(List.of("clickhouse", count));
    }
}
