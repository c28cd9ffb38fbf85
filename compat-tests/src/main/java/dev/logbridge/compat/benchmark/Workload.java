package dev.logbridge.compat.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;

/**
 * What is asked of a corpus, read from the resource of its name. Each map goes from a row's title to a part of a
 * search body, in which {@code $name} stands for a filter value, and {@code $from} and {@code $to} for the window.
 *
 * @param index the body that creates the index
 * @param panels the query and aggregations of each panel of one dashboard
 * @param discover queries, asked for 500 hits and a histogram
 * @param lookups queries, asked for 500 hits
 * @param queries one of each query family, asked for a count and 20 hits
 * @param aggregations one of each kind, over fields with few values
 * @param wideAggregations the same, over the field with the most values
 */
record Workload(
        JsonNode index,
        Map<String, JsonNode> panels,
        Map<String, JsonNode> discover,
        Map<String, JsonNode> lookups,
        Map<String, JsonNode> queries,
        Map<String, JsonNode> aggregations,
        Map<String, JsonNode> wideAggregations) {

    static Workload read(String resource) {
        try (InputStream file = Objects.requireNonNull(Workload.class.getResourceAsStream(resource), resource)) {
            return Json.MAPPER.readValue(file, Workload.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
