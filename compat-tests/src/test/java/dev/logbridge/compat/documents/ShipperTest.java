package dev.logbridge.compat.documents;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Launch;
import dev.logbridge.compat.support.Server;
import dev.logbridge.gateway.compare.Answer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Imitates Filebeat 7 against a gateway whose write queue holds one request, and which is killed on the way. */
class ShipperTest {
    private static final String CONFIG = "store:\n  queue_bytes: 1\n";
    private static final int LOGS_PER_BULK = 50;
    private static final String BULK =
            "{\"create\":{\"_index\":\"beat\"}}\n{\"message\":\"level=warn\"}\n".repeat(LOGS_PER_BULK);

    @Test
    void whatAShipperSetsUpAndSendsSurvivesACrash(@TempDir Path folder) throws Exception {
        long acknowledged;
        JsonNode described;
        try (Server server = Launch.logbridge(folder, Launch.LIGHT_JVM, CONFIG)) {
            setUp(server.backend());
            acknowledged = overload(server.backend());
            described = server.backend().require("GET", "/beat", "").body();
            server.kill();
        }
        try (Server server = Launch.logbridge(folder, Launch.LIGHT_JVM, CONFIG)) {
            Backend gateway = server.backend();
            assertThat(gateway.require("GET", "/beat", "").body()).isEqualTo(described);
            assertThat(gateway.require("POST", "/beat/_rollover", "")
                            .body()
                            .path("new_index")
                            .asText())
                    .matches("beat-\\d{4}\\.\\d\\d\\.\\d\\d-000002");
            gateway.require("POST", "/_bulk?refresh", BULK);
            assertThat(gateway.require("GET", "/beat/_count?q=level:warn", "")
                            .body()
                            .path("count")
                            .asLong())
                    .isEqualTo(acknowledged + LOGS_PER_BULK);
            assertThat(gateway.send("DELETE", "/_ilm/policy/beat").status()).isEqualTo(400);
        }
    }

    private static void setUp(Backend gateway) {
        assertThat(gateway.send("GET", "/_ilm/policy/beat").status()).isEqualTo(404);
        gateway.require("PUT", "/_ilm/policy/beat", """
                {"policy": {"phases": {"hot": {"actions": {"rollover": {"max_size": "50gb", "max_age": "30d"}}},
                                       "delete": {"min_age": "90d", "actions": {"delete": {}}}}}}""");
        gateway.require("PUT", "/_ingest/pipeline/beat", """
                {"processors": [{"kv": {"field": "message", "field_split": " ", "value_split": "="}}]}""");
        gateway.require("PUT", "/_template/beat", """
                {"index_patterns": ["beat-*"], "order": 1,
                 "settings": {"index": {"lifecycle": {"name": "beat", "rollover_alias": "beat"}, "default_pipeline": "beat",
                                        "refresh_interval": "5s", "query": {"default_field": ["message"]}}},
                 "mappings": {"date_detection": false, "properties": {"level": {"type": "keyword"}}}}""");
        assertThat(gateway.require("GET", "/_cat/templates/beat", "").body().asText())
                .contains("beat");
        assertThat(gateway.send("GET", "/_alias/beat").status()).isEqualTo(404);
        assertThat(gateway.send("HEAD", "/beat").status()).isEqualTo(404);
        gateway.require(
                "PUT", "/%3Cbeat-%7Bnow%2Fd%7D-000001%3E", "{\"aliases\": {\"beat\": {\"is_write_index\": true}}}");
    }

    /** A request is stored whole or refused whole. Returns how many logs were acknowledged. */
    private static long overload(Backend gateway) {
        List<Answer> answers = Race.of(_ -> gateway.send("POST", "/_bulk", BULK));
        assertThat(answers.stream().map(Answer::status)).containsOnly(200, 429);
        List<Answer> stored = answers.stream().filter(Answer::succeeded).toList();
        assertThat(stored)
                .allSatisfy(answer -> assertThat(answer.body().toString()).contains("\"errors\":false,\"items\":["));
        return (long) stored.size() * LOGS_PER_BULK;
    }
}
