package dev.logbridge.gateway.compare;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Stream;

/** Rewrites a search so that Elasticsearch's estimates become exact on test-sized data, and its cut-offs wider. */
final class Sharpening {
    static final int MOST_TOP_HITS = 100;

    /** How far, in percentage points of rank, a percentile of many values may lie from the exact one. */
    static final double RANK_MARGIN = 0.5;

    static final int HIGHEST_PRECISION_THRESHOLD = 40_000;

    /** A t-digest keeps every value by itself while it has fewer than this many. */
    private static final int COMPRESSION = 200_000;

    private static final List<Double> DEFAULT_PERCENTS = List.of(1.0, 5.0, 25.0, 50.0, 75.0, 95.0, 99.0);

    private Sharpening() {}

    static void apply(ObjectNode body) {
        body.put("size", 0).remove(List.of("from", "search_after", "collapse"));
        sharpenAll(Definition.childrenOf(body));
    }

    private static void sharpenAll(JsonNode siblings) {
        siblings.fieldNames()
                .forEachRemaining(name -> Definition.find(siblings, name).ifPresent(Sharpening::sharpen));
    }

    private static void sharpen(Definition definition) {
        sharpenAll(definition.children());
        if (!(definition.options() instanceof ObjectNode options)) {
            return;
        }
        switch (definition.kind()) {
            case "terms", "significant_terms", "significant_text" -> {
                options.put("size", 2 * options.path("size").asLong(10) + 20);
                options.put("shard_size", 100_000);
            }
            case "top_hits" -> options.put("size", MOST_TOP_HITS).remove("from");
            case "cardinality" -> options.put("precision_threshold", HIGHEST_PRECISION_THRESHOLD);
            case "median_absolute_deviation" -> options.put("compression", COMPRESSION);
            case "percentile_ranks" -> keepEveryValue(options);
            case "percentiles" -> {
                keepEveryValue(options);
                addNeighbours(options);
            }
            default -> {}
        }
    }

    private static void keepEveryValue(ObjectNode options) {
        options.put("keyed", true).remove("hdr");
        options.putObject("tdigest").put("compression", COMPRESSION);
    }

    private static void addNeighbours(ObjectNode options) {
        List<Double> asked = options.has("percents")
                ? options.get("percents").valueStream().map(JsonNode::asDouble).toList()
                : DEFAULT_PERCENTS;
        ArrayNode percents = options.putArray("percents");
        asked.stream()
                .flatMap(percent -> Stream.of(below(percent), percent, above(percent)))
                .distinct()
                .forEach(percents::add);
    }

    static double below(double percent) {
        return Math.max(0, percent - RANK_MARGIN);
    }

    static double above(double percent) {
        return Math.min(100, percent + RANK_MARGIN);
    }
}
