package dev.logbridge.dsl.aggregation;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.Limit;
import dev.logbridge.dsl.RequestException;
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
    static @Nullable MetricSpec parse(String name, String type, JsonObject body) {
        return switch (type) {
            case "min", "max", "sum", "avg", "value_count" ->
                new MetricSpec.Single(
                        MetricSpec.Statistic.valueOf(type.toUpperCase(Locale.ROOT)), ValuesSource.parse(body));
            case "stats" -> new MetricSpec.Stats(ValuesSource.parse(body));
            case "extended_stats" -> {
                double sigma = Options.number(body, "sigma", 2);
                require(sigma >= 0, "[sigma] must be greater than or equal to 0", sigma, name);
                yield new MetricSpec.ExtendedStats(ValuesSource.parse(body), sigma);
            }
            case "weighted_avg" -> {
                body.ignore("value_type");
                yield new MetricSpec.WeightedAverage(
                        Options.read(body.require("value"), ValuesSource::parse),
                        Options.read(body.require("weight"), ValuesSource::parse),
                        body.get("format").map(JsonValue::text).orElse(null));
            }
            case "cardinality" -> {
                body.ignore("rehash", "execution_hint");
                long threshold = body.get("precision_threshold")
                        .map(JsonValue::longValue)
                        .orElse(3000L);
                require(threshold >= 0, "[precisionThreshold] must be greater than or equal to 0", threshold, name);
                yield new MetricSpec.Cardinality(
                        ValuesSource.parse(body), (int) Math.min(threshold, MAX_PRECISION_THRESHOLD));
            }
            case "percentiles" -> percentiles(body, false);
            case "percentile_ranks" -> percentiles(body, true);
            case "median_absolute_deviation" -> {
                double compression = Options.number(body, "compression", 1000);
                require(compression > 0, "[compression] must be greater than 0", compression, name);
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

    private static void require(boolean holds, String rule, Number found, String name) {
        if (!holds) {
            throw RequestException.parsing(rule + ". Found [" + found + "] in [" + name + "]");
        }
    }

    /** These options trade an estimate's accuracy for memory, and do not change what is estimated. */
    private static double digest(JsonObject body) {
        body.ignore("execution_hint");
        double compression = Options.number(body, "compression", 100);
        require(
                compression >= 0,
                "[compression] must be greater than or equal to 0",
                compression,
                body.value().path());
        return compression;
    }

    private static MetricSpec percentiles(JsonObject body, boolean ranks) {
        for (String key : List.of("percents", "values")) {
            if (body.value().node().path(key).isNull()) {
                throw body.value().invalid("[" + key + "] must not be null");
            }
        }
        Optional<JsonValue> given = ranks ? Optional.of(body.require("values")) : body.get("percents");
        given.ifPresent(value -> Limit.PERCENTILES.check(value.node().size()));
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
        boolean tdigest = body.get("tdigest")
                .map(value -> Options.read(value, MetricParser::digest))
                .isPresent();
        Integer hdr = body.get("hdr")
                .map(value -> Options.read(value, MetricParser::hdrDigits))
                .orElse(null);
        if (tdigest && hdr != null) {
            throw body.value().invalid("Only one percentiles method should be declared.");
        }
        return new MetricSpec.Percentiles(ValuesSource.parse(body), ranks, points, body.bool("keyed", true), hdr);
    }

    private static int hdrDigits(JsonObject options) {
        int digits = options.intValue("number_of_significant_value_digits", 3);
        if (digits < 0 || digits > 5) {
            throw options.value().invalid("[numberOfSignificantValueDigits] must be between 0 and 5");
        }
        return digits;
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
