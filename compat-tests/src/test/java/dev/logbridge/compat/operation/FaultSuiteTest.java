package dev.logbridge.compat.operation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.compat.support.Await;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Broker;
import dev.logbridge.compat.support.Child;
import dev.logbridge.compat.support.Launch;
import dev.logbridge.compat.support.Server;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Does each kind of harm under load, at seeded moments, and then counts. docs/faults.md describes it. */
class FaultSuiteTest {
    private static final int FAULTS = Integer.getInteger("faults", Fault.values().length);
    private static final long SEED = Long.getLong("seed", 1);

    /** With each fault once, as in CI, there is no time for the variants that wait for a timeout. */
    private static final boolean LONG = FAULTS > Fault.values().length;

    private static final String GROUP = "logbridge";

    private enum Fault {
        KILL_GATEWAY,
        KILL_ENGINE,
        KILL_BROKER,
        REBALANCE,
        LOST_REPLY,
        FULL_DISK,
        STALLED_ENGINE
    }

    private final Random random = new Random(SEED);

    @TempDir
    private Path folder;

    private EngineHost host;
    private LossyProxy proxy;
    private Broker broker;
    private Server server;
    private Child loneIngest;
    private Traffic traffic;
    private String config;
    private int port;
    private int starts;

    @Test
    void everyAcknowledgedLogIsThereOnce() throws Exception {
        try (var engineHost = new EngineHost(folder.resolve("engine"));
                var kafka = new Broker(folder.resolve("broker"));
                var lossy = new LossyProxy(engineHost.port())) {
            host = engineHost;
            broker = kafka;
            proxy = lossy;
            start();
            try (var load = new Traffic(gateway(), broker)) {
                traffic = load;
                awaitService(true);
                schedule().forEach(this::endure);
                awaitService(true);
            }
            Await.until("Kafka to be drained", () -> broker.lag(GROUP, Traffic.TOPIC) == 0);
            checkEverything();
        } finally {
            Stream.of(loneIngest).filter(Objects::nonNull).forEach(Child::kill);
            Stream.of(server).filter(Objects::nonNull).forEach(Server::kill);
        }
    }

    private List<Fault> schedule() {
        var faults = new ArrayList<Fault>();
        while (faults.size() < FAULTS) {
            var round = new ArrayList<>(List.of(Fault.values()));
            if (!host.hasOwnDisk()) {
                System.out.println("No full disk: this system does not allow `unshare -rm`");
                round.remove(Fault.FULL_DISK);
            }
            Collections.shuffle(round, random);
            faults.addAll(round);
        }
        return faults.subList(0, FAULTS);
    }

    private void start() throws IOException, InterruptedException {
        broker.createTopic(Traffic.TOPIC, 4);
        port = Server.freePort();
        config = """
                clickhouse: {url: "http://127.0.0.1:%d", user: logbridge, password: "%s"}
                store.eager_tuning: true
                kafka:
                  brokers: %s
                  topics: {name: %s, index: "load-{{tenant}}"}
                  client: {session.timeout.ms: 3000, heartbeat.interval.ms: 300}
                """.formatted(proxy.port(), host.password(), broker.address(), Traffic.TOPIC);
        startGateway();
        gateway().require("PUT", "/_template/load", """
                {"index_patterns": ["load-*"], "mappings": {"properties": {
                  "@timestamp": {"type": "date"}, "level": {"type": "keyword"}, "via": {"type": "keyword"}}}}""");
    }

    private void startGateway() throws IOException, InterruptedException {
        server = Launch.logbridge(folder.resolve("gateway-" + ++starts), Launch.LIGHT_JVM, config, port);
    }

    private Backend gateway() {
        return server.backend();
    }

    private void endure(Fault fault) {
        Await.pause(Duration.ofMillis(random.nextInt(LONG ? 1500 : 200)));
        long before = traffic.now();
        long began = System.nanoTime();
        try {
            inflict(fault);
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException("Could not cause " + fault, e);
        }
        long ended = System.nanoTime();
        // In the short run the next fault may come while Kafka is still catching up.
        awaitService(LONG);
        System.out.printf(
                "%s lasted %d ms, and service was back %d ms later%n",
                fault, (ended - began) / 1_000_000, (System.nanoTime() - ended) / 1_000_000);
        numbersAgreeingWithDashboard(before - Duration.ofHours(1).toMillis());
    }

    private void inflict(Fault fault) throws IOException, InterruptedException {
        switch (fault) {
            case KILL_GATEWAY -> {
                server.kill();
                startGateway();
            }
            case KILL_ENGINE -> host.engine().destroyForcibly();
            case KILL_BROKER -> broker.killAndRestart();
            case REBALANCE -> rebalance();
            case LOST_REPLY -> {
                proxy.loseReplies("_sources", 2 + random.nextInt(5));
                proxy.loseReplies("_rows", 1 + random.nextInt(2));
                if (LONG) {
                    proxy.loseReplies(List.of("ids", "fields", "metadata").get(random.nextInt(3)), 1);
                }
            }
            case FULL_DISK -> {
                if (LONG && random.nextInt(3) == 0) {
                    nearlyFillDisk();
                }
                Path ballast = host.fillDisk(random.nextInt(3) * 100_000L);
                Await.pause(outage());
                Files.delete(ballast);
            }
            case STALLED_ENGINE -> {
                ProcessHandle engine = host.engine();
                signal("STOP", engine);
                if (LONG && random.nextInt(3) == 0) {
                    Await.until("the stalled engine to be ended", () -> !engine.isAlive());
                } else {
                    Await.pause(Duration.ofMillis(LONG ? 1000 + random.nextInt(5000) : 500));
                    signal("CONT", engine);
                }
            }
        }
    }

