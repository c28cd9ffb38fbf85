package dev.logbridge.compat.documents;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.compat.support.Comparison;
import dev.logbridge.compat.support.Fixtures;
import dev.logbridge.compat.support.Servers;
import dev.logbridge.compat.support.Verdict;
import dev.logbridge.gateway.compare.Question;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Puts what two UIs sent, from a fresh start to saving objects, to both servers under index names of its own. */
class SavedObjectsReplayTest {
    private static final Pattern INDEX_NAME =
            Pattern.compile("\\.kibana|(?:kibana|opensearch_dashboards)_sample_data_");

    /** Requests about the server or all of its indices, which other tests share. */
    private static final Pattern SERVER_WIDE = Pattern.compile("/(_nodes|(_resolve/index/)?\\*(/|\\?|$))");

    private static final String IDENTITY =
            "filter_path=-*.settings.index.uuid,-*.settings.index.creation_date,-*.settings.index.routing";

    private final Comparison servers = Servers.comparison();
    private final String prefix = Servers.uniqueName();

    @ParameterizedTest
    @ValueSource(strings = {"osd-2.8", "kibana-6.8"})
    void everyExchangeMatches(String client) throws IOException {
        var mismatches = new ArrayList<String>();
        int asked = 0;
        for (JsonNode exchange : recording(client)) {
            if (!SERVER_WIDE.matcher(exchange.path("path").asText()).lookingAt()) {
                Question question = question(exchange);
                Verdict verdict = servers.ask(question);
                asked++;
                if (!verdict.differences().isEmpty()) {
                    mismatches.add(question.method() + " " + question.target() + "\n  " + verdict.describe());
                }
            }
        }
        servers.onBoth(server -> server.send("DELETE", "/" + prefix + "*"));
        servers.onBoth(server -> server.send("DELETE", "/_template/*" + prefix + "*"));
        System.out.println(client + ": " + (asked - mismatches.size()) + " of " + asked + " exchanges match");
        assertThat(asked).isGreaterThan(40);
        assertThat(mismatches).isEmpty();
    }

    private Question question(JsonNode exchange) {
        String method = exchange.path("method").asText();
        String target = renamed(exchange.path("path").asText());
        String body = renamed(exchange.path("request_body").asText(""));
        if (target.contains("/_bulk")) {
            body = wholeItems(body);
            target += (target.contains("?") ? "&" : "?") + (body.contains("\"_id\"") ? "" : "filter_path=-items.*._id");
        } else if (method.equals("GET") && target.lastIndexOf('/') == 0) {
            target += (target.contains("?") ? "&" : "?") + IDENTITY;
        }
        return new Question(method, target, body);
    }

    private String renamed(String text) {
        return INDEX_NAME.matcher(text).replaceAll(prefix + "$0");
    }

    /** Long bodies were cut when they were recorded. */
    private static String wholeItems(String bulk) {
        List<String> lines = bulk.substring(0, bulk.lastIndexOf('\n')).lines().toList();
        return String.join("\n", lines.subList(0, lines.size() / 2 * 2)) + "\n";
    }

    private static List<JsonNode> recording(String client) throws IOException {
        Path file = Fixtures.shared("kibana/" + client + "-startup-and-saved-objects.ndjson.gz");
        try (InputStream lines = new GZIPInputStream(Files.newInputStream(file))) {
            return new String(lines.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .map(Fixtures::parse)
                    .toList();
        }
    }
}
