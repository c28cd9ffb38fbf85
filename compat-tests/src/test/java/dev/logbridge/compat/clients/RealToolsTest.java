package dev.logbridge.compat.clients;

import static dev.logbridge.compat.clients.Programs.CLIENTS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The Python client, shippers and upkeep tools, from the folder that {@code clients/fetch-tools} filled. */
@EnabledIfSystemProperty(named = "tools", matches = ".+", disabledReason = "needs fetched tools; see docs/testing.md")
class RealToolsTest {
    private static final Path TOOLS = Path.of(System.getProperty("tools", "")).toAbsolutePath();
    private static final Path DEBIAN = TOOLS.resolve("debian/usr");
    private static final Path LIBRARIES = DEBIAN.resolve("lib/x86_64-linux-gnu");
    private static final String DEBIAN_PYTHON = "/usr/bin/python3";
    private static final List<String> LINES = IntStream.range(0, 300)
            .mapToObj("request %03d to \"café\" failed in C:\\temp"::formatted)
            .toList();

    private static Programs programs;

    @TempDir
    private Path folder;

    @BeforeAll
    static void prepare(@TempDir Path temporary) {
        programs = new Programs(temporary);
    }

    @AfterAll
    static void stop() {
        programs.close();
    }

    @ParameterizedTest(name = "{0} against {1}")
    @CsvSource({DEBIAN_PYTHON + ", 7.10.2", "python-8/bin/python, 8.17.0", "python-9/bin/python, 9.0.0"})
    void python(String interpreter, String version) throws Exception {
        ProcessBuilder python = command(
                TOOLS.resolve(interpreter),
                CLIENTS.resolve("client.py"),
                programs.gateway(version),
                Servers.uniqueName());
        assertThat(programs.run(python)).isEqualTo(Programs.ERRAND);
    }

    @ParameterizedTest(name = "bulk mode {0}")
    @ValueSource(strings = {"on", "off"})
    void rsyslog(String bulkMode) throws Exception {
        ProcessBuilder shipper = command(
                DEBIAN.resolve("sbin/rsyslogd"),
                "-n",
                "-iNONE",
                "-M" + LIBRARIES.resolve("rsyslog"),
                "-f" + CLIENTS.resolve("rsyslog.conf"));
        shipper.environment().putAll(Map.of("BULK", bulkMode, "STATE", folder.toString()));
        assertShipsEveryLine(shipper);
    }

    @Test
    void syslogNg() throws Exception {
        assertShipsEveryLine(command(
                DEBIAN.resolve("sbin/syslog-ng"),
                "--foreground",
                "--stderr",
                "--no-caps",
                "--module-path=" + DEBIAN.resolve("lib/syslog-ng/3.38"),
                "--cfgfile=" + CLIENTS.resolve("syslog-ng.conf"),
                "--persist-file=" + folder.resolve("state"),
                "--pidfile=" + folder.resolve("pid"),
                "--control=" + folder.resolve("control")));
    }

