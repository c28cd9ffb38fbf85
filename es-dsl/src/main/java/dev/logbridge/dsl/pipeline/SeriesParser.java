package dev.logbridge.dsl.pipeline;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.pipeline.SeriesFunction.MovingAverage;
import dev.logbridge.dsl.pipeline.SeriesFunction.MovingAverage.Model;
import dev.logbridge.dsl.script.Script;
import dev.logbridge.dsl.time.TimeValue;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.Optional;
import java.util.function.Function;

/** Reads the options that belong to one kind of parent pipeline. */
final class SeriesParser {
    private SeriesParser() {}

    static SeriesFunction derivative(JsonObject body) {
        return new SeriesFunction.Derivative(
                body.get("unit").map(unit -> duration(unit.text()).toMillis()).orElse(0L));
    }

    /** Months and years have their average length. */
    private static Duration duration(String unit) {
        return switch (unit) {
            case "second" -> ChronoUnit.SECONDS.getDuration();
            case "minute" -> ChronoUnit.MINUTES.getDuration();
            case "hour" -> ChronoUnit.HOURS.getDuration();
            case "day" -> ChronoUnit.DAYS.getDuration();
            case "week", "1w" -> ChronoUnit.WEEKS.getDuration();
            case "month", "1M" -> ChronoUnit.MONTHS.getDuration();
            case "quarter", "1q" -> IsoFields.QUARTER_YEARS.getDuration();
            case "year", "1y" -> ChronoUnit.YEARS.getDuration();
            default -> TimeValue.parse(unit, "unit");
        };
    }

    static SeriesFunction serialDifference(JsonObject body) {
        return new SeriesFunction.SerialDifference(positive(body, "lag", 1));
    }

    static SeriesFunction movingFunction(JsonObject body) {
        body.require("window");
        return new SeriesFunction.MovingFunction(
                Script.parse(body.require("script")), positive(body, "window", 1), body.intValue("shift", 0));
    }

    static SeriesFunction movingAverage(JsonObject body) {
        Model model = body.get("model").map(name -> name.oneOf(Model.class)).orElse(Model.SIMPLE);
        int window = positive(body, "window", 5);
        // Elasticsearch fits the settings by a random search, so no answer could be the same as its own.
        if (body.bool("minimize", model == Model.HOLT_WINTERS)) {
            throw RequestException.unsupported("[minimize] in [moving_avg]; set it to false");
        }
        if (body.intValue("predict", 0) != 0) {
            body.refuse("predict");
        }
        Optional<JsonObject> settings = body.get("settings").map(JsonValue::object);
        Function<Model, Function<String, Optional<JsonValue>>> from = first ->
                key -> model.compareTo(first) < 0 ? Optional.empty() : settings.flatMap(given -> given.get(key));
        Function<String, Optional<JsonValue>> seasonal = from.apply(Model.HOLT_WINTERS);
        int period = seasonal.apply("period").map(JsonValue::intValue).orElse(1);
        if (model == Model.HOLT_WINTERS && (period < 1 || window < 2L * period)) {
            throw body.value().invalid("[window] must be at least twice as large as a positive [period]");
        }
        if (!seasonal.apply("pad").map(JsonValue::bool).orElse(true)) {
            throw RequestException.unsupported("[pad: false] in [moving_avg]");
        }
        var average = new MovingAverage(
                model,
                window,
                weight(from.apply(Model.EWMA).apply("alpha"), 0.3),
                weight(from.apply(Model.HOLT).apply("beta"), 0.1),
                weight(seasonal.apply("gamma"), 0.3),
                period,
                seasonal.apply("type")
                                .map(type -> type.oneOf(Seasonality.class))
                                .orElse(Seasonality.ADD)
                        == Seasonality.MULT);
        settings.ifPresent(JsonObject::finish);
        return average;
    }

    private enum Seasonality {
        ADD,
        MULT
    }

    static SeriesFunction normalization(JsonObject body) {
        JsonValue method = body.require("method");
        return method.text().equals("z-score")
                ? SeriesFunction.Normalization.Z_SCORE
                : method.oneOf(SeriesFunction.Normalization.class);
    }

    private static double weight(Optional<JsonValue> setting, double fallback) {
        double weight = setting.map(JsonValue::number).orElse(fallback);
        if (!(weight >= 0 && weight <= 1)) {
            throw setting.orElseThrow().invalid("expected a number from 0 to 1 but found [" + weight + "]");
        }
        return weight;
    }

    private static int positive(JsonObject body, String key, int fallback) {
        int value = body.intValue(key, fallback);
        if (value <= 0) {
            throw body.value().invalid("[" + key + "] must be a positive, non-zero integer. Found [" + value + "]");
        }
        return value;
    }
}
