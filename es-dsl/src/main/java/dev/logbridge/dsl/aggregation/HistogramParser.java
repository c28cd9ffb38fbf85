package dev.logbridge.dsl.aggregation;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.time.TimeValue;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads the three kinds of histogram. */
final class HistogramParser {
    private HistogramParser() {}

    static BucketSpec.Histogram numbers(JsonObject body) {
        ValuesSource source = ValuesSource.parse(body);
        if (!body.has("interval")) {
            throw Options.rejected("interval must be positive, got: 0.0");
        }
        JsonValue interval = body.require("interval");
        if (Options.finite(interval) <= 0) {
            throw interval.invalid("[interval] must be >0 for histogram aggregation");
        }
        BucketSpec.Layout<Double> layout = layout(body, Options::finite);
        for (Bounds<Double> bounds : List.of(layout.extended(), layout.hard())) {
            if (bounds.min() != null && bounds.max() != null && bounds.max() < bounds.min()) {
                throw body.value()
                        .invalid("max bound [" + bounds.max() + "] must be greater than min bound [" + bounds.min()
                                + "]");
            }
        }
        return new BucketSpec.Histogram(source, interval.number(), Options.number(body, "offset", 0), layout);
    }

    static BucketSpec.DateHistogram dates(JsonObject body) {
        return new BucketSpec.DateHistogram(
                ValuesSource.parseWithZone(body),
                interval(body),
                body.get("offset").map(HistogramParser::offset).orElse(0L),
                layout(body, JsonValue::scalar));
    }

    static BucketSpec autoDates(JsonObject body) {
        DateInterval.Calendar minimum = body.get("minimum_interval")
                .map(value -> DateInterval.Calendar.named(value.text())
                        .filter(unit -> unit != DateInterval.Calendar.WEEK && unit != DateInterval.Calendar.QUARTER)
                        .orElseThrow(() -> value.invalid(
                                "minimum_interval must be one of [second, minute, hour, day, month, year]")))
                .orElse(DateInterval.Calendar.SECOND);
        return new BucketSpec.AutoDateHistogram(
                ValuesSource.parseWithZone(body), Options.atLeast(body, "buckets", 1, 10), minimum);
    }

    private static <T> BucketSpec.Layout<T> layout(JsonObject body, Function<JsonValue, T> bound) {
        return new BucketSpec.Layout<>(
                Options.count(body, "min_doc_count", 0),
                Bounds.parse(body, "extended_bounds", bound),
                Bounds.parse(body, "hard_bounds", bound),
                BucketOrder.parse(body, BucketOrder.BY_KEY),
                body.bool("keyed", false));
    }

    private static DateInterval interval(JsonObject body) {
        List<DateInterval> given = Stream.of(
                        body.get("interval").map(HistogramParser::legacy),
                        body.get("calendar_interval").<DateInterval>map(HistogramParser::calendar),
                        body.get("fixed_interval")
                                .<DateInterval>map(value -> new DateInterval.Fixed(millis(value, value.text()))))
                .flatMap(Optional::stream)
                .toList();
        if (given.size() > 1) {
            throw body.value()
                    .invalid("Cannot use more than one of [interval], [calendar_interval] and [fixed_interval]");
        }
        if (given.isEmpty()) {
            throw Options.rejected("Invalid interval specified, must be non-null and non-empty");
        }
        if (given.getFirst().millis() < 1) {
            throw Options.rejected("Zero or negative time interval not supported");
        }
        return given.getFirst();
    }

    static DateInterval.Calendar calendar(JsonValue value) {
        return DateInterval.Calendar.named(value.text())
                .orElseThrow(() -> value.invalid(
                        "The supplied interval [" + value.text() + "] could not be parsed as a calendar interval."));
    }

    private static DateInterval legacy(JsonValue value) {
        if (value.node().isNumber()) {
            return new DateInterval.Fixed(value.longValue());
        }
        String text = value.text();
        Optional<DateInterval.Calendar> unit = DateInterval.Calendar.named(text);
        try {
            return unit.isPresent() ? unit.get() : new DateInterval.Fixed(millis(value, text));
        } catch (RequestException _) {
            throw Options.rejected("Unable to parse interval [" + text + "]");
        }
    }

    private static long offset(JsonValue value) {
        if (value.node().isNumber()) {
            return value.longValue();
        }
        String text = value.text();
        return text.startsWith("-")
                ? -millis(value, text.substring(1))
                : millis(value, text.startsWith("+") ? text.substring(1) : text);
    }

    private static long millis(JsonValue at, String text) {
        try {
            return TimeValue.parse(text, at.path()).toMillis();
        } catch (RequestException | ArithmeticException e) {
            throw at.invalid("failed to parse [" + text + "] as a time value");
        }
    }
}
