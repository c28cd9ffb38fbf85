package dev.logbridge.dsl.aggregation;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.QueryParser;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads bucket aggregations. */
final class BucketParser {
    private static final int MAX_ADJACENCY_FILTERS = 100;

    private BucketParser() {}

    /** Null if the type is not a bucket aggregation's. */
    static @Nullable BucketSpec parse(String name, String type, JsonObject body) {
        return switch (type) {
            case "terms" -> TermsParser.terms(body);
            case "multi_terms" -> TermsParser.multiTerms(body);
            case "rare_terms" -> TermsParser.rareTerms(body);
            case "significant_terms" -> TermsParser.significant(body, false);
            case "significant_text" -> TermsParser.significant(body, true);
            case "histogram" -> HistogramParser.numbers(body);
            case "date_histogram" -> HistogramParser.dates(body);
            case "auto_date_histogram" -> HistogramParser.autoDates(body);
            case "range", "date_range" -> {
                boolean dates = type.equals("date_range");
                ValuesSource source = dates ? ValuesSource.parseWithZone(body) : ValuesSource.parse(body);
                yield new BucketSpec.Ranges(source, dates, ranges(name, body, false), body.bool("keyed", false));
            }
            case "ip_range" ->
                new BucketSpec.IpRanges(ValuesSource.parse(body), ranges(name, body, true), body.bool("keyed", false));
            case "ip_prefix" -> ipPrefix(body);
            case "geo_distance" -> GeoBucketParser.distance(body, ranges(name, body, false));
            case "geohash_grid", "geotile_grid" -> GeoBucketParser.grid(body, type.equals("geotile_grid"));
            case "filter" -> {
                body.rest();
                yield new BucketSpec.Filtered(QueryParser.parse(body.value()));
            }
            case "filters" -> filters(body);
            case "adjacency_matrix" -> adjacencyMatrix(body);
            case "missing" -> new BucketSpec.Missing(ValuesSource.parse(body));
            case "global" -> new BucketSpec.Global();
            case "composite" -> CompositeParser.parse(body);
            case "nested" -> new BucketSpec.Nested(body.require("path").text());
            case "reverse_nested" -> new BucketSpec.ReverseNested(body.text("path", ""));
            case "sampler" -> new BucketSpec.Sampler(Options.atLeast(body, "shard_size", 1, 100), null, 0);
            case "diversified_sampler" -> {
                body.ignore("execution_hint");
                yield new BucketSpec.Sampler(
                        Options.atLeast(body, "shard_size", 1, 100),
                        ValuesSource.parse(body),
                        Options.atLeast(body, "max_docs_per_value", 1, 1));
            }
            case "random_sampler" -> randomSampler(body);
            default -> null;
        };
    }

    private static List<BucketSpec.Range> ranges(String name, JsonObject body, boolean masks) {
        List<BucketSpec.Range> ranges = body.get("ranges").map(JsonValue::oneOrMany).orElse(List.of()).stream()
                .map(value -> Options.read(
                        value,
                        range -> new BucketSpec.Range(
                                range.get("key").map(JsonValue::text).orElse(null),
                                range.get("from").map(JsonValue::scalar).orElse(null),
                                range.get("to").map(JsonValue::scalar).orElse(null),
                                masks ? range.get("mask").map(JsonValue::text).orElse(null) : null)))
                .toList();
        if (ranges.isEmpty()) {
            throw Options.rejected("No [ranges] specified for the [" + name + "] aggregation");
        }
        return ranges;
    }

    private static BucketSpec ipPrefix(JsonObject body) {
        boolean ipv6 = body.bool("is_ipv6", false);
        body.require("prefix_length");
        return new BucketSpec.IpPrefix(
                ValuesSource.parse(body),
                Options.between(body, "prefix_length", 0, ipv6 ? 128 : 32, 0),
                ipv6,
                body.bool("append_prefix_length", false),
                body.bool("keyed", false),
                Options.atLeast(body, "min_doc_count", 1, 1));
    }

    private static BucketSpec filters(JsonObject body) {
        JsonValue given = body.get("filters").orElseThrow(() -> noFilters());
        List<BucketSpec.NamedQuery> filters = given.isArray()
                ? IntStream.range(0, given.node().size())
                        .mapToObj(i -> new BucketSpec.NamedQuery(
                                Integer.toString(i),
                                QueryParser.parse(new JsonValue(given.node().get(i), given.path() + "[" + i + "]"))))
                        .toList()
                : namedQueries(given);
        if (filters.isEmpty()) {
            throw noFilters();
        }
        String otherKey = body.text("other_bucket_key", "_other_");
        boolean other = body.bool("other_bucket", body.has("other_bucket_key"));
        boolean keyed = body.bool("keyed", true);
        return new BucketSpec.Filters(filters, !given.isArray(), keyed && !given.isArray(), other ? otherKey : null);
    }

    private static RequestException noFilters() {
        return RequestException.illegalArgument("[filters] cannot be empty.");
    }

    private static List<BucketSpec.NamedQuery> namedQueries(JsonValue value) {
        return new TreeMap<>(value.object().rest())
                .entrySet().stream()
                        .map(entry -> new BucketSpec.NamedQuery(entry.getKey(), QueryParser.parse(entry.getValue())))
                        .toList();
    }

    private static BucketSpec adjacencyMatrix(JsonObject body) {
        List<BucketSpec.NamedQuery> filters = namedQueries(body.require("filters"));
        if (filters.isEmpty()) {
            throw noFilters();
        }
        if (filters.size() > MAX_ADJACENCY_FILTERS) {
            throw Options.rejected("Number of filters is too large, must be less than or equal to: ["
                    + MAX_ADJACENCY_FILTERS + "] but was [" + filters.size() + "].");
        }
        return new BucketSpec.AdjacencyMatrix(filters, body.text("separator", "&"));
    }

    private static BucketSpec randomSampler(JsonObject body) {
        JsonValue given = body.require("probability");
        double probability = given.number();
        if (!(probability > 0 && probability <= 0.5) && probability != 1) {
            throw given.invalid("[probability] must be between 0.0 and 0.5 or exactly 1.0, was [" + probability + "]");
        }
        // A log's place in the sample depends on the seed alone, as this option asks.
        body.ignore("shard_seed");
        return new BucketSpec.RandomSampler(
                probability, body.get("seed").map(JsonValue::intValue).orElse(null));
    }
}
