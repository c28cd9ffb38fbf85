package dev.logbridge.compat.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.compat.support.Launch;
import dev.logbridge.compat.support.Project;
import dev.logbridge.compat.support.Server;
import dev.logbridge.gateway.migration.copy.Backfill;
import dev.logbridge.gateway.migration.copy.IndexReader;
import dev.logbridge.gateway.migration.copy.Origin;
import dev.logbridge.gateway.migration.copy.Progress;
import dev.logbridge.gateway.migration.copy.Replica;
import dev.logbridge.gateway.migration.copy.Slice;
import dev.logbridge.gateway.upstream.Endpoint;
import dev.logbridge.gateway.upstream.HttpEndpoint;
import dev.logbridge.gateway.upstream.Upstream;
import dev.logbridge.gateway.upstream.UpstreamSettings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What a gateway in front of Elasticsearch adds to a search, and how a backfill compares with only reading. */
@Command(
        name = "migration",
        description = "Times pass-through, shadow reads and the backfill.",
        mixinStandardHelpOptions = true,
        showDefaultValues = true)
final class MigrationBenchmark implements Callable<Integer> {
    private static final int SMALL = 1000;
    private static final byte[] SEARCH =
            "{\"size\":5,\"sort\":[{\"@timestamp\":\"desc\"}]}".getBytes(StandardCharsets.UTF_8);

    /** Long enough for a shadow read to end before the next search, as it would on a core of its own. */
    private static final Duration BETWEEN_SEARCHES = Duration.ofMillis(20);

    private static final int WARM_UP = 30_000;

    @Option(names = "--logs", description = "Logs to backfill; 0 leaves that out.")
    private int logs = 300_000;

    @Option(names = "--searches", description = "Timed searches on each path; 0 leaves them out.")
    private int searches = 500;

    private record Way(String title, Endpoint server, String index, List<Long> nanos) {
        long search() {
            long start = System.nanoTime();
            server.send("POST", "/" + index + "/_search", SEARCH).orThrow();
            return System.nanoTime() - start;
        }
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("logbridge-benchmark");
        List<String> options = List.of("@" + Project.root().resolve("config/jvm.options"), "-Xmx1g");
        try (Server theirs = Launch.elasticsearch(folder.resolve("theirs"), List.of("-Xms1g", "-Xmx1g"));
                Server ours = Launch.logbridge(
                        folder.resolve("ours"),
                        options,
                        "upstream.url: " + theirs.backend().url());
                HttpEndpoint direct = connect(theirs);
                HttpEndpoint gateway = connect(ours)) {
            if (searches > 0) {
                timeSearches(direct, gateway);
            }
            if (logs > 0) {
                timeBackfill(direct, gateway, theirs);
            }
            return 0;
        } finally {
            Project.deleteTree(folder);
        }
    }

    private static HttpEndpoint connect(Server server) {
        return new HttpEndpoint(
                new UpstreamSettings(server.backend().url(), null, null, UpstreamSettings.DEFAULT_TIMEOUT));
    }

    private static void load(Endpoint direct, String index, int count) {
        direct.require(
                "PUT", "/" + index, Corpus.Kind.SERVICE.workload().index().toString());
        Corpus corpus = Corpus.Kind.SERVICE.of(count, 1);
        for (int first = 0; first < count; first += BulkBodies.BATCH_SIZE) {
            direct.send(
                            "POST",
                            "/" + index + "/_bulk",
                            corpus.bulk(first, Math.min(BulkBodies.BATCH_SIZE, count - first)))
                    .orThrow();
        }
        direct.require("POST", "/" + index + "/_refresh", "");
    }

    private static void flags(Endpoint gateway, String index, String read) {
        gateway.require("PUT", "/_logbridge/routes/" + index, "{\"write\":\"both\",\"read\":\"" + read + "\"}");
    }

    private static void backfill(Endpoint direct, Endpoint gateway, String index, Backfill.Listener listener) {
        flags(gateway, index, "elasticsearch");
        var origin = new Origin(direct, Upstream.dialect(direct));
        new Backfill(
                        origin,
                        new Replica(gateway),
                        origin.topology().index(index).orElseThrow(),
                        new Backfill.Options(BulkBodies.BATCH_SIZE, 0, false),
                        listener)
                .run();
    }

    /** The three ways take turns, so that the machine's moods touch them alike. */
    private void timeSearches(Endpoint direct, Endpoint gateway) throws InterruptedException {
        load(direct, "passed", SMALL);
        load(direct, "shadowed", SMALL);
        backfill(direct, gateway, "shadowed", (_, _, _) -> {});
        flags(gateway, "shadowed", "shadow");
        List<Way> ways = List.of(
                new Way("Elasticsearch itself", direct, "passed", new ArrayList<>()),
                new Way("Pass-through", gateway, "passed", new ArrayList<>()),
                new Way("Shadow", gateway, "shadowed", new ArrayList<>()));
        for (int i = 0; i < WARM_UP; i++) {
            ways.get(i % 8 == 0 ? 2 : 1).search();
        }
        Thread.sleep(Duration.ofSeconds(5));
        gateway.require("DELETE", "/_logbridge/report", "");
        for (int i = 0; i < searches; i++) {
            for (Way way : ways) {
                Thread.sleep(BETWEEN_SEARCHES);
                way.nanos().add(way.search());
            }
        }
        System.out.println("| A small search | Median, ms | Added, ms |\n| --- | --- | --- |");
        ways.forEach(way -> System.out.printf(
                Locale.ROOT,
                "| %s | %.2f | %.2f |%n",
                way.title(),
                median(way),
                median(way) - median(ways.getFirst())));
        JsonNode tally = gateway.require("GET", "/_logbridge/report", "").at("/patterns/0");
        System.out.printf(
                "%nShadow reads: %s matched of %s compared, %s skipped.%n%n",
                tally.path("matched"), tally.path("compared"), tally.path("skipped"));
    }

    private static double median(Way way) {
        return way.nanos().stream().sorted().toList().get(way.nanos().size() / 2) / 1e6;
    }

    private void timeBackfill(Endpoint direct, Endpoint gateway, Server theirs) throws InterruptedException {
        load(direct, "warm", logs / 4);
        backfill(direct, gateway, "warm", (_, _, _) -> {});
        load(direct, "history", logs);
        Loading.settle(theirs);
        long start = System.nanoTime();
        new IndexReader(direct, "history").scan(Slice.ALL, BulkBodies.BATCH_SIZE, _ -> {});
        var starts = new EnumMap<Progress.Phase, Long>(Progress.Phase.class);
        long read = System.nanoTime();
        backfill(direct, gateway, "history", (phase, _, _) -> starts.putIfAbsent(phase, System.nanoTime()));
        long end = System.nanoTime();
        long copied = starts.getOrDefault(Progress.Phase.VERIFYING, end);
        System.out.printf(Locale.ROOT, "| %,d logs | Seconds | Logs a second |%n| --- | --- | --- |%n", logs);
        row("Only reading Elasticsearch", read - start);
        row("Copying", copied - read);
        row("Verifying", end - copied);
    }

    private void row(String title, long nanos) {
        System.out.printf(Locale.ROOT, "| %s | %.1f | %,.0f |%n", title, nanos / 1e9, logs * 1e9 / nanos);
    }
}
