package dev.logbridge.compat.operation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logbridge.compat.benchmark.Oversized;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Launch;
import dev.logbridge.compat.support.Server;
import dev.logbridge.gateway.compare.Answer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** As in production, the gateway has 1 GiB and exits if that runs out. {@code benchmark limits} gives the times. */
@Timeout(60)
class LimitsTest {
    private static Server server;

    @BeforeAll
    @Timeout(300)
    static void start(@TempDir Path folder) throws Exception {
        List<String> jvm = Stream.concat(Launch.LIGHT_JVM.stream(), Stream.of("-XX:+ExitOnOutOfMemoryError"))
                .toList();
        server = Launch.logbridge(folder, jvm, "");
        Oversized.prepare(server.backend());
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @ParameterizedTest
    @MethodSource("dev.logbridge.compat.benchmark.Oversized#all")
    void aUsualSizeIsAnsweredAndPastTheLimitIsRefusedWhileOthersGoOn(Oversized limit) {
        Backend backend = server.backend();
        assertThat(limit.ofSize().apply(limit.usual()).sendTo(backend).statusCode())
                .isLessThan(300);

        Oversized.Request past = limit.ofSize().apply(limit.past());
        CompletableFuture<Answer> refusal =
                CompletableFuture.supplyAsync(() -> Backend.answer(past.sendTo(backend)), Thread::startVirtualThread);
        do {
            assertThat(backend.send("GET", "/" + Oversized.INDEX + "/_count?q=n:<10")
                            .body()
                            .path("count")
                            .asInt())
                    .isEqualTo(10);
        } while (!refusal.isDone());

        Answer answer = refusal.join();
        if (answer.body().toString().contains("too_many_buckets_exception")) {
            // Clients know this error by Elasticsearch's own status.
            assertThat(answer.status()).isEqualTo(503);
        } else {
            assertThat(answer.status()).isBetween(400, 499);
        }
    }
}
