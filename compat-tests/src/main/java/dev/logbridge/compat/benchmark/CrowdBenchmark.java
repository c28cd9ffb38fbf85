package dev.logbridge.compat.benchmark;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.compat.support.Await;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Launch;
import dev.logbridge.compat.support.Project;
import dev.logbridge.compat.support.Server;
import dev.logbridge.dsl.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times one tenant's searches on a gateway that has no other, and on one that has many. */
@Command(
        name = "crowd",
        description = "Measures what many tenants and daily indices cost one tenant.",
        showDefaultValues = true,
        mixinStandardHelpOptions = true)
final class CrowdBenchmark implements Callable<Integer> {
    private static final int DAYS = 5;
    private static final int BATCH = 5000;
    private static final int LOGS_OF_OTHERS = 20;
    private static final int STEP = 25;
    private static final int WRITERS = 4;
    private static final Duration IDLE = Duration.ofSeconds(5);
    /** In the middle of the others' names, which is the worst place for any search among them. */
    private static final String SUBJECT = "tenant0500a";

    private static final String HISTOGRAM =
            "\"t\":{\"date_histogram\":{\"field\":\"@timestamp\",\"fixed_interval\":\"1h\"}%s}";
    private static final SortedMap<String, String> SEARCHES = new TreeMap<>(Map.of(
            "A count",
            "\"size\":0,\"track_total_hits\":true",
            "A histogram by level",
            "\"size\":0,\"aggs\":{" + HISTOGRAM.formatted(",\"aggs\":{\"l\":{\"terms\":{\"field\":\"level\"}}}") + "}",
            "The newest 100 hits and a histogram",
            "\"size\":100,\"sort\":{\"@timestamp\":\"desc\"},\"aggs\":{" + HISTOGRAM.formatted("") + "}"));

    @Option(names = "--tenants", description = "Tenants on the crowded gateway, each with " + DAYS + " daily indices.")
    private int tenants = 1000;

    @Option(names = "--logs", description = "Logs of the tenant that is timed.")
    private int logs = 100_000;

    @Option(names = "--rounds", description = "How often each gateway is started and timed, in turn.")
    private int rounds = 3;

    @Option(names = "--samples", description = "Requests of each kind in a round, after as many to warm up.")
    private int samples = 150;

    @Option(names = "--config", paramLabel = "FILE", description = "Logbridge's configuration.")
    private @Nullable Path config;