    /** As when the logs themselves fill it: no more are taken, but room can be made. */
    private void nearlyFillDisk() throws IOException {
        String spare = "/spare" + random.nextInt(1_000_000);
        gateway().require("POST", spare + "/_doc", "{}");
        Path ballast = host.fillDisk(100 << 20);
        assertThat(gateway().send("POST", spare + "/_doc", "{}").body().toString())
                .contains("NOT_ENOUGH_SPACE");
        assertThat(gateway()
                        .require("GET", spare + "/_count", "")
                        .body()
                        .get("count")
                        .asInt())
                .isEqualTo(1);
        gateway().require("DELETE", spare, "");
        Files.delete(ballast);
    }

    /** Sometimes longer than a write waits for the store. */
    private Duration outage() {
        return Duration.ofMillis(LONG ? 1000 + random.nextInt(20_000) : 500);
    }

    /** A second consumer joins. If it is there, it leaves, is killed, or freezes and wakes with partitions it has lost. */
    private void rebalance() throws IOException, InterruptedException {
        if (loneIngest == null) {
            String file = folder.resolve("gateway-1/logbridge.yml").toString();
            loneIngest = Launch.command(
                    folder.resolve("ingest.log"),
                    "ingest",
                    "--config",
                    file,
                    "--url",
                    gateway().url().toString());
            loneIngest.awaitOutput("Reading from Kafka");
            return;
        }
        switch (random.nextInt(3)) {
            case 0 -> loneIngest.close();
            case 1 -> loneIngest.kill();
            default -> {
                signal("STOP", loneIngest.process());
                Await.pause(Duration.ofSeconds(7));
                signal("CONT", loneIngest.process());
                return;
            }
        }
        loneIngest = null;
    }

    private static void signal(String name, ProcessHandle process) throws IOException, InterruptedException {
        new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                .start()
                .waitFor();
    }

    /** Until logs sent from now on are found. */
    private void awaitService(boolean byBothWays) {
        String search = """
                {"size": 0, "query": {"range": {"@timestamp": {"gte": %d}}}, "aggs": {"via": {"terms": {"field": "via"}}}}""".formatted(traffic.now());
        Await.until(
                "service",
                () -> gateway()
                                .send("POST", Traffic.INDICES + "/_search", search)
                                .body()
                                .at("/aggregations/via/buckets")
                                .size()
                        >= (byBothWays ? 2 : 1));
    }

    private void checkEverything() {
        gateway().require("POST", "/_refresh", "");
        List<Integer> found = numbersAgreeingWithDashboard(0);
        var lost = new TreeSet<>(traffic.acknowledged);
        var seen = new HashSet<Integer>();
        assertThat(found.stream().filter(n -> !seen.add(n)))
                .as("logs that are there twice")
                .isEmpty();
        lost.removeAll(seen);
        assertThat(lost).as("acknowledged logs that are gone").isEmpty();
        assertThat(broker.read("logbridge-dead-letters").stream()
                        .map(letter -> new String(letter.value(), StandardCharsets.UTF_8))
                        .collect(Collectors.toSet()))
                .as("dead letters")
                .isEqualTo(traffic.unreadable);
        assertThat(gateway().require("GET", "/_logbridge/tuning", "").body().findParents("kind"))
                .as("the dashboard was answered from a rollup")
                .anyMatch(item -> item.get("kind").asText().equals("rollup")
                        && item.path("uses").asInt() > 0);
        assertThat(traffic.failures.keySet()).as("%s", traffic.failures).isSubsetOf(429, 503);
        System.out.printf(
                "%d faults, %d acknowledged logs, %d found%n", FAULTS, traffic.acknowledged.size(), found.size());
    }

    /** One view gives the dashboard, from rollups, and the logs themselves, from which it is worked out again. */
    private List<Integer> numbersAgreeingWithDashboard(long from) {
        record Cell(long time, String level) {}
        record Totals(long logs, long sum) {}
        var shown = new HashMap<Cell, Totals>();
        var counted = new HashMap<Cell, Totals>();
        var numbers = new ArrayList<Integer>();
        JsonNode first = Scrolls.forEachSource(gateway(), Traffic.INDICES, Traffic.dashboard(from), log -> {
            long time = log.get("@timestamp").asLong();
            numbers.add(log.get("n").asInt());
            counted.merge(
                    new Cell(time - time % 600_000, log.get("level").asText()),
                    new Totals(1, numbers.getLast()),
                    (one, other) -> new Totals(one.logs() + other.logs(), one.sum() + other.sum()));
        });
        for (JsonNode slice : first.requiredAt("/aggregations/time/buckets")) {
            for (JsonNode level : slice.at("/level/buckets")) {
                shown.put(
                        new Cell(slice.get("key").asLong(), level.get("key").asText()),
                        new Totals(
                                level.get("doc_count").asLong(),
                                level.at("/sum/value").asLong()));
            }
        }
        assertThat(shown).as("the dashboard beside the logs").isNotEmpty().isEqualTo(counted);
        return numbers;
    }
}
