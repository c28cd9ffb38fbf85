package dev.logbridge.compat.mappings;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Launch;
import dev.logbridge.compat.support.Server;
import dev.logbridge.compat.support.Servers;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class GrowingMappingsTest {
    private static final int FIELDS = 50_000;
    private static final int FIELDS_PER_LOG = 10;
    private static final int LOGS_PER_BULK = 1_000;

    @Test
    void fiftyThousandFieldsTakeWritesAndAnswerSearches() {
        Backend gateway = Servers.logbridge();
        String index = "/" + Servers.uniqueName();
        for (int first = 0; first < FIELDS / FIELDS_PER_LOG; first += LOGS_PER_BULK) {
            bulk(gateway, index, IntStream.range(first, first + LOGS_PER_BULK).mapToObj(GrowingMappingsTest::wideLog));
        }

        assertThat(fields(gateway, index).size()).isEqualTo(FIELDS);
        assertThat(count(gateway, index, "*")).isEqualTo(FIELDS / FIELDS_PER_LOG);
        assertThat(count(gateway, index, "f1:1")).isEqualTo(1);
        assertThat(count(gateway, index, "f49999:49999")).isEqualTo(1);
        assertThat(count(gateway, index, "f49999:1")).isZero();
        assertThat(count(gateway, index, "f49990:word49990")).isEqualTo(1);
        assertThat(count(gateway, index, "word31230")).as("a word in any field").isEqualTo(1);
        assertThat(count(gateway, index, "31231")).as("a number in any field").isEqualTo(1);
        JsonNode aggregations =
                gateway.require("POST", index + "/_search", """
                {"size": 0, "aggs": {"sum": {"sum": {"field": "f40001"}}, "top": {"terms": {"field": "f40000.keyword"}}}}
                """).body().path("aggregations");
        assertThat(aggregations.at("/sum/value").asInt()).isEqualTo(40_001);
        assertThat(aggregations.at("/top/buckets/0/key").asText()).isEqualTo("word40000");
        gateway.require("DELETE", index, "");
    }

    @Test
    void writersThatRaceToTypeTheSameFieldsLoseNothing() {
        Backend gateway = Servers.logbridge();
        String index = "/" + Servers.uniqueName();
        int writers = 6;
        int shared = 40;
        IntStream.range(0, writers)
                .mapToObj(writer -> CompletableFuture.runAsync(
                        () -> bulk(
                                gateway,
                                index,
                                IntStream.range(0, shared)
                                        .mapToObj(field -> "{\"shared%d\": %s, \"own%d\": 1}"
                                                .formatted(field, writer % 2 == 0 ? "7" : "\"seven\"", writer))),
                        Thread::startVirtualThread))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(fields(gateway, index).size()).isEqualTo(shared + writers);
        assertThat(count(gateway, index, "shared\\\\*:7")).isEqualTo(shared * writers / 2);
        assertThat(count(gateway, index, "shared\\\\*:seven")).isEqualTo(shared * writers / 2);
        gateway.require("DELETE", index, "");
    }

    @Test
    void declaredAndDetectedFieldsSurviveACrash(@TempDir Path folder) throws Exception {
        JsonNode before;
        try (Server server = Launch.logbridge(folder, Launch.LIGHT_JVM, "")) {
            Backend gateway = server.backend();
            gateway.require("PUT", "/logs", """
                    {"aliases": {"recent": {"filter": {"range": {"n": {"gte": 2}}}}}, "mappings": {"_meta": {"v": 1}}}
                    """);
            bulk(gateway, "/logs", Stream.of("{\"n\": 1}"));
            gateway.require("PUT", "/logs/_mapping", "{\"properties\": {\"ip\": {\"type\": \"ip\"}}}");
            bulk(gateway, "/logs", Stream.of("{\"n\": {\"code\": 3}, \"late\": \"2024/03/10\"}"));
            before = gateway.require("GET", "/logs", "").body();
            server.kill();
        }
        try (Server server = Launch.logbridge(folder, Launch.LIGHT_JVM, "")) {
            Backend gateway = server.backend();
            assertThat(gateway.require("GET", "/logs", "").body().toString()).isEqualTo(before.toString());
            bulk(gateway, "/logs", Stream.of("{\"n\": 2.5}"));
            assertThat(count(gateway, "/logs", "n.code:3")).isEqualTo(1);
            assertThat(count(gateway, "/recent", "n:2.5"))
                    .as("an undeclared long keeps fractions")
                    .isEqualTo(1);
        }
    }

    @Test
    void aPathPastTheLimitIsRefusedAndAddsNoField() {
        Backend gateway = Servers.logbridge();
        String index = "/" + Servers.uniqueName();
        String log = "{\"first\": 1, \"%s\": {\"%<s\": 1}}";

        assertThat(gateway.send("PUT", index + "/_doc/1", log.formatted("k".repeat(2_048)))
                        .status())
                .isEqualTo(400);
        assertThat(fields(gateway, index).size()).isZero();
        assertThat(gateway.send("PUT", index + "/_doc/1", log.formatted("k".repeat(2_047)))
                        .status())
                .isEqualTo(201);
        gateway.require("DELETE", index, "");
    }

    /** One word, then numbers, each in a field that no other log has. */
    private static String wideLog(int log) {
        int first = log * FIELDS_PER_LOG;
        return IntStream.range(first, first + FIELDS_PER_LOG)
                .mapToObj(field -> "\"f" + field + "\":" + (field == first ? "\"word" + field + "\"" : field))
                .collect(Collectors.joining(",", "{", "}"));
    }

    private static void bulk(Backend gateway, String index, Stream<String> logs) {
        String body = logs.map(log -> "{\"index\":{}}\n" + log + "\n").collect(Collectors.joining());
        assertThat(gateway.require("POST", index + "/_bulk?refresh", body)
                        .body()
                        .path("errors")
                        .asBoolean(true))
                .isFalse();
    }

    private static JsonNode fields(Backend gateway, String index) {
        return gateway.require("GET", index + "/_mapping", "").body().at(index + "/mappings/properties");
    }

    private static int count(Backend gateway, String index, String search) {
        String body = "{\"query\": {\"query_string\": {\"lenient\": true, \"query\": \"" + search + "\"}}}";
        return gateway.require("POST", index + "/_count", body)
                .body()
                .path("count")
                .asInt(-1);
    }
}
