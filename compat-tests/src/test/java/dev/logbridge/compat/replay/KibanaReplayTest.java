package dev.logbridge.compat.replay;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Comparison;
import dev.logbridge.compat.support.Fixtures;
import dev.logbridge.compat.support.Servers;
import dev.logbridge.compat.support.Verdict;
import dev.logbridge.gateway.compare.Question;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;

/** Puts the recorded Kibana requests to both servers. The property {@code case} picks some by their printed title. */
public class KibanaReplayTest {
    private static final Pattern PICKED = Pattern.compile(System.getProperty("case", ""));

    @Test
    void everyRecordedRequestMatches() throws IOException {
        List<JsonNode> recordings = Fixtures.sharedLines("kibana/search-requests.ndjson");
        Path data = Fixtures.shared("kibana/data");
        Comparison servers = Servers.comparison();
        servers.onBoth(backend -> loadSamples(backend, data));
        var tally = new TreeMap<String, Map<Verdict.Outcome, Integer>>();
        var unmatched = new ArrayList<Integer>();
        for (int line = 1; line <= recordings.size(); line++) {
            JsonNode recording = recordings.get(line - 1);
            String client = recording.path("client").asText();
            String title = "line " + line + ", " + client + ", "
                    + recording.path("scenario").asText();
            if (PICKED.matcher(title).find()) {
                Verdict verdict = replay(servers, recording);
                tally.computeIfAbsent(client, _ -> new TreeMap<>()).merge(verdict.outcome(), 1, Integer::sum);
                if (verdict.outcome() != Verdict.Outcome.MATCHED) {
                    unmatched.add(line);
                    System.out.println(verdict.outcome() + " " + title + "\n  " + verdict.describe());
                }
            }
        }
        tally.forEach((client, outcomes) -> System.out.println(client + ": " + outcomes));
        assertThat(tally).isNotEmpty();
        assertThat(unmatched).as("lines whose requests do not match").isEmpty();
    }

    private static Verdict replay(Comparison servers, JsonNode recording) {
        // Other tests' indices may be present, so a request for all indices becomes one for all sample indices.
        String target =
                recording.path("path").asText().replaceFirst("^(/|/_resolve/index/)\\*(?=[/?]|$)", "$1*_sample_data_*");
        var question = new Question(
                recording.path("method").asText(),
                target,
                recording.path("body").asText(""));
        var headers = new HashMap<String, String>();
        recording.path("headers").forEachEntry((name, value) -> headers.put(name, value.asText()));
        return recording.path("client").asText().startsWith("kibana-8")
                ? new Kibana8(servers).ask(question, headers)
                : servers.ask(question, question, headers);
    }

    public static void loadSamples(Backend backend, Path data) {
        for (String name : List.of("logs", "flights")) {
            try (InputStream bulk = new GZIPInputStream(Files.newInputStream(data.resolve(name + ".bulk.ndjson.gz")))) {
                String documents = new String(bulk.readAllBytes(), StandardCharsets.UTF_8);
                for (String product : List.of("kibana", "opensearch_dashboards")) {
                    String index = "/" + product + "_sample_data_" + name;
                    if (backend.send("GET", index + "/_count")
                                    .body()
                                    .path("count")
                                    .asLong()
                            == 0) {
                        backend.send("DELETE", index);
                        backend.require("PUT", index, Files.readString(data.resolve(name + ".index.json")));
                        backend.require("POST", index + "/_bulk?refresh=true", documents);
                    }
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
