package dev.logbridge.gateway.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.document.Write;
import dev.logbridge.dsl.document.WriteAction;
import dev.logbridge.dsl.document.WriteCondition;
import dev.logbridge.dsl.document.WriteKind;
import dev.logbridge.gateway.StartupException;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.translator.document.DocumentWriter;
import dev.logbridge.translator.document.Refresh;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Fills an index with a day of made-up logs. */
final class Demo {
    static final String INDEX = "demo-logs";

    private static final int LOGS = 20_000;
    private static final List<String> SERVICES = List.of("checkout", "search", "cart", "payment", "catalog");
    private static final List<String> FAULTS =
            List.of("connection reset by peer", "upstream timed out", "disk is full");

    private Demo() {}

    static void load(DocumentWriter writer, Instant now) {
        var random = new Random(1);
        var action = WriteAction.of(WriteKind.INDEX, INDEX, null, "", WriteCondition.NONE);
        var writes = new ArrayList<Write>();
        for (int i = 0; i < LOGS; i++) {
            Instant time = now.minus(Duration.ofDays(1).dividedBy(LOGS).multipliedBy(i));
            writes.add(Write.Put.of(action, log(time, random).toString().getBytes(StandardCharsets.UTF_8)));
        }
        try {
            // The first goes alone, because a single write fails with its reason where a bulk only reports it.
            writer.single(writes.getFirst(), Refresh.NONE);
            writer.bulk(writes.subList(1, LOGS), Refresh.parse("true"));
        } catch (RequestException | PlatformException e) {
            throw new StartupException("The demo logs were not stored: " + e.getMessage(), e);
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
