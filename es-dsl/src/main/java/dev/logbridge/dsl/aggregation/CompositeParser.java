package dev.logbridge.dsl.aggregation;

import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.Scalar;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the {@code composite} aggregation. */
final class CompositeParser {
    /** Options of the aggregations of the same names, which a source does not take. */
    private static final List<String> FOREIGN = List.of(
            "size",
            "shard_size",
            "min_doc_count",
            "shard_min_doc_count",
            "include",
            "exclude",
            "missing",
            "extended_bounds",
            "hard_bounds",
            "keyed");

    private enum MissingOrder {
        DEFAULT,
        FIRST,
        LAST
    }

    private CompositeParser() {}

    static BucketSpec parse(JsonObject body) {
        JsonValue given = body.get("sources").orElseThrow(() -> RequestException.illegalArgument("Required [sources]"));
        List<BucketSpec.CompositeSource> sources =
                given.oneOrMany().stream().map(CompositeParser::source).toList();
        if (sources.isEmpty()) {
            throw given.invalid("Composite [sources] cannot be null or empty");
        }
        var names = new HashSet<String>();
        for (BucketSpec.CompositeSource source : sources) {
            if (!names.add(source.name())) {
                throw given.invalid("Composite source names must be unique, found duplicates: [" + source.name() + "]");
            }
        }
        return new BucketSpec.Composite(
                sources,
                Options.atLeast(body, "size", 1, 10),
                body.get("after").map(after -> after(after, sources)).orElse(List.of()));
    }

    private static List<Optional<Scalar>> after(JsonValue value, List<BucketSpec.CompositeSource> sources) {
        JsonObject after = value.object();
        if (value.node().size() != sources.size()) {
            throw Options.rejected(
                    "[after] has " + value.node().size() + " value(s) but [sources] has " + sources.size());
        }
        return sources.stream()
                .map(source -> {
                    Optional<Scalar> key = after.get(source.name()).map(JsonValue::scalar);
                    if (!after.has(source.name())) {
                        throw Options.rejected("Missing value for [after." + source.name() + "]");
                    }
                    if (key.isEmpty() && !source.missingBucket()) {
                        throw Options.rejected(
                                "Invalid value for [after." + source.name() + "], expected comparable, got [null]");
                    }
                    return key;
                })
                .toList();
    }

    private static BucketSpec.CompositeSource source(JsonValue value) {
        Map.Entry<String, JsonValue> named = onlyEntry(value);
        Map.Entry<String, JsonValue> typed = onlyEntry(named.getValue());
        JsonObject body = typed.getValue().object();
        for (String key : FOREIGN) {
            if (body.has(key)) {
                throw typed.getValue().invalid("unknown field [" + key + "]");
            }
        }
        boolean descending = body.get("order").map(Options::descending).orElse(false);
        boolean missingBucket = body.bool("missing_bucket", false);
        boolean missingFirst = switch (body.get("missing_order")
                .map(order -> order.oneOf(MissingOrder.class))
                .orElse(MissingOrder.DEFAULT)) {
            case DEFAULT -> !descending;
            case FIRST -> true;
            case LAST -> false;
        };
        var rest = Json.MAPPER.createObjectNode();
        body.rest().forEach((key, option) -> rest.set(key, option.node()));
        BucketSpec.Combinable keys =
                Options.read(new JsonValue(rest, typed.getValue().path()), options -> switch (typed.getKey()) {
                    case "terms" -> TermsParser.terms(options);
                    case "histogram" -> HistogramParser.numbers(options);
                    case "date_histogram" -> HistogramParser.dates(options);
                    case "geotile_grid" -> GeoBucketParser.grid(options, true);
                    default -> throw named.getValue().invalid("invalid source type: " + typed.getKey());
                });
        return new BucketSpec.CompositeSource(named.getKey(), keys, descending, missingBucket, missingFirst);
    }

    private static Map.Entry<String, JsonValue> onlyEntry(JsonValue value) {
        var entries = value.object().rest();
        if (entries.size() != 1) {
            throw value.invalid("expected an object with one key");
        }
        return entries.firstEntry();
    }
}
