package dev.logbridge.compat.aggregations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.compat.support.Dataset;
import dev.logbridge.compat.support.Fixtures;
import dev.logbridge.compat.support.Servers;
import dev.logbridge.gateway.compare.Question;
import java.time.Instant;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LargeAggregationsTest {
    private static final int LOGS = 4_000;
    private static final long CENTURY_MILLIS = 100L * 365 * 86_400_000;
    private static final String INDEX = Servers.uniqueName();

    @BeforeAll
    static void load() {
        var definition = (ObjectNode) Fixtures.parse("""
                {"mappings": {"properties": {"time": {"type": "date"}, "user": {"type": "keyword"}}}}""");
        var random = new Random(1);
        for (int i = 0; i < LOGS; i++) {
            definition
                    .withArrayProperty("docs")
                    .addObject()
                    .put(
                            "time",
                            Instant.ofEpochMilli(random.nextLong(CENTURY_MILLIS) - CENTURY_MILLIS / 3)
                                    .toString())
                    .put("user", "u" + random.nextInt(500))
                    .put("size", random.nextInt(100));
        }
        Servers.comparison().onBoth(backend -> new Dataset(definition).load(backend, INDEX));
    }

    @AfterAll
    static void delete() {
        Servers.comparison().onBoth(backend -> backend.send("DELETE", "/" + INDEX));
    }

    @ParameterizedTest
    @CsvSource({
        "calendar_interval, 1h, Australia/Lord_Howe",
        "calendar_interval, 1d, America/Sao_Paulo",
        "calendar_interval, 1M, Pacific/Apia",
        "fixed_interval, 17m, Europe/Berlin"
    })
    void roundsACenturyOfClockChanges(String option, String interval, String zone) {
        requireMatch("""
                {"date_histogram": {"field": "time", "%s": "%s", "time_zone": "%s", "min_doc_count": 1}}""".formatted(option, interval, zone));
    }

    @Test
    void findsTheDeviationOfEachOfManyBuckets() {
        requireMatch("""
                {"terms": {"field": "user", "size": 500}, "aggs": {"m": {"median_absolute_deviation": {"field": "size"}}}}""");
    }

    @Test
    void sendsNoMoreStatementsForMoreBuckets() {
        String tree = """
                {"terms": {"field": "user", "size": %d}, "aggs": {"h": {"histogram": {"field": "size", "interval": 50},
                 "aggs": {"t": {"terms": {"field": "size", "size": 1}, "aggs": {"m": {"max": {"field": "time"}}}}}}}}""";
        JsonNode few = post("/_logbridge/explain", tree.formatted(2)).path("statements");
        JsonNode many = post("/_logbridge/explain", tree.formatted(400)).path("statements");
        assertThat(many).hasSameSizeAs(few).hasSizeBetween(3, 4);
    }

    @Test
    void scalesARandomSampleUpToAllTheLogs() {
        String sampler = """
                {"random_sampler": {"probability": 0.25, "seed": 3}, "aggs": {"n": {"value_count": {"field": "size"}},
                 "h": {"histogram": {"field": "size", "interval": 100}}, "m": {"avg": {"field": "size"}}}}""";
        JsonNode sample = post("/_search", sampler).at("/aggregations/a");
        long size = sample.path("doc_count").asLong();
        assertThat(size).isCloseTo(LOGS / 4, withinPercentage(15));
        assertThat(sample.at("/n/value").asLong()).isEqualTo(4 * size);
        assertThat(sample.at("/h/buckets/0/doc_count").asLong()).isEqualTo(4 * size);
        assertThat(sample.at("/m/value").asDouble()).isCloseTo(49.5, withinPercentage(10));
        assertThat(post("/_search", sampler).at("/aggregations/a")).isEqualTo(sample);
    }

    private static String search(String aggregation) {
        return "{\"size\": 0, \"aggs\": {\"a\": " + aggregation + "}}";
    }

    private static JsonNode post(String endpoint, String aggregation) {
        return Servers.logbridge()
                .require("POST", "/" + INDEX + endpoint, search(aggregation))
                .body();
    }

    private static void requireMatch(String aggregation) {
        Servers.comparison()
                .ask(Question.post("/" + INDEX + "/_search", search(aggregation)))
                .requireMatch(aggregation);
    }
}
