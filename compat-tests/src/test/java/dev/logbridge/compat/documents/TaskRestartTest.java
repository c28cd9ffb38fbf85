package dev.logbridge.compat.documents;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Launch;
import dev.logbridge.compat.support.Server;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A UI that migrates its saved objects polls a task, also while the gateway restarts. */
class TaskRestartTest {
    @Test
    void aFinishedTaskKeepsItsResultAndAStoppedOneReportsAnError(@TempDir Path folder) throws Exception {
        String finished;
        String stopped;
        JsonNode result;
        try (Server server = Launch.logbridge(folder, Launch.LIGHT_JVM, "")) {
            Backend gateway = server.backend();
            gateway.require("POST", "/old/_bulk?refresh", "{\"index\":{}}\n{}\n".repeat(3));
            finished = reindex(gateway, "-1");
            result = gateway.require("GET", finished + "?wait_for_completion", "")
                    .body();
            stopped = reindex(gateway, "0.001");
        }
        try (Server server = Launch.logbridge(folder, Launch.LIGHT_JVM, "")) {
            JsonNode kept = server.backend().require("GET", finished, "").body();
            assertThat(kept.path("completed").asBoolean()).isTrue();
            assertThat(kept.at("/response/created").asInt()).isEqualTo(3);
            assertThat(kept.path("response")).isEqualTo(result.path("response"));

            JsonNode interrupted = server.backend().require("GET", stopped, "").body();
            assertThat(interrupted.path("completed").asBoolean()).isTrue();
            assertThat(interrupted.has("response")).isFalse();
            assertThat(interrupted.at("/error/type").asText()).isEqualTo("node_closed_exception");
        }
    }

    private static String reindex(Backend gateway, String rate) {
        String target = "/_reindex?wait_for_completion=false&requests_per_second=" + rate;
        String body = """
                {"source": {"index": "old", "size": 1}, "dest": {"index": "new"}}""";
        return "/_tasks/"
                + gateway.require("POST", target, body).body().path("task").asText();
    }
}
