package dev.logbridge.compat.benchmark;

import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Server;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Loads the corpus into one system and measures what that costs. */
final class Loading {
    static final String LARGE = "large";
    static final String SMALL = "small";

    private static final Duration SETTLE_STEP = Duration.ofSeconds(1);
    private static final Duration IDLE_CPU = Duration.ofMillis(100);
    private static final Duration TUNING_LIMIT = Duration.ofMinutes(10);
    private static final int MOST_SETTLE_STEPS = 300;

    private final Server server;
    private final Backend backend;
    private final Results results;

    Loading(Server server, Results results) {
        this.server = server;
        this.backend = server.backend();
        this.results = results;
    }

    /** The first third goes in through one client and the rest through four, so that the corpus is loaded once. */
    void load(Workload workload, Corpus large, Corpus small, BulkBodies bodies) {
        backend.require("PUT", "/" + SMALL, workload.index().toString());
        backend.require("PUT", "/" + LARGE, workload.index().toString());
        for (int first = 0; first < small.size(); first += 1000) {
            bulk(backend, SMALL + "/_bulk", small.bulk(first, Math.min(1000, small.size() - first)));
        }
        bulk(backend, SMALL + "/_bulk?refresh", small.bulkWithIds());
        settle(server);
        List<BulkBodies.Batch> batches = bodies.batches();
        int third = Math.ceilDiv(batches.size(), 3);
        phase(batches.subList(0, third), 1);
        phase(batches.subList(third, batches.size()), 4);
        long stored = backend.require("GET", "/" + LARGE + "/_count", "")
                .body()
                .path("count")
                .asLong();
        if (stored != logs(batches)) {
            throw new IllegalStateException("Sent " + logs(batches) + " logs, but " + stored + " are stored");
        }
        bulk(backend, LARGE + "/_bulk?refresh", large.bulkWithIds());
        results.add(Measurement.of(Table.MEMORY, "while loading", server.peakMebibytes()));
        results.add(Measurement.of(Table.DISK, "index, as `_stats` gives it", storedMebibytes(backend)));
    }

    private void phase(List<BulkBodies.Batch> batches, int clients) {
        if (batches.isEmpty()) {
            return;
        }
        Queue<BulkBodies.Batch> waiting = new ConcurrentLinkedQueue<>(batches);
        Duration cpuBefore = server.cpuTime();
        long started = System.nanoTime();
        inParallel(clients, () -> {
            for (BulkBodies.Batch batch = waiting.poll(); batch != null; batch = waiting.poll()) {
                bulk(backend, LARGE + "/_bulk", batch.read());
            }
        });
        backend.require("POST", "/" + LARGE + "/_refresh", "");
        double seconds = (System.nanoTime() - started) / 1e9;
        backend.require("POST", "/" + LARGE + "/_flush", "");
        settle(server);
        double cpuSeconds = server.cpuTime().minus(cpuBefore).toMillis() / 1e3;
        String who = clients == 1 ? "1 client" : clients + " clients";
        results.add(Measurement.of(Table.INGEST, "per CPU second, " + who, logs(batches) / cpuSeconds));
        results.add(Measurement.of(Table.INGEST, "per second by the clock, " + who, logs(batches) / seconds));
    }

    private static long logs(List<BulkBodies.Batch> batches) {
        return batches.stream().mapToLong(BulkBodies.Batch::logs).sum();
    }

    /** Reads the whole reply, as a shipper does, but looks only at its head. */
    static void bulk(Backend backend, String target, byte[] body) {
        HttpResponse<byte[]> response = backend.exchange("POST", "/" + target, Map.of(), body);
        String head = new String(response.body(), 0, Math.min(600, response.body().length), StandardCharsets.UTF_8);
        if (response.statusCode() != 200 || !head.contains("\"errors\":false")) {
            throw new IllegalStateException("A bulk request failed with " + response.statusCode() + ": " + head);
        }
    }

    static double storedMebibytes(Backend backend) {
        return backend.require("GET", "/" + LARGE + "/_stats/store", "")
                        .body()
                        .requiredAt("/_all/primaries/store/size_in_bytes")
                        .asDouble()
                / (1 << 20);
    }

    static void awaitTuning(Backend logbridge) {
        long started = System.nanoTime();
        while (logbridge
                        .require("GET", "/_logbridge/tuning", "")
                        .body()
                        .path("pending")
                        .asInt()
                > 0) {
            if (System.nanoTime() - started > TUNING_LIMIT.toNanos()) {
                throw new IllegalStateException("Tuning did not settle within " + TUNING_LIMIT);
            }
            LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
        }
    }

    /** Waits for merges and other background work, by the same test for every system: two idle seconds. */
    static void settle(Server server) {
        int idleSteps = 0;
        for (int step = 0; idleSteps < 2; step++) {
            if (step == MOST_SETTLE_STEPS) {
                throw new IllegalStateException("The server is still busy after " + step + " seconds");
            }
            Duration before = server.cpuTime();
            LockSupport.parkNanos(SETTLE_STEP.toNanos());
            idleSteps = server.cpuTime().minus(before).compareTo(IDLE_CPU) < 0 ? idleSteps + 1 : 0;
        }
    }

    static void inParallel(int clients, Runnable client) {
        CompletableFuture.allOf(Stream.generate(() -> CompletableFuture.runAsync(client, Thread::startVirtualThread))
                        .limit(clients)
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }
}