    @Option(
            names = "--keep",
            paramLabel = "DIR",
            description = "Keep the data here. A later run adds only the tenants that it lacks.")
    private @Nullable Path keep;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (tenants < 1 || logs < DAYS || rounds < 0 || samples < 1) {
            System.err.println("--tenants and --samples must be at least 1, --logs at least " + DAYS
                    + ", and --rounds at least 0");
            return 2;
        }
        Path folder = keep != null
                ? keep.toAbsolutePath().resolve("logs-" + logs)
                : Files.createTempDirectory("logbridge-tenants");
        try {
            List<Path> sides = List.of(folder.resolve("alone"), folder.resolve("crowded"));
            load(sides.getFirst(), 1);
            load(sides.getLast(), tenants);
            List<Map<String, List<Double>>> figures = List.of(new LinkedHashMap<>(), new LinkedHashMap<>());
            for (int turn = 0; turn < 2 * rounds; turn++) {
                Map<String, List<Double>> side = figures.get(turn % 2);
                measure(
                        sides.get(turn % 2),
                        turn / 2,
                        (row, value) -> side.computeIfAbsent(row, _ -> new ArrayList<>())
                                .add(value));
            }
            report(figures.getFirst(), figures.getLast());
            return 0;
        } finally {
            if (keep == null) {
                Project.deleteTree(folder);
            }
        }
    }

    private void load(Path folder, int wanted) throws IOException, InterruptedException {
        Path count = folder.resolve("tenants");
        int loaded = Files.exists(count) ? Integer.parseInt(Files.readString(count)) : 0;
        if (loaded == wanted) {
            return;
        }
        if (loaded == 0 || loaded > wanted) {
            Project.deleteTree(folder);
            loaded = 0;
        }
        try (Server server = start(folder);
                ExecutorService writers = Executors.newFixedThreadPool(WRITERS)) {
            Backend gateway = server.backend();
            ObjectNode template = Json.MAPPER.createObjectNode().put("index_patterns", "tenant*");
            gateway.require(
                    "PUT",
                    "/_index_template/tenants",
                    template.set("template", Corpus.Kind.SERVICE.workload().index())
                            .toString());
            if (loaded == 0) {
                write(gateway, SUBJECT, Corpus.Kind.SERVICE.of(logs, 1));
                Files.writeString(count, "1");
            }
            for (int first = Math.max(loaded, 1); first < wanted; first += STEP) {
                int end = Math.min(first + STEP, wanted);
                // An earlier run may have been stopped in the middle of this step.
                gateway.require(
                        "DELETE",
                        IntStream.range(first, end)
                                .mapToObj(tenant -> name(tenant) + "-*")
                                .collect(Collectors.joining(",", "/", "")),
                        "");
                IntStream.range(first, end)
                        .mapToObj(tenant -> CompletableFuture.runAsync(
                                () -> write(
                                        gateway, name(tenant), Corpus.Kind.SERVICE.of(DAYS * LOGS_OF_OTHERS, tenant)),
                                writers))
                        .toList()
                        .forEach(CompletableFuture::join);
                Files.writeString(count, Integer.toString(end));
                System.err.printf(
                        Locale.ROOT,
                        "%d tenants: %d s of CPU so far, %.0f MiB%n",
                        end,
                        server.cpuTime().toSeconds(),
                        residentMebibytes(server));
            }
            gateway.require("POST", "/tenant*/_refresh", "");
            long found = gateway.require("GET", "/tenant*/_count", "")
                    .body()
                    .path("count")
                    .asLong();
            if (found != logs + (wanted - 1L) * DAYS * LOGS_OF_OTHERS) {
                throw new IllegalStateException("The gateway holds " + found + " logs, which is not what was written");
            }
        }
    }

    private static String name(int tenant) {
        return "tenant%04d".formatted(tenant);
    }

    private static void write(Backend gateway, String tenant, Corpus corpus) {
        for (int first = 0; first < corpus.size(); first += BATCH) {
            var body = new StringBuilder();
            for (int log = first; log < Math.min(first + BATCH, corpus.size()); log++) {
                body.append("{\"index\":{\"_index\":\"%s-2026.03.%02d\"}}\n"
                        .formatted(tenant, 2 + (long) log * DAYS / corpus.size()));
                corpus.append(body, log);
                body.append('\n');
            }
            gateway.require("POST", "/_bulk", body.toString());
        }
    }

    private void measure(Path folder, int round, BiConsumer<String, Double> figures)
            throws IOException, InterruptedException {
        try (Server server = start(folder)) {
            Backend gateway = server.backend();
            var random = new SplittableRandom(round);
            for (int i = 0; i < 2 * samples; i++) {
                for (Map.Entry<String, String> search : SEARCHES.entrySet()) {
                    // A new window each time, so that no answer is the last one again.
                    long from = Corpus.START + random.nextLong(2 * Corpus.DAY);
                    String body = "{%s,\"query\":{\"range\":{\"@timestamp\":{\"gte\":%d,\"lt\":%d}}}}"
                            .formatted(search.getValue(), from, from + 5 * Corpus.DAY);
                    double millis = millis(() -> gateway.require("POST", "/" + SUBJECT + "-*/_search", body));
                    if (i >= samples) {
                        figures.accept(search.getKey() + ", ms", millis);
                    }
                }
            }
            Duration busy = server.cpuTime();
            Await.pause(IDLE);
            figures.accept(
                    "CPU at rest, % of a core",
                    100.0 * server.cpuTime().minus(busy).toMillis() / IDLE.toMillis());
            figures.accept("Memory of the gateway and the engine, MiB", residentMebibytes(server));
            figures.accept("Start-up, ms", (double) server.startUp().toMillis());
            for (int i = 0; i < 10; i++) {
                String index = "/" + SUBJECT + "-2026.04.1" + i;
                figures.accept("Creating a daily index, ms", millis(() -> gateway.require("PUT", index, "")));
            }
            gateway.require("DELETE", "/" + SUBJECT + "-2026.04.*", "");
        }
    }

    private void report(Map<String, List<Double>> alone, Map<String, List<Double>> crowded) {
        System.out.printf(
                Locale.ROOT,
                "| Median | 1 tenant, %d indices | %,d tenants, %,d indices | Ratio |%n| --- | --- | --- | --- |%n",
                DAYS,
                tenants,
                tenants * DAYS);
        alone.forEach((row, values) -> {
            double before = median(values);
            double after = median(Objects.requireNonNull(crowded.get(row)));
            System.out.printf(Locale.ROOT, "| %s | %,.2f | %,.2f | %.2f |%n", row, before, after, after / before);
        });
    }

    private Server start(Path folder) throws IOException, InterruptedException {
        return Launch.logbridge(
                folder,
                List.of("@" + Project.root().resolve("config/jvm.options")),
                config == null ? "" : Files.readString(config));
    }

    private static double residentMebibytes(Server server) throws IOException {
        double kibibytes = 0;
        for (ProcessHandle process : Stream.concat(
                        Stream.of(server.process()), server.process().descendants())
                .toList()) {
            kibibytes += Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "status")).stream()
                    .filter(line -> line.startsWith("RssAnon:"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        }
        return kibibytes / 1024;
    }

    private static double millis(Runnable request) {
        long started = System.nanoTime();
        request.run();
        return (System.nanoTime() - started) / 1e6;
    }

    private static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }
}
