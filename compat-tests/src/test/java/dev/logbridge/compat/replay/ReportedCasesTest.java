package dev.logbridge.compat.replay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Dataset;
import dev.logbridge.compat.support.Fixtures;
import dev.logbridge.compat.support.Servers;
import dev.logbridge.compat.support.Verdict;
import dev.logbridge.gateway.compare.Answer;
import dev.logbridge.gateway.compare.Question;
import dev.logbridge.gateway.compare.Reference;
import dev.logbridge.gateway.compare.ReplyComparison;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Faults that users reported in other gateways, each with Elasticsearch's recorded answer. */
class ReportedCasesTest {
    @TestFactory
    Stream<DynamicTest> givesTheRecordedAnswer() throws IOException {
        return Fixtures.sharedLines("reported-cases.ndjson").stream()
                .map(example ->
                        DynamicTest.dynamicTest(example.path("name").asText(), () -> check((ObjectNode) example)));
    }

    private static void check(ObjectNode example) {
        Backend logbridge = Servers.logbridge();
        String index = example.path("name").asText();
        var recorded = (ObjectNode) example.get("elasticsearch_7_10_2");
        if (example.get("we_differ") instanceof ObjectNode ours) {
            recorded.setAll(ours.<ObjectNode>without("why"));
        }
        try {
            new Dataset(example).load(logbridge, index);
            JsonNode body = example.get("body");
            var question = Question.post(
                    "/" + index + "/" + example.path("endpoint").asText(), body.isEmpty() ? "" : body.toString());
            Answer actual = logbridge.send(question, Map.of());
            if (actual.body() instanceof ObjectNode reply) {
                reply.remove("took");
            }
            var expected = new Answer(200, recorded);
            new Verdict(expected, actual, ReplyComparison.compare(question, expected, actual, Reference.UNAVAILABLE))
                    .requireMatch(index);
        } finally {
            logbridge.send("DELETE", "/" + index);
        }
    }
}
