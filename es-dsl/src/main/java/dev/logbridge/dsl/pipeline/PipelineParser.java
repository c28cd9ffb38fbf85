package dev.logbridge.dsl.pipeline;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.aggregation.Aggregations;
import dev.logbridge.dsl.pipeline.Pipeline.BucketSort;
import dev.logbridge.dsl.pipeline.Pipeline.GapPolicy;
import dev.logbridge.dsl.script.Script;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads pipeline aggregations. */
public final class PipelineParser {
    private static final List<Double> DEFAULT_PERCENTS = List.of(1.0, 5.0, 25.0, 50.0, 75.0, 95.0, 99.0);

    private static final Map<String, Function<JsonObject, Pipeline>> READERS = Map.ofEntries(
            series("derivative", SeriesParser::derivative),
            series("cumulative_sum", _ -> new SeriesFunction.CumulativeSum()),
            series("cumulative_cardinality", _ -> new SeriesFunction.CumulativeCardinality()),
            series("serial_diff", SeriesParser::serialDifference),
            series("moving_fn", SeriesParser::movingFunction),
            series("moving_avg", SeriesParser::movingAverage),
            series("normalize", SeriesParser::normalization),
            sibling("avg_bucket", _ -> Summary.Simple.AVG),
            sibling("sum_bucket", _ -> Summary.Simple.SUM),
            sibling("min_bucket", _ -> Summary.Simple.MIN),
            sibling("max_bucket", _ -> Summary.Simple.MAX),
            sibling("stats_bucket", _ -> Summary.Simple.STATS),
            sibling("extended_stats_bucket", PipelineParser::extendedStats),
            sibling("percentiles_bucket", PipelineParser::percentiles),
            Map.entry("bucket_script", body -> scripted(body, false)),
            Map.entry("bucket_selector", body -> scripted(body, true)),
            Map.entry("bucket_sort", PipelineParser::bucketSort));

    private PipelineParser() {}

    public static boolean handles(String type) {
        return READERS.containsKey(type);
    }

    public static Pipeline parse(String type, JsonValue body) {
        Function<JsonObject, Pipeline> reader = READERS.get(type);
        if (reader == null) {
            throw RequestException.unsupported("the [" + type + "] aggregation");
        }
        JsonObject options = body.object();
        Pipeline pipeline = reader.apply(options);
        options.finish();
        return pipeline;
    }

    /** Checks each pipeline's place and paths, once the whole tree has been read. */
    public static void validate(Aggregations root) {
        PipelineRules.check(root, null);
    }

    private static Map.Entry<String, Function<JsonObject, Pipeline>> series(
            String type, Function<JsonObject, SeriesFunction> function) {
        return Map.entry(type, body -> new Pipeline.Series(input(body), function.apply(body)));
    }

    private static Map.Entry<String, Function<JsonObject, Pipeline>> sibling(
            String type, Function<JsonObject, Summary> summary) {
        return Map.entry(type, body -> new Pipeline.Sibling(input(body), summary.apply(body)));
    }

    private static Pipeline.Input input(JsonObject body) {
        List<String> paths = body.require("buckets_path").texts();
        if (paths.size() != 1) {
            throw RequestException.validation("buckets_path must contain a single entry");
        }
        return new Pipeline.Input(BucketsPath.parse(paths.getFirst()), gaps(body), format(body));
    }

    private static GapPolicy gaps(JsonObject body) {
        return body.get("gap_policy")
                .map(policy -> {
                    if (policy.text().equals("keep_values")) {
                        throw RequestException.unsupported("the gap policy [keep_values]");
                    }
                    return policy.oneOf(GapPolicy.class);
                })
                .orElse(GapPolicy.SKIP);
    }

    private static @Nullable String format(JsonObject body) {
        return body.get("format").map(JsonValue::text).orElse(null);
    }

    private static Summary extendedStats(JsonObject body) {
        double sigma = body.get("sigma").map(JsonValue::number).orElse(2.0);
        if (sigma < 0) {
            throw RequestException.illegalArgument("sigma must be a non-negative double");
        }
        return new Summary.ExtendedStats(sigma);
    }

    private static Summary percentiles(JsonObject body) {
        List<Double> percents = body.get("percents")
                .map(given -> given.array().stream().map(JsonValue::number).toList())
                .orElse(DEFAULT_PERCENTS);
        if (!percents.stream().allMatch(percent -> percent >= 0 && percent <= 100)) {
            throw RequestException.illegalArgument(
                    "percents must only contain non-null doubles from 0.0-100.0 inclusive");
        }
        return new Summary.Percentiles(percents, body.bool("keyed", true));
    }

    private static Pipeline scripted(JsonObject body, boolean selects) {
        JsonValue paths = body.require("buckets_path");
        var variables = new LinkedHashMap<String, BucketsPath>();
        if (paths.isObject()) {
            paths.object().rest().forEach((name, path) -> variables.put(name, BucketsPath.parse(path.text())));
        } else {
            for (String path : paths.texts()) {
                variables.put(paths.isArray() ? "_value" + variables.size() : "_value", BucketsPath.parse(path));
            }
        }
        return new Pipeline.Scripted(
                variables, Script.parse(body.require("script")), gaps(body), selects ? null : format(body), selects);
    }

    private static Pipeline bucketSort(JsonObject body) {
        var orders = new ArrayList<BucketSort.Order>();
        for (JsonValue sort : body.get("sort").map(JsonValue::oneOrMany).orElse(List.of())) {
            if (sort.isObject()) {
                sort.object().rest().forEach((path, order) -> orders.add(order(path, order)));
            } else {
                orders.add(new BucketSort.Order(BucketsPath.parse(sort.text()), false));
            }
        }
        int from = body.intValue("from", 0);
        int size = body.intValue("size", Integer.MAX_VALUE);
        if (from < 0 || size <= 0) {
            throw body.value().invalid("[from] must not be negative and [size] must be positive");
        }
        if (orders.isEmpty() && from == 0 && !body.has("size")) {
            throw RequestException.validation(
                    "bucket_sort is configured to perform nothing. Please set either of [sort, size, from]");
        }
        return new BucketSort(orders, from, size, gaps(body));
    }

    private enum Direction {
        ASC,
        DESC
    }

    private static BucketSort.Order order(String path, JsonValue order) {
        Optional<JsonValue> direction = Optional.of(order);
        if (order.isObject()) {
            JsonObject options = order.object();
            direction = options.get("order");
            // Elasticsearch reads a whole field sort here, and uses only its order.
            options.ignore("missing", "mode", "unmapped_type", "numeric_type");
            options.finish();
        }
        boolean descending = direction.isPresent() && direction.get().oneOf(Direction.class) == Direction.DESC;
        return new BucketSort.Order(BucketsPath.parse(path), descending);
    }
}
