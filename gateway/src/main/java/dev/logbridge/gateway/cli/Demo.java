package dev.logbridge.gateway.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.StartupException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;

/** Fills an index with a day of made-up logs, through the same API as any shipper. */
final class Demo {
    static final String INDEX = "demo-logs";

    private static final int LOGS = 20_000;
    private static final List<String> SERVICES = List.of("checkout", "search", "cart", "payment", "catalog");
    private static final List<String> FAULTS =
            List.of("connection reset by peer", "upstream timed out", "disk is full");

    private Demo() {}

    static void load(URI gateway, Instant now) throws InterruptedException {
        var random = new Random(1);
        var bulk = new StringBuilder();
        for (int i = 0; i < LOGS; i++) {
            Instant time = now.minus(Duration.ofDays(1).dividedBy(LOGS).multipliedBy(i));
            bulk.append("{\"index\":{}}\n").append(log(time, random)).append('\n');
        }
        HttpRequest request = HttpRequest.newBuilder(
                        gateway.resolve("/" + INDEX + "/_bulk?refresh=true&filter_path=errors,error,items.*.error"))
                .header("Content-Type", "application/x-ndjson")
                .timeout(Duration.ofMinutes(2))
                .POST(HttpRequest.BodyPublishers.ofString(bulk.toString()))
                .build();
        try (HttpClient client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .build()) {
            String reply =
                    client.send(request, HttpResponse.BodyHandlers.ofString()).body();
            if (Json.MAPPER.readTree(reply).path("errors").asBoolean(true)) {
                throw new StartupException("The demo logs were not stored: "
                        + Json.MAPPER.readTree(reply).findPath("error"));
            }
        } catch (IOException e) {
            throw new StartupException("The demo logs were not stored: " + e, e);
        }
    }

    private static ObjectNode log(Instant time, Random random) {
        String service = SERVICES.get(random.nextInt(SERVICES.size()));
        boolean failed = random.nextInt(service.equals("payment") ? 8 : 40) == 0;
        long millis = Math.round((failed ? 400 : 40) * Math.exp(random.nextGaussian()));
        return Json.MAPPER
                .createObjectNode()
                .put("@timestamp", time.toString())
                .put("level", failed ? "error" : "info")
                .put("service", service)
                .put("host", "node-" + random.nextInt(12))
                .put("status", failed ? 503 : 200)
                .put("duration_ms", millis)
                .put(
                        "message",
                        failed
                                ? "Request failed: " + FAULTS.get(random.nextInt(FAULTS.size()))
                                : "Request completed in " + millis + " ms");
    }

    static String invitation(URI gateway) {
        return """
                The index %s holds generated logs. Count the errors of each service:

                  curl '%s/%s/_search?q=level:error&pretty' -H 'Content-Type: application/json' \\
                    -d '{"size": 1, "aggs": {"services": {"terms": {"field": "service.keyword"}}}}'
                """.formatted(INDEX, gateway, INDEX);
    }
}
