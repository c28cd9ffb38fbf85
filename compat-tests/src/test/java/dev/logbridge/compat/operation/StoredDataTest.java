package dev.logbridge.compat.operation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.compat.support.Await;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Child;
import dev.logbridge.compat.support.Launch;
import dev.logbridge.compat.support.Server;
import dev.logbridge.dsl.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The promises about data on disk: that of the first release opens whole, and a backup brings it all back. */
class StoredDataTest {
    private static final int BATCH = 20;

    @Test
    void formatOneOpensWholeAndSurvivesABackupUnderLoad(@TempDir Path folder) throws Exception {
        Path data = Files.createDirectories(folder.resolve("old/data"));
        FormatOneFixture.tar(data, "-xzf", FormatOneFixture.STORE.toString());
        JsonNode released = Json.MAPPER.readTree(FormatOneFixture.ANSWERS.toFile());
        Path backups = folder.resolve("copies & more");
        int acknowledged;
        try (Server server = Launch.logbridge(folder.resolve("old"), Launch.LIGHT_JVM, "engine.backups: " + backups)) {
            Backend gateway = server.backend();
            assertThat(FormatOneFixture.answers(gateway)).isEqualTo(released);
            gateway.require("POST", "/_logbridge/backup", "{\"name\":\"full\"}");
            acknowledged = backUpDuringWrites(gateway, folder);
            for (String name : List.of("full", "../outside", "it's")) {
                assertThat(gateway.send("POST", "/_logbridge/backup", "{\"name\":\"" + name + "\"}")
                                .status())
                        .isEqualTo(400);
            }
        }

        Path fresh = folder.resolve("new");
        Child restore = Launch.command(
                folder.resolve("restore.log"),
                "restore",
                "later",
                "--data",
                fresh + "/data",
                "--backups",
                backups.toString());
        assertThat(restore.awaitExit()).as(restore::output).isZero();
        try (Server server = Launch.logbridge(fresh, Launch.LIGHT_JVM, "")) {
            Backend gateway = server.backend();
            assertThat(FormatOneFixture.answers(gateway)).isEqualTo(released);
            var numbers = new ArrayList<Integer>();
            Scrolls.forEachSource(
                    gateway, "/busy", "", log -> numbers.add(log.get("n").asInt()));
            assertThat(numbers)
                    .hasSizeGreaterThanOrEqualTo(acknowledged)
                    .isEqualTo(IntStream.range(0, numbers.size()).boxed().toList());
            int last = numbers.getLast();
            assertThat(gateway.require("GET", "/busy/_count?q=field" + last / BATCH + ":1", "")
                            .body()
                            .get("count")
                            .asInt())
                    .as("the newest logs have their mapping")
                    .isEqualTo(BATCH);
            assertThat(gateway.send("PUT", "/logs-2026.05.01/_create/id300", "{}")
                            .status())
                    .isEqualTo(409);
            assertThat(gateway.send("PUT", "/logs-2026.05.01/_create/id100", "{}")
                            .status())
                    .isEqualTo(201);
        }
    }

    /** Returns how many logs had been acknowledged when the backup was asked for. */
    private static int backUpDuringWrites(Backend gateway, Path folder) throws IOException {
        var written = new AtomicInteger();
        var stop = new AtomicBoolean();
        CompletableFuture<Void> writer = CompletableFuture.runAsync(
                () -> {
                    while (!stop.get()) {
                        int first = written.get();
                        gateway.require(
                                "POST",
                                "/busy/_bulk?refresh=" + (first % 3 == 0),
                                IntStream.range(first, first + BATCH)
                                        .mapToObj(n -> "{\"index\":{}}\n{\"n\":%d,\"field%d\":1}\n"
                                                .formatted(n, first / BATCH))
                                        .collect(Collectors.joining()));
                        written.addAndGet(BATCH);
                    }
                },
                Thread::startVirtualThread);
        Await.until("a first write", () -> written.get() > 0 || writer.isDone());
        int before = written.get();
        Child backup = Launch.command(
                folder.resolve("backup.log"),
                "backup",
                "later",
                "--base",
                "full",
                "--url",
                gateway.url().toString());
        int status = backup.awaitExit();
        stop.set(true);
        writer.join();
        assertThat(status).as(backup::output).isZero();
        return before;
    }
}
