package dev.logbridge.dsl.aggregation;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.QueryParser;
import dev.logbridge.dsl.script.Script;
import java.util.List;
import java.util.Optional;

/** Reads the aggregations that make a bucket of each value. */
final class TermsParser {
    private TermsParser() {}

    static BucketSpec.Terms terms(JsonObject body) {
        return terms(body, List.of(ValuesSource.parse(body)), TermFilter.parse(body));
    }

    static BucketSpec multiTerms(JsonObject body) {
        List<ValuesSource> sources = body.require("terms").array().stream()
                .map(value -> Options.read(value, ValuesSource::parseWithZone))
                .toList();
        if (sources.size() < 2) {
            throw body.value().invalid("The [terms] parameter must have at least 2 terms");
        }
        Options.atLeast(body, "min_doc_count", 1, 1);
        return terms(body, sources, new TermFilter(null, null));
    }

    private static BucketSpec.Terms terms(JsonObject body, List<ValuesSource> sources, TermFilter filter) {
        body.ignore("execution_hint", "collect_mode");
        return new BucketSpec.Terms(
                sources,
                filter,
                thresholds(body, 1),
                BucketOrder.parse(body, BucketOrder.BY_COUNT),
                body.bool("show_term_doc_count_error", false));
    }

    static BucketSpec rareTerms(JsonObject body) {
        // The answer is exact, which meets any precision.
        body.ignore("precision");
        return new BucketSpec.RareTerms(
                ValuesSource.parse(body), TermFilter.parse(body), Options.between(body, "max_doc_count", 1, 100, 1));
    }

    static BucketSpec significant(JsonObject body, boolean ofText) {
        body.ignore("execution_hint");
        if (ofText) {
            body.refuse("source_fields");
            if (body.bool("filter_duplicate_text", false)) {
                throw RequestException.unsupported("[filter_duplicate_text] in [significant_text]");
            }
        }
        return new BucketSpec.SignificantTerms(
                ValuesSource.parse(body),
                ofText,
                TermFilter.parse(body),
                thresholds(body, 3),
                body.get("background_filter").map(QueryParser::parse).orElse(null),
                significance(body));
    }

    private static BucketSpec.Thresholds thresholds(JsonObject body, long minDocCount) {
        return new BucketSpec.Thresholds(
                Options.atLeast(body, "size", 1, 10),
                Options.atLeast(body, "shard_size", 1, 0),
                Options.count(body, "min_doc_count", minDocCount),
                Options.count(body, "shard_min_doc_count", 0));
    }

    private static Significance significance(JsonObject body) {
        body.refuse("p_value");
        Significance chosen = new Significance.Jlh();
        for (String name :
                List.of("jlh", "percentage", "mutual_information", "chi_square", "gnd", "script_heuristic")) {
            Optional<JsonValue> given = body.get(name);
            if (given.isPresent()) {
                chosen = Options.read(given.get(), options -> significance(name, options));
            }
        }
        return chosen;
    }

    private static Significance significance(String name, JsonObject options) {
        return switch (name) {
            case "percentage" -> new Significance.Percentage();
            case "mutual_information" ->
                new Significance.MutualInformation(options.bool("include_negatives", false), isSuperset(options));
            case "chi_square" ->
                new Significance.ChiSquare(options.bool("include_negatives", false), isSuperset(options));
            case "gnd" -> new Significance.NormalizedDistance(isSuperset(options));
            case "script_heuristic" -> new Significance.Scripted(Script.parse(options.require("script")));
            default -> new Significance.Jlh();
        };
    }

    private static boolean isSuperset(JsonObject options) {
        return options.bool("background_is_superset", true);
    }
}
