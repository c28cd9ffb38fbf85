package dev.logbridge.gateway.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.logbridge.gateway.config.Config;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class EmbeddedEngineTest {
    @Test
    void isPrivateHoldsItsFolderAndComesBackAfterAKill(@TempDir Path data) throws Exception {
        ProcessHandle last;
        try (var engine = EmbeddedEngine.start(data)) {
            sql(engine, engine.user(), engine.password(), "CREATE DATABASE d");
            sql(
                    engine,
                    engine.user(),
                    engine.password(),
                    "CREATE TABLE d.t ENGINE MergeTree ORDER BY a AS SELECT 42 a");
            assertThat(sql(engine, "default", "", "SELECT a FROM d.t")).contains("ACCESS_DENIED");
            assertThat(sql(engine, engine.user(), "", "SELECT a FROM d.t")).contains("Authentication failed");
            assertThatThrownBy(() -> EmbeddedEngine.start(data)).hasMessageContaining("in use");

            ProcessHandle first = engine.process();
            first.destroyForcibly();
            first.onExit().join();
            String answer = null;
            while (answer == null) {
                try {
                    answer = sql(engine, engine.user(), engine.password(), "SELECT a FROM d.t");
                } catch (IOException _) {
                    Thread.sleep(100);
                }
            }
            assertThat(answer).isEqualTo("42\n");
            last = engine.process();
        }
        assertThat(last.isAlive()).isFalse();
    }

    @Test
    void aMissingLibrarySaysWhatToDo(@TempDir Path data) {
        assertThatThrownBy(() -> EmbeddedEngine.start(data, new Config.Engine(data.resolve("none.so"), false, null)))
                .hasMessageContaining("--clickhouse");
    }

    private static String sql(EmbeddedEngine engine, String user, String password, String statement) throws Exception {
        try (var http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            HttpRequest request = HttpRequest.newBuilder(engine.url())
                    .header("X-ClickHouse-User", user)
                    .header("X-ClickHouse-Key", password)
                    .POST(HttpRequest.BodyPublishers.ofString(statement))
                    .build();
            return http.send(request, HttpResponse.BodyHandlers.ofString()).body();
        }
    }
}
