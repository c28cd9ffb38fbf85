package dev.logbridge.gateway.compare;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;

/** Compares the numbers of metrics and pipelines: exactly, within rounding, or as estimates. */
final class MetricComparison {
    private static final Set<String> EXACT = Set.of("min", "max", "value_count");
    private static final Set<String> ESTIMATES =
            Set.of("cardinality", "percentiles", "percentile_ranks", "median_absolute_deviation");
    private static final String AS_STRING = "_as_string";

    /** Adding the same numbers in another order moves the last digits. */
    private static final double ROUNDING = 1e-9;

    /** A variance is a small difference of large sums, so its rounding is measured against the mean. */
    private static final double DEVIATION_ROUNDING = 1e-6;

    /** Elasticsearch stores a coordinate in 32 bits. */
    private static final double DEGREE_ROUNDING = 1e-6;

    /** For estimates whose exact value the reference cannot give. */
    private static final double ESTIMATE_MARGIN = 0.05;

    private final Differences differences;
    private final Set<String> unequalEstimates = new HashSet<>();

    MetricComparison(Differences differences) {
        this.differences = differences;
    }

    /** One number of a result, with the key that it stands under. */
    @FunctionalInterface
    private interface Tolerance {
        boolean allows(String key, double expected, double actual);
    }

    void compare(String path, Definition definition, Supplier<JsonNode> exact, JsonNode expected, JsonNode actual) {
        if (expected.equals(actual)) {
            return;
        }
        String sources = definition.options().path("buckets_path").toString();
        boolean derived = Arrays.stream(sources.split("[\"'>.\\[]")).anyMatch(unequalEstimates::contains);
        if (derived || ESTIMATES.contains(definition.kind())) {
            unequalEstimates.add(definition.name());
        }
        if (derived) {
            // The estimates that a pipeline reads were checked, and it may magnify their error without bound.
            differences.sameKind(path, expected, actual);
        } else {
            numbers(path, "", tolerance(definition, exact, expected), expected, actual);
        }
    }

    void rounded(String path, JsonNode expected, JsonNode actual) {
        numbers(path, "", (_, left, right) -> close(left, right, ROUNDING), expected, actual);
    }

    /** Whether two results of the metric that orders buckets are too close to tell their order. */
    static boolean tie(Definition metric, String order, JsonNode expected, JsonNode actual) {
        double left = orderValue(order, expected);
        double right = orderValue(order, actual);
        boolean estimated = ESTIMATES.contains(metric.kind()) && (!metric.kind().equals("cardinality") || left > 1000);
        return close(left, right, estimated ? ESTIMATE_MARGIN : ROUNDING);
    }

    private static double orderValue(String order, JsonNode result) {
        String[] parts =
                order.substring(order.lastIndexOf('>') + 1).replace("]", "").split("[.\\[]", 2);
        String key = parts.length == 2 ? parts[1] : "value";
        JsonNode values = result.path("values");
        if (values.isMissingNode()) {
            return (result.has(key) ? result.path(key) : result.path("doc_count")).asDouble(Double.NaN);
        }
        for (JsonNode entry : values) {
            if (entry.path("key").asText().equals(key)
                    || entry.path("key").asText().equals(key + ".0")) {
                return entry.path("value").asDouble(Double.NaN);
            }
        }
        return (values.has(key) ? values.path(key) : values.path(key + ".0")).asDouble(Double.NaN);
    }

    private static Tolerance tolerance(Definition definition, Supplier<JsonNode> exact, JsonNode expected) {
        return switch (definition.kind()) {
            case "cardinality" -> (_, left, right) -> distinctCount(exact.get().path("value"), left, right);
            case "percentiles" -> (key, left, right) -> percentile(definition, exact.get(), key, left, right);
            case "percentile_ranks" ->
                (key, left, right) -> {
                    JsonNode truth = exact.get().path("values").path(key);
                    return truth.isNumber()
                            ? noWorse(truth.asDouble(), left, right, Sharpening.RANK_MARGIN)
                            : Math.abs(left - right) <= 100 * ESTIMATE_MARGIN;
                };
            case "median_absolute_deviation" ->
                (_, left, right) -> {
                    JsonNode truth = exact.get().path("value");
                    return truth.isNumber()
                            ? noWorse(truth.asDouble(), left, right, ROUNDING * Math.abs(left))
                            : close(left, right, ESTIMATE_MARGIN);
                };
            case "geo_centroid", "geo_bounds" ->
                (key, left, right) -> !key.equals("count") && Math.abs(left - right) <= DEGREE_ROUNDING;
            case String kind when EXACT.contains(kind) -> (_, _, _) -> false;
            default -> (key, left, right) -> sum(definition, expected, key, left, right);
        };
    }

