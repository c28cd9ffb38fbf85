package dev.logbridge.compat.generator;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Dataset;
import dev.logbridge.compat.support.Launch;
import dev.logbridge.compat.support.Project;
import dev.logbridge.compat.support.Server;
import dev.logbridge.compat.support.Servers;
import dev.logbridge.compat.support.Verdict;
import dev.logbridge.gateway.compare.Answer;
import dev.logbridge.gateway.compare.Question;
import dev.logbridge.gateway.compare.ReplyComparison;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The logs of one index are dealt out to three regions. A search over them must give what Elasticsearch gives for the one. */
class RegionGeneratorTest {
    private static final int REQUESTS = Integer.getInteger("requests", 90);
    private static final int PER_INDEX = 100;
    private static final List<RequestGenerator> GENERATORS = List.of(
            (dice, schema) -> new AggregationTrees(dice, schema).request(),
            (dice, schema) -> new AggregationTrees(dice, schema).request(),
            new HitGenerator());

    @Test
    void answersAsOneIndexWould() throws IOException, InterruptedException {
        Backend far = Servers.comparison().logbridge();
        String regions = "regions: [{name: eu, url: \"%1$s\"}, {name: us, url: \"%1$s\"}]".formatted(far.url());
        Path folder = Files.createTempDirectory("logbridge-regions");
        try (Server near = Launch.logbridge(folder, Launch.LIGHT_JVM, regions)) {
            int answered = 0;
            var failures = new ArrayList<String>();
            for (int sent = 0; sent < REQUESTS; sent += PER_INDEX) {
                long seed = Long.getLong("seed", 1) + sent / PER_INDEX;
                answered += round(near.backend(), far, seed, Math.min(PER_INDEX, REQUESTS - sent), failures);
            }
            assertThat(failures).isEmpty();
            assertThat(answered).isGreaterThan(REQUESTS / 2);
        } finally {
            Project.deleteTree(folder);
        }
    }

    private static int round(Backend near, Backend far, long seed, int count, List<String> failures) {
        var dice = new Dice(seed);
        var schema = new Schema(dice);
        String index = Servers.uniqueName();
        Backend elasticsearch = Servers.elasticsearch();
        schema.dataset().load(elasticsearch, index);
        share(schema.dataset(), 0).load(near, index);
        share(schema.dataset(), 1).load(far, index + "-eu");
        share(schema.dataset(), 2).load(far, index + "-us");
        int answered = 0;
        for (int i = 0; i < count; i++) {
            // This option counts in each index, so three indices rightly give more than one.
            String body = dice.pick(GENERATORS)
                    .request(dice, schema)
                    .without("terminate_after")
                    .toString();
            Question question = Question.post("/" + index + "/_search", body);
            Answer expected = elasticsearch.send(question, Map.of());
            Answer actual =
                    asOneIndex(near.send("POST", "/%1$s,eu:%1$s-eu,us:%1$s-u*/_search".formatted(index), body), index);
            var verdict =
                    new Verdict(expected, actual, ReplyComparison.compare(question, expected, actual, elasticsearch));
            if (RandomSearches.isFailure(verdict)) {
                failures.add("-Dseed=" + seed + ", request " + i + ": " + body + "\n  " + verdict.describe() + "\n");
            }
            answered += verdict.outcome() == Verdict.Outcome.MATCHED && expected.succeeded() ? 1 : 0;
        }
        List.of(elasticsearch, near, far).forEach(server -> server.require("DELETE", "/" + index + "*", ""));
        return answered;
    }

    private static Dataset share(Dataset whole, int part) {
        ObjectNode definition = whole.definition().deepCopy();
        JsonNode all = definition.path("docs");
        ArrayNode some = definition.putArray("docs");
        for (int i = part; i < all.size(); i += 3) {
            some.add(((ObjectNode) all.get(i)).put("_id", String.valueOf(i + 1)));
        }
        return new Dataset(definition);
    }

    private static Answer asOneIndex(Answer answer, String index) {
        ObjectNode body = (ObjectNode) answer.body();
        if (answer.succeeded()) {
            assertThat(body.remove("_clusters")).hasToString("{\"total\":3,\"successful\":3,\"skipped\":0}");
        }
        return Answer.of(answer.status(), "json", body.toString().replaceAll("(eu|us):" + index + "-(eu|us)", index));
    }
}
