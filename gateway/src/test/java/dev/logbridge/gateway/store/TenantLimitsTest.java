package dev.logbridge.gateway.store;

import static dev.logbridge.gateway.TestGateway.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.logbridge.gateway.TestGateway;
import dev.logbridge.gateway.TestGateway.Answer;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.PlatformSettings;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.tenant.Errand;
import dev.logbridge.platform.tenant.Tenants;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TenantLimitsTest {
    private static final String ENDLESS = "SELECT sum(sleepEachRow(0.01)) FROM numbers(1e9) SETTINGS max_block_size=1";

    private static TestGateway gateway;
    private static TestGateway.Client client;
    private static Tenants tenants;
    private static ClickHouse engine;

    @BeforeAll
    static void start(@TempDir Path data) throws IOException {
        gateway = new TestGateway(data, """
                slow_query_time: 100ms
                tenants.groups:
                  - {name: drip, indices: "drip-*", ingest_bytes_per_second: 1}
                  - {name: narrow, indices: "narrow-*", queries_in_flight: 1, query_queue: 1, query_threads: 1}
                  - {name: small, indices: "small-*", query_memory_bytes: 10000000}
                  - {name: hasty, indices: "hasty-*", query_time: 200ms}
                """);
        client = gateway.sending("");
        tenants = gateway.services().tenants();
        String[] login = Files.readString(data.resolve("engine/curlrc")).split("\\s+");
        engine = new ClickHouse(PlatformSettings.defaults(
                URI.create(login[2]), login[5].split(":")[0], login[5].split(":")[1], "logbridge"));
        for (String index : List.of("narrow-a", "narrow-b", "free")) {
            client.require("POST /" + index + "/_doc?refresh", "{'n':1}");
        }
    }

    @AfterAll
    static void stop() {
        engine.close();
        gateway.close();
    }

    @Test
    void aTenantOverItsRateIsToldWhenToComeBackAndOthersWrite() {
        String log = "{'text':'" + "x".repeat(3589) + "'}";
        client.require("POST /drip-a/_doc", log);

        Answer whole = client.send("POST /drip-b/_bulk", "{'index':{}}\n{}\n");
        assertThat(whole.status()).isEqualTo(429);
        assertThat(whole.headers().firstValueAsLong("Retry-After").orElseThrow())
                .isBetween(3000L, 3600L);

        Answer mixed = client.send(
                "POST /_bulk?refresh", "{'index':{'_index':'drip-a'}}\n{}\n{'index':{'_index':'other'}}\n{}\n");
        assertThat(mixed.json().findValuesAsText("status")).containsExactly("429", "201");
        client.require("POST /drip-*/_refresh", "");
        assertThat(client.send("GET /drip-*/_count").at("/count")).isEqualTo("1");
        assertThat(client.send("GET /_logbridge/metrics").text())
                .contains("logbridge_ingest_bytes_total{tenant=\"drip\"} 3600.0")
                .containsPattern("logbridge_http_requests_seconds_count\\{.*_bulk\",status=\"429\"} 1");
    }

    @Test
    void pastTheQueueIsA429AndOtherTenantsGoOn() throws InterruptedException {
        CompletableFuture<Answer> queued;
        try (var _ = new Occupant("narrow-a")) {
            queued = aside(() -> client.send("GET /narrow-b/_search?q=n:1"));
            await("the search is queued", () -> tenants.queriesWaiting() == 1);
            for (String indices : List.of("narrow-a", "free,narrow-a")) {
                Answer refused = client.send("GET /" + indices + "/_search?q=n:(1+OR+2)");
                assertThat(refused.status()).isEqualTo(429);
                assertThat(refused.headers().firstValue("Retry-After")).hasValue("1");
            }
            assertThat(client.send("GET /free/_search?q=n:1").at("/hits/total/value"))
                    .isEqualTo("1");
        }
        assertThat(queued.join().at("/hits/total/value")).isEqualTo("1");
    }

    @Test
    void aClientThatLeavesGivesUpItsPlace() throws Exception {
        try (var _ = new Occupant("narrow-a")) {
            try (var socket = new Socket(gateway.url().getHost(), gateway.url().getPort())) {
                socket.getOutputStream()
                        .write("GET /narrow-a/_count?q=n:(1+OR+7) HTTP/1.1\r\n\r\n".getBytes(StandardCharsets.UTF_8));
                await("the search is queued", () -> tenants.queriesWaiting() == 1);
            }
            await("the search is cancelled", () -> tenants.queriesWaiting() == 0);
        }
    }

    @Test
    void anAsynchronousSearchOutlivesItsConnection() throws Exception {
        String id;
        try (var _ = new Occupant("narrow-a");
                var socket = new Socket(gateway.url().getHost(), gateway.url().getPort())) {
            socket.getOutputStream()
                    .write(
                            ("POST /narrow-a/_async_search?size=0&q=n:(1+OR+8)&wait_for_completion_timeout=0 HTTP/1.1\r\n"
                                            + "Connection: close\r\n\r\n")
                                    .getBytes(StandardCharsets.UTF_8));
            id = new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
                    .replaceFirst("(?s).*\"id\":\"([^\"]+).*", "$1");
            await("the search is queued", () -> tenants.queriesWaiting() == 1);
        }
        assertThat(client.send("GET /_async_search/" + id + "?wait_for_completion_timeout=1m")
                        .at("/response/hits/total/value"))
                .isEqualTo("1");
    }

    @Test
    void aRequestsOwnTimeoutCountsItsWait() throws InterruptedException {
        try (var _ = new Occupant("narrow-a")) {
            assertThat(client.send("GET /narrow-a/_search?q=n:(1+OR+9)&timeout=50ms")
                            .at("/timed_out"))
                    .isEqualTo("true");
        }
    }

    @Test
    void threadsMemoryAndTimeAreLimitedInClickHouse() {
        assertThat(query(tenants.newErrand(), "narrow-a", "SELECT toInt64(getSetting('max_threads'))"))
                .containsExactly(List.of(new Value.Whole(1)));
        String hungry = "SELECT uniqExact(number) FROM numbers(3e6)";
        assertThat(query(tenants.newErrand(), "free", hungry)).hasSize(1);
        assertThatThrownBy(() -> query(tenants.newErrand(), "small-a", hungry))
                .isInstanceOfSatisfying(
                        PlatformException.class, e -> assertThat(e.kind()).isEqualTo(PlatformException.Kind.TOO_LARGE));

        PrintStream standard = System.err;
        var log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log, true, StandardCharsets.UTF_8));
        try {
            assertThatThrownBy(() -> query(tenants.newErrand(), "hasty-a", ENDLESS + "\n-- more"))
                    .hasMessage("the query needs more than the 200 ms that the tenant [hasty] is allowed");
        } finally {
            System.setErr(standard);
        }
        assertThat(log.toString(StandardCharsets.UTF_8).lines())
                .anyMatch(line -> line.contains("\"tenant\":\"hasty\"") && line.contains(ENDLESS + "\\n-- more"));
    }

    private static List<List<Value>> query(Errand errand, String namespace, String statement) {
        return errand.query(
                List.of(new Namespace(0, namespace)), statement, null, settings -> engine.rows(statement, settings));
    }

    private static <T> CompletableFuture<T> aside(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, Thread::startVirtualThread);
    }

    /** Holds a tenant's turn with a statement that never ends. Closing it shows that cancelling stops ClickHouse. */
    private static final class Occupant implements AutoCloseable {
        private final Errand errand = tenants.newErrand();
        private final CompletableFuture<?> running;

        Occupant(String namespace) throws InterruptedException {
            running = aside(() -> query(errand, namespace, ENDLESS));
            await("ClickHouse runs the statement", Occupant::isRunning);
        }

        private static boolean isRunning() {
            return !engine.rows("SELECT 1 FROM system.processes WHERE query LIKE 'SELECT sum(sleepEach%'", Map.of())
                    .isEmpty();
        }

        @Override
        public void close() {
            errand.cancel();
            assertThatThrownBy(running::join).hasRootCauseMessage("the query was cancelled");
            try {
                await("ClickHouse ends the statement", () -> !isRunning());
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
