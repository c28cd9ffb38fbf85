package dev.logbridge.translator.aggregation.metric;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.translator.ReplyStyle;
import dev.logbridge.translator.aggregation.plan.Source;
import dev.logbridge.translator.aggregation.result.Fields;
import dev.logbridge.translator.aggregation.result.Metric;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The result of a metric.
 *
 * @param numbers the number with a name, if there is one
 */
record Numbers(String type, Function<String, Optional<Double>> numbers, Fields fields) implements Metric {
    /** The name of the only number of a single-value metric, which a path may leave out. */
    static final String VALUE = "value";

    static Numbers of(String type, Map<String, Double> numbers, Fields fields) {
        return new Numbers(type, name -> Optional.ofNullable(numbers.get(name)), fields);
    }

    /** One number, which is written as null unless it is present. */
    static Numbers single(String type, double value, boolean present, Source source) {
        return of(type, Map.of(VALUE, value), json -> write(json, VALUE, value, present, source));
    }

    static Numbers count(String type, long count) {
        return of(type, Map.of(VALUE, (double) count), json -> json.writeNumberField(VALUE, count));
    }

    /** Writes a number, and its text if the source has a format. */
    static void write(JsonGenerator json, String name, double value, boolean present, Source source)
            throws IOException {
        write(json, name, value, present);
        if (present && source.isFormatted()) {
            json.writeStringField(name + "_as_string", source.print(value));
        }
    }

    static void write(JsonGenerator json, String name, double value, boolean present) throws IOException {
        if (present) {
            json.writeNumberField(name, value);
        } else {
            json.writeNullField(name);
        }
    }

    static double orElse(double value, double fallback) {
        return Double.isNaN(value) ? fallback : value;
    }

    @Override
    public double value(@Nullable String property) {
        return numbers.apply(property == null ? VALUE : property)
                .orElseThrow(() -> RequestException.illegalArgument(
                        property == null
                                ? "A metric name must be given for the multi-value aggregation [" + type + "]"
                                : "Unknown value [" + property + "] in [" + type + "] aggregation"));
    }

    @Override
    public void writeFields(JsonGenerator json, ReplyStyle style) throws IOException {
        fields.write(json);
    }
}
