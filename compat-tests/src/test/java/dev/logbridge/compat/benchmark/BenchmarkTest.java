package dev.logbridge.compat.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.compat.support.Fixtures;
import dev.logbridge.gateway.compare.Answer;
import dev.logbridge.gateway.compare.Question;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BenchmarkTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void aCorpusRepeatsAndSpansAWeek(Corpus.Kind kind) {
        byte[] bulk = kind.of(2000, 1).bulk(0, 2000);
        assertThat(bulk)
                .isEqualTo(kind.of(2000, 1).bulk(0, 2000))
                .isNotEqualTo(kind.of(2000, 2).bulk(0, 2000));
        List<String> days = new String(bulk, StandardCharsets.UTF_8)
                .lines()
                .map(Fixtures::parse)
                .filter(line -> line.has("@timestamp"))
                .map(log -> log.get("@timestamp").asText().substring(0, 10))
                .toList();
        assertThat(days).hasSize(2000);
        assertThat(Set.copyOf(days)).hasSize(7);
    }

    @ParameterizedTest
    @EnumSource
    void everyRequestIsNewAndHasNoPlaceholderLeft(Corpus.Kind kind) {
        var searches = new Searches(kind.of(2000, 1), "logs");
        Workload workload = kind.workload();
        for (Map<String, JsonNode> queries : List.of(workload.discover(), workload.lookups(), workload.queries())) {
            queries.forEach((title, query) -> assertThat(
                            searches.search(title, Searches.lookup(query), 0).body())
                    .doesNotContain("$")
                    .isEqualTo(searches.search(title, Searches.lookup(query), 0).body())
                    .isNotEqualTo(
                            searches.search(title, Searches.lookup(query), 1).body()));
        }
    }

    @Test
    void ratiosAreAgainstTheFasterPeerAndAWrongAnswerEarnsNone() throws IOException {
        var results = new EnumMap<Contender, Results>(Contender.class);
        results.put(Contender.LOGBRIDGE, saved("ours", row("a", 10, 1), row("b", 5, 1), row("wrong", 1, 2)));
        results.put(Contender.ELASTICSEARCH, saved("first", row("a", 20, 1), row("b", 90, 1), row("wrong", 99, 1)));
        results.put(Contender.OPENSEARCH, saved("second", row("a", 70, 1), row("b", 40, 1), row("wrong", 99, 1)));
        var report = new Report(results, Set.of(Table.Group.QUERIES));
        assertThat(report.markdown())
                .contains("| Query families, never seen before | 4.00x (2 of 3 rows) | a: 2.00x |")
                .contains("wrong: /hits/total: expected 1, got 2");
        assertThat(report.isClean()).isFalse();
    }

    private Results saved(String name, Measurement... rows) throws IOException {
        var results = new Results(folder.resolve(name));
        Arrays.stream(rows).forEach(results::add);
        results.save();
        return new Results(folder.resolve(name));
    }

    private static Measurement row(String title, double millis, int total) {
        var answer = new Answer(200, Fixtures.parse("{\"hits\":{\"total\":" + total + "}}"));
        var sample = Measurement.Sample.of(Question.post("/logs/_search", "{}"), answer);
        return new Measurement(Table.QUERIES, title, millis, "", List.of(sample));
    }
}
