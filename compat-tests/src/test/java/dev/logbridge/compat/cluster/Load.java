package dev.logbridge.compat.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.compat.support.Await;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.gateway.compare.Answer;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes numbered logs and searches them, until it is closed. Requests may fail. But a search that succeeds must find
 * every log that was acknowledged before it, and none twice.
 */
final class Load implements AutoCloseable {
    private static final int BATCH = 20;
    private static final Duration PAUSE = Duration.ofMillis(40);
    private static final String CENSUS = """
            {"size": 1, "aggs": {"batches": {"terms": {"field": "batch", "size": 60000}}}}""";

    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final AtomicInteger batches = new AtomicInteger();
    private final AtomicInteger searches = new AtomicInteger();
    private final Set<Integer> acknowledged = ConcurrentHashMap.newKeySet();
    private final Queue<String> faults = new ConcurrentLinkedQueue<>();
    private final AtomicInteger failedRequests = new AtomicInteger();
    private final String tenant;
    private volatile List<Backend> gateways;
    private volatile boolean closed;

    Load(List<Backend> gateways, String tenant) {
        this.tenant = tenant;
        this.gateways = gateways;
        repeat(() -> write(false));
        repeat(() -> write(true));
        repeat(this::search);
    }

    void sendTo(List<Backend> others) {
        gateways = others;
    }

    int failedRequests() {
        return failedRequests.get();
    }

    void awaitWrites() {
        int enough = acknowledged.size() + 6;
        Await.until("further writes", () -> acknowledged.size() >= enough);
    }

    /** Returns once writes have been taken, and searches made after them. */
    void awaitProgress() {
        awaitWrites();
        int enough = searches.get() + 2;
        Await.until("further searches", () -> searches.get() >= enough || !faults.isEmpty());
        assertThat(faults).isEmpty();
    }

    /** Reads every source. */
    void verify(Backend gateway) {
        gateway.require("POST", "/" + tenant + "-*/_refresh", "");
        var numbers = new ArrayList<Integer>();
        JsonNode page = gateway.require("POST", "/" + tenant + "-*/_search?scroll=1m&size=5000", "")
                .body();
        while (!page.at("/hits/hits").isEmpty()) {
            page.at("/hits/hits")
                    .forEach(hit -> numbers.add(hit.requiredAt("/_source/n").asInt()));
            page = gateway.require(
                            "POST", "/_search/scroll?scroll=1m", "{\"scroll_id\":" + page.get("_scroll_id") + "}")
                    .body();
        }
        Set<Integer> found = Set.copyOf(numbers);
        assertThat(numbers).as("logs, of which none is there twice").hasSize(found.size());
        assertThat(acknowledged.stream().filter(batch -> !numbers(batch).allMatch(found::contains)))
                .as("acknowledged batches that lack logs")
                .isEmpty();
        assertThat(faults).isEmpty();
    }

    /** A batch with ids is sent twice, so that its logs replace those on another shard. */
    private void write(boolean withIds) {
        int batch = batches.getAndIncrement();
        String body = numbers(batch)
                .mapToObj(n -> "{\"index\":{%s}}\n{\"@timestamp\":\"%s\",\"batch\":%d,\"n\":%d}\n"
                        .formatted(withIds ? "\"_id\":\"" + n + "\"" : "", Instant.now(), batch, n))
                .collect(Collectors.joining());
        for (int round = 0; round < (withIds ? 2 : 1); round++) {
            Answer answer = gateway().send("POST", "/" + tenant + "-2027.01.0" + (1 + batch % 2) + "/_bulk", body);
            if (succeeded(answer)) {
                acknowledged.add(batch);
            }
        }
    }

    private void search() {
        Set<Integer> expected = ConcurrentHashMap.newKeySet();
        expected.addAll(acknowledged);
        if (!succeeded(gateway().send("POST", "/" + tenant + "-*/_refresh"))) {
            return;
        }
        Answer answer = gateway().send("POST", "/" + tenant + "-*/_search", CENSUS);
        if (!succeeded(answer)) {
            return;
        }
        for (JsonNode batch : answer.body().at("/aggregations/batches/buckets")) {
            expected.remove(batch.path("key").asInt());
            if (batch.path("doc_count").asInt() != BATCH) {
                faults.add("a search found " + batch);
            }
        }
        if (!expected.isEmpty()) {
            faults.add("a search missed the batches " + expected);
        }
        searches.incrementAndGet();
    }

    private boolean succeeded(Answer answer) {
        boolean succeeded = answer.succeeded() && !answer.body().path("errors").asBoolean();
        if (!succeeded) {
            failedRequests.incrementAndGet();
        }
        return succeeded;
    }

    private Backend gateway() {
        List<Backend> choice = gateways;
        return choice.get(Math.floorMod(System.nanoTime() / 1000, choice.size()));
    }

    private static IntStream numbers(int batch) {
        return IntStream.range(batch * BATCH, (batch + 1) * BATCH);
    }

    private void repeat(Runnable request) {
        threads.execute(() -> {
            while (!closed) {
                try {
                    request.run();
                } catch (UncheckedIOException gatewayIsGone) {
                    failedRequests.incrementAndGet();
                }
                Await.pause(PAUSE);
            }
        });
    }

    @Override
    public void close() {
        closed = true;
        threads.close();
    }
}
