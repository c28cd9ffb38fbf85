package dev.logbridge.compat.migration;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.compat.support.Await;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Launch;
import dev.logbridge.compat.support.Server;
import dev.logbridge.compat.support.Servers;
import dev.logbridge.gateway.cli.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A gateway in front of an Elasticsearch, with the steps that an operator takes. */
record Stand(Backend elasticsearch, Backend gateway) {
    static final String BACKEND = "X-Logbridge-Backend";

    private static @Nullable Stand shared;

    record Reply(int status, String backend, JsonNode body, HttpResponse<byte[]> http) {
        String text() {
            return new String(http.body(), StandardCharsets.UTF_8);
        }

        String reason() {
            return body.at("/error/reason").asText();
        }
    }

    record Run(int exit, String output) {}

    static synchronized Stand shared() {
        if (shared == null) {
            Backend elasticsearch = Servers.elasticsearch();
            shared = new Stand(
                    elasticsearch,
                    launch(folder(), "upstream.url: " + elasticsearch.url()).backend());
        }
        return shared;
    }

    static Path folder() {
        return Servers.newFolder();
    }

    static Server launch(Path folder, String config) {
        try {
            return Launch.logbridge(folder, Launch.LIGHT_JVM, config);
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException("The gateway did not start", e);
        }
    }

    /** In the body, a single quote stands for a double one. */
    static Reply send(Backend server, String method, String target, String body, Map<String, String> headers) {
        HttpResponse<byte[]> http =
                server.exchange(method, target, headers, body.replace('\'', '"').getBytes(StandardCharsets.UTF_8));
        return new Reply(
                http.statusCode(),
                http.headers().firstValue(BACKEND).orElse(""),
                Backend.answer(http).body(),
                http);
    }

    Reply send(String method, String target, String body) {
        return send(gateway, method, target, body, Map.of());
    }

    Reply get(String target) {
        return send("GET", target, "");
    }

    Reply ok(String method, String target, String body) {
        return succeeded(send(method, target, body));
    }

    /** Around the gateway. */
    Reply direct(String method, String target, String body) {
        return succeeded(send(elasticsearch, method, target, body, Map.of()));
    }

    /** To ClickHouse alone, whatever the flags say. */
    Reply inClickHouse(String method, String target, String body) {
        return send(gateway, method, target, body, Map.of(BACKEND, "clickhouse"));
    }

    static Reply succeeded(Reply reply) {
        assertThat(reply.status()).as(reply::text).isLessThan(300);
        assertThat(reply.body().path("errors").asBoolean()).as(reply::text).isFalse();
        return reply;
    }

    Reply tryFlags(String pattern, String write, String read) {
        return send("PUT", "/_logbridge/routes/" + pattern, "{'write':'%s','read':'%s'}".formatted(write, read));
    }

    void flags(String pattern, String write, String read) {
        succeeded(tryFlags(pattern, write, read));
    }

    JsonNode route(String pattern) {
        return get("/_logbridge/routes/" + pattern).body().path(pattern);
    }

    void awaitReady(String pattern) {
        try {
            Await.until(
                    pattern + " is ready", () -> route(pattern).path("ready").asBoolean());
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError(route(pattern).toString(), e);
        }
    }

    /** The report's entry of this name in one of its lists. */
    JsonNode tally(String list, String name) {
        return get("/_logbridge/report")
                .body()
                .path(list)
                .valueStream()
                .filter(group -> group.path("name").asText().equals(name))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    /** Waits until this many shadow reads have had some outcome. */
    JsonNode awaitShadow(String pattern, int reads) {
        Await.until(reads + " reads of " + pattern + " are compared", () -> {
            JsonNode tally = tally("patterns", pattern);
            return Stream.of("compared", "unsettled", "skipped")
                            .mapToInt(what -> tally.path(what).asInt())
                            .sum()
                    >= reads;
        });
        return tally("patterns", pattern);
    }

    String[] arguments(String... first) {
        return Stream.concat(
                        Stream.of(first),
                        Stream.of(
                                "--from",
                                elasticsearch.url().toString(),
                                "--to",
                                gateway.url().toString()))
                .toArray(String[]::new);
    }

    /** Runs a command in this JVM. */
    Run command(String... arguments) {
        var output = new StringWriter();
        int exit = Main.commandLine()
                .setOut(new PrintWriter(output))
                .setErr(new PrintWriter(output))
                .execute(arguments(arguments));
        return new Run(exit, output.toString());
    }

    String migrate(String pattern) {
        Run run = command("migrate", pattern);
        assertThat(run.exit()).as(run.output()).isZero();
        return run.output();
    }

    /** Dual write, backfill, and then these flags. */
    void move(String pattern, String write, String read) {
        flags(pattern, "both", "elasticsearch");
        migrate(pattern);
        flags(pattern, write, read);
    }

    /** A new index in Elasticsearch, with logs a minute apart whose ids count from 0. */
    String index(String name, int logs) {
        direct(
                "PUT",
                "/" + name,
                "{'settings':{'number_of_replicas':0},'mappings':{'properties':{'level':{'type':'keyword'}}}}");
        if (logs > 0) {
            direct(
                    "POST",
                    "/" + name + "/_bulk?refresh",
                    IntStream.range(0, logs)
                            .mapToObj(n -> "{'index':{'_id':'%d'}}\n{'@timestamp':'%s','level':'%s','n':%d}\n"
                                    .formatted(
                                            n,
                                            Instant.parse("2024-01-01T00:00:00Z")
                                                    .plusSeconds(60L * n),
                                            n % 3 == 0 ? "error" : "info",
                                            n))
                            .collect(Collectors.joining()));
        }
        return name;
    }

    String index(int logs) {
        return index(Servers.uniqueName(), logs);
    }

    /** Every log's index, id, version, routing and source. */
    void assertSameLogs(String expression) {
        direct("POST", "/" + expression + "/_refresh", "");
        succeeded(inClickHouse("POST", "/" + expression + "/_refresh", ""));
        Map<String, JsonNode> expected = logs(expression, (target, body) -> direct("POST", target, body));
        assertThat(expected).isNotEmpty();
        assertThat(logs(expression, (target, body) -> succeeded(inClickHouse("POST", target, body))))
                .isEqualTo(expected);
    }

    private static Map<String, JsonNode> logs(String expression, BiFunction<String, String, Reply> server) {
        var logs = new TreeMap<String, JsonNode>();
        JsonNode page = server.apply(
                        "/" + expression + "/_search?scroll=1m", "{'size':5000,'version':true,'sort':'_doc'}")
                .body();
        while (!page.at("/hits/hits").isEmpty()) {
            for (JsonNode hit : page.at("/hits/hits")) {
                ((ObjectNode) hit).remove(List.of("sort", "_score"));
                assertThat(logs.put(
                                hit.path("_index").asText() + "/"
                                        + hit.path("_id").asText(),
                                hit))
                        .as("a duplicate")
                        .isNull();
            }
            page = server.apply("/_search/scroll", "{'scroll':'1m','scroll_id':" + page.path("_scroll_id") + "}")
                    .body();
        }
        return logs;
    }
}
