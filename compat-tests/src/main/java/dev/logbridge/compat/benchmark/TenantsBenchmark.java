package dev.logbridge.compat.benchmark;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Launch;
import dev.logbridge.compat.support.Project;
import dev.logbridge.compat.support.Server;
import dev.logbridge.gateway.compare.Question;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "tenants",
        description = "Times a quiet tenant's searches, alone and beside one that floods queries and writes.",
        showDefaultValues = true)
final class TenantsBenchmark implements Callable<Integer> {
    private static final int QUERY_CLIENTS = 32;
    private static final int WRITE_CLIENTS = 4;
    private static final int ROUNDS = 3;
    private static final Duration THINKING = Duration.ofMillis(10);

    @Option(names = "--logs", description = "Logs of each tenant.")
    private int logs = 300_000;

    @Option(names = "--seconds", description = "The length of each of three rounds, alone and flooded.")
    private int seconds = 12;

    @Option(names = "--settings", description = "The gateway's configuration. Both tenants have the same limits.")
    private String settings = "";

    private final Workload workload = Corpus.Kind.SERVICE.workload();
    private final AtomicInteger turns = new AtomicInteger();
    private final AtomicInteger heavyAnswers = new AtomicInteger();
    private final AtomicInteger batchesTaken = new AtomicInteger();

    @Override
    public Integer call() throws Exception {
        Path folder = Files.createTempDirectory("logbridge-tenants");
        List<String> jvm = List.of("@" + Project.root().resolve("config/jvm.options"));
        Corpus corpus = Corpus.Kind.SERVICE.of(logs, 1);
        try {
            try (Server unlimited = Launch.logbridge(folder, jvm, "")) {
                load(unlimited.backend(), corpus);
            }
            try (Server server = Launch.logbridge(folder, jvm, settings)) {
                compare(server.backend(), corpus);
            }
        } finally {
            Project.deleteTree(folder);
        }
        return 0;
    }

    private void load(Backend backend, Corpus corpus) {
        List<String> tenants = List.of("quiet", "noisy");
        tenants.forEach(
                name -> backend.require("PUT", "/" + name, workload.index().toString()));
        for (int first = 0; first < logs; first += BulkBodies.BATCH_SIZE) {
            byte[] batch = corpus.bulk(first, Math.min(BulkBodies.BATCH_SIZE, logs - first));
            tenants.parallelStream().forEach(name -> check(write(backend, name, batch)));
        }
        backend.require("POST", "/_refresh", "");
    }

    /** The two conditions alternate, so that a drift in the machine or in tuning falls on both. */
    private void compare(Backend backend, Corpus corpus) throws Exception {
        flooded(backend, corpus);
        searchQuietly(backend, corpus);
        Loading.awaitTuning(backend);
        searchQuietly(backend, corpus);
        heavyAnswers.set(0);
        batchesTaken.set(0);
        var alone = new ArrayList<Double>();
        var flooded = new ArrayList<Double>();
        for (int round = 0; round < ROUNDS; round++) {
            alone.addAll(searchQuietly(backend, corpus));
            flooded.addAll(flooded(backend, corpus));
        }
        System.out.println("| Quiet tenant | Searches | Median, ms | p99, ms |\n| --- | --- | --- | --- |");
        print("Alone", alone);
        print("Flooded", flooded);
        System.out.printf(
                "%nThe p99 is %.1fx its own alone. The noisy tenant had %,d searches answered and %,d logs stored.%n",
                percentile(flooded, 99) / percentile(alone, 99),
                heavyAnswers.get(),
                batchesTaken.get() * BulkBodies.BATCH_SIZE);
    }

    /** Dashboard panels and Discover in turn, each over a new window. */
    private List<Double> searchQuietly(Backend backend, Corpus corpus) throws InterruptedException {
        IntFunction<Question> searches = cycle(
                new Searches(corpus, "quiet"),
                Stream.concat(
                        workload.panels().values().stream().map(Searches::panel),
                        workload.discover().values().stream().map(Searches::discover)));
        var millis = new ArrayList<Double>();
        long end = System.nanoTime() + Duration.ofSeconds(seconds).toNanos();
        for (int i = 0; System.nanoTime() < end; i++) {
            Question search = searches.apply(i);
            long start = System.nanoTime();
            check(Timing.send(backend, search));
            millis.add((System.nanoTime() - start) / 1e6);
            Thread.sleep(THINKING);
        }
        return millis;
    }

    private List<Double> flooded(Backend backend, Corpus corpus) throws Exception {
        IntFunction<Question> heavy = cycle(
                new Searches(corpus, "noisy"),
                workload.wideAggregations().values().stream().map(Searches::aggregation));
        byte[] batch = corpus.bulk(logs, BulkBodies.BATCH_SIZE);
        var over = new AtomicBoolean();
        var clients = new ArrayList<Future<?>>();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < QUERY_CLIENTS + WRITE_CLIENTS; i++) {
                int client = i;
                clients.add(threads.submit(() -> {
                    for (int n = client; !over.get(); n++) {
                        HttpResponse<byte[]> reply = client < QUERY_CLIENTS
                                ? Timing.send(backend, heavy.apply(n))
                                : write(backend, "noisy", batch);
                        if (reply.statusCode() == 429) {
                            // As shippers do, it comes back sooner than it is told to.
                            Thread.sleep(Duration.ofMillis(200));
                        } else {
                            check(reply);
                            (client < QUERY_CLIENTS ? heavyAnswers : batchesTaken).incrementAndGet();
                        }
                    }
                    return client;
                }));
            }
            List<Double> millis;
            try {
                millis = searchQuietly(backend, corpus);
            } finally {
                over.set(true);
            }
            for (Future<?> client : clients) {
                client.get();
            }
            return millis;
        }
    }

    private IntFunction<Question> cycle(Searches searches, Stream<ObjectNode> bodies) {
        List<ObjectNode> all = bodies.toList();
        return i -> searches.search("tenants", all.get(i % all.size()), turns.incrementAndGet());
    }

    private static HttpResponse<byte[]> write(Backend backend, String index, byte[] batch) {
        return backend.exchange("POST", "/" + index + "/_bulk", Map.of(), batch);
    }

    private static void check(HttpResponse<byte[]> reply) {
        if (reply.statusCode() != 200) {
            throw new IllegalStateException(
                    reply.uri() + " gave " + Backend.answer(reply).body());
        }
    }

    private static void print(String condition, List<Double> millis) {
        System.out.printf(
                "| %s | %,d | %.1f | %.1f |%n",
                condition, millis.size(), percentile(millis, 50), percentile(millis, 99));
    }

    private static double percentile(List<Double> values, int percent) {
        return values.stream().sorted().toList().get(Math.ceilDiv(values.size() * percent, 100) - 1);
    }
}