    private static boolean sum(Definition definition, JsonNode result, String key, double expected, double actual) {
        double mean = Math.abs(result.path("avg").asDouble());
        if (key.startsWith("variance")) {
            return close(expected, actual, DEVIATION_ROUNDING) || Math.abs(expected - actual) <= mean * mean * 1e-12;
        }
        if (key.startsWith("std_deviation") || key.startsWith("upper") || key.startsWith("lower")) {
            double scale = mean + Math.abs(result.path("std_deviation").asDouble());
            return Math.abs(expected - actual) <= scale * DEVIATION_ROUNDING;
        }
        boolean picked = key.equals("count")
                || (EXACT.contains(key) && !definition.kind().endsWith("_bucket"));
        return !picked && (close(expected, actual, ROUNDING) || Math.abs(expected - actual) <= ROUNDING);
    }

    private static boolean distinctCount(JsonNode truth, double expected, double actual) {
        if (!truth.isNumber() || truth.asLong() > Sharpening.HIGHEST_PRECISION_THRESHOLD) {
            return expected > 1000 ? close(expected, actual, ESTIMATE_MARGIN) : close(expected, actual, 0.005);
        }
        // Even below its threshold Elasticsearch counts hashes, of which about one in a thousand may collide.
        return noWorse(truth.asDouble(), expected, actual, Math.floor(truth.asDouble() / 1000));
    }

    private static boolean percentile(
            Definition definition, JsonNode exact, String key, double expected, double actual) {
        if (close(expected, actual, ROUNDING)) {
            return true;
        }
        JsonNode digits = definition.options().at("/hdr");
        if (digits.isObject()
                && close(
                        expected,
                        actual,
                        Math.pow(
                                10,
                                -digits.path("number_of_significant_value_digits")
                                        .asInt(3)))) {
            return true;
        }
        JsonNode values = exact.path("values");
        if (!values.path(key).isNumber()) {
            return close(expected, actual, ESTIMATE_MARGIN);
        }
        double percent = Double.parseDouble(key);
        return noWorse(values.path(key).asDouble(), expected, actual, ROUNDING * Math.abs(expected))
                || (actual
                                >= values.path(String.valueOf(Sharpening.below(percent)))
                                        .asDouble()
                        && actual
                                <= values.path(String.valueOf(Sharpening.above(percent)))
                                        .asDouble());
    }

    private static boolean noWorse(double truth, double expected, double actual, double slack) {
        return Math.abs(actual - truth) <= Math.abs(expected - truth) + slack;
    }

    private static boolean close(double expected, double actual, double share) {
        return Math.abs(expected - actual) <= share * Math.max(Math.abs(expected), Math.abs(actual));
    }

    private void numbers(String path, String key, Tolerance tolerance, JsonNode expected, JsonNode actual) {
        if (expected.isArray()) {
            differences.elements(
                    path, expected, actual, (_, at, left, right) -> numbers(at, key, tolerance, left, right));
        } else if (expected.isObject()) {
            differences.members(path, expected, actual, (name, at, left, right) -> {
                String number = name.endsWith(AS_STRING) ? name.substring(0, name.length() - AS_STRING.length()) : "";
                if (name.equals("meta") || name.equals("key")) {
                    differences.exactly(at, left, right);
                } else if (!expected.path(number).equals(actual.path(number))) {
                    differences.sameKind(at, left, right);
                } else {
                    // Percentiles that are not keyed come as objects with a key and a value.
                    numbers(at, expected.path("key").asText(name), tolerance, left, right);
                }
            });
        } else if (!expected.equals(actual)
                && !(expected.isNumber()
                        && actual.isNumber()
                        && expected.isIntegralNumber() == actual.isIntegralNumber()
                        && tolerance.allows(key, expected.asDouble(), actual.asDouble()))) {
            differences.add(path, expected, actual);
        }
    }
}