    private void assertShipsEveryLine(ProcessBuilder shipper) throws IOException, InterruptedException {
        Backend gateway = Servers.logbridge();
        String index = Servers.uniqueName();
        Path logs = Files.write(folder.resolve("app.log"), LINES);
        Path output = folder.resolve("output");
        shipper.environment().putAll(Map.of("URL", gateway.url().toString(), "INDEX", index, "LOGS", logs.toString()));
        Process process = shipper.redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            Instant limit = Instant.now().plus(Duration.ofMinutes(2));
            while (process.isAlive()
                    && Instant.now().isBefore(limit)
                    && messages(gateway, index).size() < LINES.size()) {
                Thread.sleep(100);
            }
        } finally {
            process.destroy();
            process.waitFor();
        }
        assertThat(messages(gateway, index))
                .as("the shipper said: %s", Files.readString(output))
                .isEqualTo(LINES);
    }

    /** In order, and only those that a dashboard of the last hour would show. */
    private static List<String> messages(Backend gateway, String index) {
        gateway.send("POST", "/" + index + "/_refresh");
        return gateway.send("GET", "/" + index + "/_search?size=1000&sort=message.keyword&q=@timestamp:>now-1h")
                .body()
                .findValuesAsText("message");
    }

    /** From Elasticsearch to Logbridge, and from there through a file back to Elasticsearch. */
    @Test
    void elasticdump() throws Exception {
        Backend elasticsearch = Servers.elasticsearch();
        Backend gateway = Servers.logbridge();
        String index = "/" + Servers.uniqueName();
        String copy = "/" + Servers.uniqueName();
        elasticsearch.require("PUT", index, """
                {"settings": {"analysis": {"analyzer": {"words": {"tokenizer": "whitespace"}}}},
                 "mappings": {"properties": {"n": {"type": "long"}, "message": {"type": "text", "analyzer": "words"}}}}""");
        elasticsearch.require(
                "POST",
                index + "/_bulk?refresh",
                IntStream.range(0, 250)
                        .mapToObj(n -> "{\"index\":{\"_id\":\"a/%d\"}}\n{\"n\":%d,\"message\":\"Größe-%d\"}\n"
                                .formatted(n, n, n % 7))
                        .collect(Collectors.joining()));
        for (String type : List.of("analyzer", "mapping", "data")) {
            Path file = folder.resolve(type + ".json");
            dump(type, elasticsearch.url() + index, gateway.url() + index);
            dump(type, gateway.url() + index, file);
            dump(type, file, elasticsearch.url() + copy);
        }
        assertThat(contents(gateway, index))
                .isEqualTo(contents(elasticsearch, index))
                .isEqualTo(contents(elasticsearch, copy));
    }

    private void dump(String type, Object from, Object to) throws IOException, InterruptedException {
        programs.run(command(
                TOOLS.resolve("node_modules/.bin/elasticdump"), "--type=" + type, "--input=" + from, "--output=" + to));
    }

    private static List<Object> contents(Backend server, String index) {
        server.require("POST", index + "/_refresh", "");
        JsonNode hits =
                server.require("GET", index + "/_search?size=1000&sort=n", "").body();
        return List.of(
                server.require("GET", index + "/_mapping", "").body().findValue("mappings"),
                server.require("GET", index + "/_count?q=message:Größe-3", "")
                        .body()
                        .path("count"),
                hits.findValues("_id"),
                hits.findValues("_source"));
    }

    @Test
    void curatorDeletesOldIndices() throws Exception {
        Backend gateway = Servers.logbridge();
        String prefix = Servers.uniqueName() + "-";
        LocalDate today = LocalDate.now(ZoneOffset.UTC);
        for (int age : List.of(0, 40, 50)) {
            gateway.require("POST", "/" + prefix + today.minusDays(age) + "/_doc?refresh", "{}");
        }
        Path config = Files.writeString(
                folder.resolve("curator.yml"),
                "client: {hosts: [%s], port: %d}"
                        .formatted(gateway.url().getHost(), gateway.url().getPort()));
        Path actions = Files.writeString(folder.resolve("actions.yml"), """
                actions:
                  1:
                    action: delete_indices
                    filters:
                      - {filtertype: pattern, kind: prefix, value: %s}
                      - {filtertype: age, source: name, timestring: '%%Y-%%m-%%d', direction: older, unit: days, unit_count: 30}
                      - {filtertype: age, source: creation_date, direction: younger, unit: days, unit_count: 1}
                """.formatted(prefix));
        programs.run(command(DEBIAN_PYTHON, DEBIAN.resolve("bin/curator"), "--config", config, actions));
        assertThat(gateway.require("GET", "/" + prefix + "*", "").body().fieldNames())
                .toIterable()
                .containsExactly(prefix + today);
    }

    private ProcessBuilder command(Object... words) {
        var command =
                new ProcessBuilder(List.of(words).stream().map(String::valueOf).toList()).directory(folder.toFile());
        command.environment().put("TOOLS", TOOLS.toString());
        command.environment()
                .put(
                        "LD_LIBRARY_PATH",
                        String.join(
                                ":",
                                LIBRARIES.toString(),
                                DEBIAN + "/lib/syslog-ng",
                                DEBIAN + "/../lib/x86_64-linux-gnu"));
        if (words[0].toString().equals(DEBIAN_PYTHON)) {
            command.environment().put("PYTHONPATH", DEBIAN + "/lib/python3/dist-packages");
        }
        return command;
    }
}
