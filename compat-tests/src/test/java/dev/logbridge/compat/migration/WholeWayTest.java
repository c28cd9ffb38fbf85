package dev.logbridge.compat.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logbridge.compat.support.Await;
import dev.logbridge.compat.support.Child;
import dev.logbridge.compat.support.Launch;
import dev.logbridge.compat.support.Servers;
import dev.logbridge.dsl.Json;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** One migration from start to end and back, while clients write and read without a pause. */
class WholeWayTest {
    private static final int HISTORY = 3000;

    private final Stand stand = Stand.shared();
    private final String name = Servers.uniqueName();
    private final String pattern = name + "-*";
    private final Set<String> answeredBy = ConcurrentHashMap.newKeySet();
    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    private final AtomicInteger rounds = new AtomicInteger();
    private volatile boolean running = true;

    @Test
    void noRequestFailsAndBothSidesEndTheSame() throws IOException {
        stand.index(name + "-1", HISTORY);
        stand.direct(
                "POST",
                "/_aliases",
                "{'actions':[{'add':{'index':'%s-1','alias':'%1$s','is_write_index':true}}]}".formatted(name));
        List<CompletableFuture<Void>> clients =
                List.of(client(1, this::ship), client(2, this::edit), client(3, this::edit), client(4, this::read));
        try {
            walk();
        } finally {
            running = false;
            clients.forEach(CompletableFuture::join);
        }
        stand.awaitReady(pattern);
        stand.assertSameLogs(pattern);
        String count = "{'query':{'ids':{'values':" + Json.MAPPER.valueToTree(acknowledged) + "}}}";
        assertThat(stand.inClickHouse("POST", "/" + pattern + "/_count", count)
                        .body()
                        .path("count")
                        .asInt())
                .isEqualTo(acknowledged.size());
        assertThat(stand.get("/_logbridge/history").body().path("changes").findValuesAsText("pattern"))
                .filteredOn(pattern::equals)
                .hasSize(5);
    }

    private void walk() throws IOException {
        expectReadsFrom("elasticsearch");
        stand.flags(pattern, "both", "elasticsearch");
        assertThat(stand.tryFlags(pattern, "both", "clickhouse").reason()).contains(name + "-1", "logbridge migrate");

        try (Child first = Launch.command(
                Stand.folder().resolve("migrate.log"),
                stand.arguments("migrate", pattern, "--batch", "20", "--rate", "400"))) {
            Await.until(
                    "a slice is copied",
                    () -> stand.route(pattern).at("/backfill/copied_logs").asInt() > 0);
            first.kill();
        }
        Stand.Reply early = stand.tryFlags(pattern, "both", "clickhouse");
        assertThat(early.status()).isEqualTo(409);
        assertThat(early.reason()).contains("unfinished");
        Stand.Run second = stand.command("migrate", pattern, "--batch", "100");
        assertThat(second.exit()).as(second.output()).isZero();
        assertThat(second.output())
                .as("it goes on where it stopped")
                .doesNotContainPattern("] 0 of .* copying")
                .contains("and corrected 0");

        stand.flags(pattern, "both", "shadow");
        Await.until(
                "reads are compared",
                () -> stand.tally("patterns", pattern).path("matched").asInt() >= 8);
        stand.ok("POST", "/" + name + "/_rollover/" + name + "-2", "");
        cutOver();
        assertThat(stand.tally("patterns", pattern).path("match_rate").asDouble())
                .as(stand.get("/_logbridge/report?format=text")::text)
                .isEqualTo(1);

        stand.flags(pattern, "both", "elasticsearch");
        expectReadsFrom("elasticsearch");
        cutOver();
    }

    /** The guard holds back while a new index is being verified. */
    private void cutOver() {
        Await.until(
                "the guard agrees",
                () -> stand.tryFlags(pattern, "both", "clickhouse").status() == 200);
        answeredBy.clear();
        Await.until("ClickHouse answers", () -> answeredBy.contains("clickhouse"));
    }

    private void expectReadsFrom(String side) {
        int start = rounds.get();
        Await.until("a read has ended", () -> rounds.get() > start + 1);
        answeredBy.clear();
        Await.until("more reads have ended", () -> rounds.get() > start + 6);
        assertThat(answeredBy).containsExactly(side);
    }

    private CompletableFuture<Void> client(int seed, Consumer<Random> step) {
        var random = new Random(seed);
        return CompletableFuture.runAsync(
                () -> {
                    while (running) {
                        step.accept(random);
                        Await.pause(Duration.ofMillis(30));
                    }
                },
                Thread::startVirtualThread);
    }

    private void ship(Random random) {
        String log = "{'index':{}}\n{'@timestamp':'%s','level':'info','field%d':1.5}\n"
                .formatted(Instant.now(), random.nextInt(20));
        acknowledged.addAll(
                stand.ok("POST", "/" + name + "/_bulk", log.repeat(5)).body().findValuesAsText("_id"));
    }

    /** Two of these race each other, and the backfill, over the same ids. */
    private void edit(Random random) {
        var body = new StringBuilder();
        for (int i = 0; i < 6; i++) {
            int id = random.nextBoolean() ? random.nextInt(5) : random.nextInt(HISTORY);
            body.append(
                    switch (random.nextInt(3)) {
                        case 0 -> "{'delete':{'_id':'%d'}}\n".formatted(id);
                        case 1 ->
                            "{'index':{'_id':'%d'}}\n{'@timestamp':'%s','level':'warn'}\n".formatted(id, Instant.now());
                        default ->
                            "{'update':{'_id':'%d','retry_on_conflict':9}}\n{'doc':{'edit':%d},'doc_as_upsert':true}\n"
                                    .formatted(id, random.nextInt(1000));
                    });
        }
        stand.ok("POST", "/" + name + "-1/_bulk", body.toString());
    }

    private void read(Random random) {
        String search = random.nextBoolean()
                ? "{'size':0,'query':{'range':{'@timestamp':{'gte':'now-1h','lte':'now'}}},'aggs':{'l':{'terms':{'field':'level'}}}}"
                : "{'size':3,'sort':[{'@timestamp':'desc'}],'query':{'term':{'level':'info'}}}";
        try {
            answeredBy.add(stand.ok("POST", "/" + name + "/_search", search).backend());
        } finally {
            rounds.incrementAndGet();
        }
        Await.pause(Duration.ofMillis(70));
    }
}
