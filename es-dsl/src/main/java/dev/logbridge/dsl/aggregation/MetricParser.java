package dev.logbridge.dsl.aggregation;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.search.HitOptions;
import dev.logbridge.dsl.search.SortParser;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads metric aggregations. */
final class MetricParser {
    private static final List<Double> DEFAULT_PERCENTS = List.of(1.0, 5.0, 25.0, 50.0, 75.0, 95.0, 99.0);
    private static final int MAX_PRECISION_THRESHOLD = 40_000;

    private enum RateMode {
        SUM,
        VALUE_COUNT
    }

    private MetricParser() {}

    /** Null if the type is not a metric's. */
    static @Nullable MetricSpec parse(String type, JsonObject body) {
        return switch (type) {
            case "min", "max", "sum", "avg", "value_count" ->
                new MetricSpec.Single(
                        MetricSpec.Statistic.valueOf(type.toUpperCase(Locale.ROOT)), ValuesSource.parse(body));
            case "stats" -> new MetricSpec.Stats(ValuesSource.parse(body));
            case "extended_stats" ->
                new MetricSpec.ExtendedStats(ValuesSource.parse(body), notNegative(body, "sigma", 2));
            case "weighted_avg" -> {
                body.ignore("value_type");
                yield new MetricSpec.WeightedAverage(
                        Options.read(body.require("value"), ValuesSource::parse),
                        Options.read(body.require("weight"), ValuesSource::parse),
                        body.get("format").map(JsonValue::text).orElse(null));
            }
            case "cardinality" -> {
                body.ignore("rehash", "execution_hint");
                long threshold = Math.min(Options.count(body, "precision_threshold", 3000), MAX_PRECISION_THRESHOLD);
                yield new MetricSpec.Cardinality(ValuesSource.parse(body), (int) threshold);
            }
            case "percentiles" -> percentiles(body, false);
            case "percentile_ranks" -> percentiles(body, true);
            case "median_absolute_deviation" -> {
                if (notNegative(body, "compression", 1000) == 0) {
                    throw body.value().invalid("[compression] must be greater than 0. Found [0.0]");
                }
                yield new MetricSpec.MedianAbsoluteDeviation(ValuesSource.parse(body));
            }
            case "boxplot" -> {
                digest(body);
                yield new MetricSpec.Boxplot(ValuesSource.parse(body));
            }
            case "string_stats" ->
                new MetricSpec.StringStats(ValuesSource.parse(body), body.bool("show_distribution", false));
            case "rate" -> rate(body);
            case "geo_bounds" -> new MetricSpec.GeoBounds(ValuesSource.parse(body), body.bool("wrap_longitude", true));
            case "geo_centroid" -> new MetricSpec.GeoCentroid(ValuesSource.parse(body));
            case "top_hits" ->
                new MetricSpec.TopHits(
                        Options.atLeast(body, "from", 0, 0),
                        Options.atLeast(body, "size", 0, 3),
                        body.get("sort").map(SortParser::parse).orElse(List.of()),
                        HitOptions.parse(body));
            case "top_metrics" -> topMetrics(body);
            default -> null;
        };
    }

    private static double notNegative(JsonObject body, String key, double fallback) {
        double value = Options.number(body, key, fallback);
        if (value < 0) {
            throw body.value().invalid("[" + key + "] must be greater than or equal to 0. Found [" + value + "]");
        }
        return value;
    }

    /** These options trade an estimate's accuracy for memory, and do not change what is estimated. */
    private static double digest(JsonObject body) {
        body.ignore("execution_hint");
        return notNegative(body, "compression", 100);
    }

    private static MetricSpec percentiles(JsonObject body, boolean ranks) {
        Optional<JsonValue> given = ranks ? Optional.of(body.require("values")) : body.get("percents");
        List<Double> points = given.map(value -> value.oneOrMany().stream()
                        .map(Options::finite)
                        .sorted()
                        .distinct()
                        .toList())
                .orElse(DEFAULT_PERCENTS);
        if (points.isEmpty()) {
            throw body.value().invalid("[" + (ranks ? "values" : "percents") + "] must not be empty");
        }
        if (!ranks && (points.getFirst() < 0 || points.getLast() > 100)) {
            throw body.value().invalid("percent must be in [0,100], got " + points);
        }
        boolean tdigest = body.get("tdigest").map(value -> Options.read(value, MetricParser::digest)).isPresent();
        boolean hdr = body.get("hdr")
                .map(value -> Options.read(
                        value, options -> Options.between(options, "number_of_significant_value_digits", 0, 5, 3)))
                .isPresent();
        if (tdigest && hdr) {
            throw body.value().invalid("Only one percentiles method should be declared.");
        }
        return new MetricSpec.Percentiles(ValuesSource.parse(body), ranks, points, body.bool("keyed", true), hdr);
    }

    private static MetricSpec rate(JsonObject body) {
        ValuesSource source = body.has("field") || body.has("script") ? ValuesSource.parse(body) : null;
        Optional<RateMode> mode = body.get("mode").map(value -> value.oneOf(RateMode.class));
        if (mode.isPresent() && source == null) {
            throw Options.rejected("The mode parameter is only supported with field or script");
        }
        return new MetricSpec.Rate(
                source,
                body.get("unit").map(HistogramParser::calendar).orElse(null),
                mode.orElse(RateMode.SUM) == RateMode.VALUE_COUNT);
    }

    private static MetricSpec topMetrics(JsonObject body) {
        List<ValuesSource> metrics = body.require("metrics").oneOrMany().stream()
                .map(value -> Options.read(value, metric -> {
                    metric.require("field");
                    return ValuesSource.parse(metric);
                }))
                .toList();
        var sort = SortParser.parse(body.require("sort"));
        if (sort.size() != 1) {
            throw body.value().invalid("[sort] must contain exactly one sort");
        }
        return new MetricSpec.TopMetrics(metrics, Options.atLeast(body, "size", 1, 1), sort);
    }
}
