package dev.logbridge.compat.operation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Launch;
import dev.logbridge.compat.support.Server;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Kills the gateway and its engine during ingest, twice, and counts what is there afterwards. */
class CrashTest {
    private static final int CLIENTS = 4;
    private static final int BATCH = 50;

    private final AtomicInteger batches = new AtomicInteger();
    private final Set<Integer> acknowledged = ConcurrentHashMap.newKeySet();

    @Test
    @Timeout(180)
    void everyAcknowledgedLogIsThereOnce(@TempDir Path folder) throws Exception {
        for (int crash = 0; crash < 2; crash++) {
            try (Server server = Launch.logbridge(folder, Launch.LIGHT_JVM, "")) {
                ingestUntilKilled(server);
            }
        }
        try (Server server = Launch.logbridge(folder, Launch.LIGHT_JVM, "")) {
            server.backend().require("POST", "/logs/_refresh", "");
            List<Integer> found = exportNumbers(server.backend());
            assertThat(found).doesNotHaveDuplicates();
            var lost = new TreeSet<Integer>();
            acknowledged.forEach(
                    batch -> IntStream.range(batch * BATCH, (batch + 1) * BATCH).forEach(lost::add));
            lost.removeAll(new HashSet<>(found));
            assertThat(lost).as("acknowledged logs that are gone").isEmpty();
            assertThat(server.backend()
                            .require("GET", "/logs/_count?q=message:survivor", "")
                            .body()
                            .path("count")
                            .asInt())
                    .as("logs found by a word")
                    .isEqualTo(found.size());
        }
    }

    private void ingestUntilKilled(Server server) throws InterruptedException {
        var enough = new CountDownLatch(40);
        try (ExecutorService clients = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int client = 0; client < CLIENTS; client++) {
                boolean withIds = client % 2 == 0;
                clients.submit(() -> {
                    while (true) {
                        int batch = batches.getAndIncrement();
                        server.backend().require("POST", "/logs/_bulk", bulk(batch, withIds));
                        acknowledged.add(batch);
                        enough.countDown();
                    }
                });
            }
            boolean ingested = enough.await(60, TimeUnit.SECONDS);
            server.kill();
            assertThat(ingested).as("ingest was under way").isTrue();
        }
    }

    private static String bulk(int batch, boolean withIds) {
        return IntStream.range(batch * BATCH, (batch + 1) * BATCH)
                .mapToObj(
                        number -> "{\"index\":{%s}}\n{\"@timestamp\":\"%s\",\"number\":%d,\"message\":\"a survivor\"}\n"
                                .formatted(withIds ? "\"_id\":\"" + number + "\"" : "", Instant.now(), number))
                .collect(Collectors.joining());
    }

    private static List<Integer> exportNumbers(Backend backend) {
        var numbers = new ArrayList<Integer>();
        Scrolls.forEachSource(
                backend, "/logs", "", log -> numbers.add(log.required("number").asInt()));
        return numbers;
    }
}
