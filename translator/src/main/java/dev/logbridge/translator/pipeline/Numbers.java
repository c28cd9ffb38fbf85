package dev.logbridge.translator.pipeline;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.platform.Value;
import dev.logbridge.translator.ReplyStyle;
import dev.logbridge.translator.aggregation.result.Fields;
import dev.logbridge.translator.aggregation.result.Metric;
import dev.logbridge.translator.mapping.ValueFormat;
import java.io.IOException;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Makes the results of one pipeline, printed by its {@code format}. */
final class Numbers {
    /** @param values by property; the one under {@code value} is also read by a path that names none */
    record Outcome(String type, Map<String, Double> values, Fields fields) implements Metric {
        @Override
        public double value(@Nullable String property) {
            Double value = values.get(property == null ? "value" : property);
            if (value == null) {
                throw RequestException.illegalArgument("buckets_path must name one of " + new TreeSet<>(values.keySet())
                        + " in an aggregation of type [" + type + "]");
            }
            return value;
        }

        @Override
        public void writeFields(JsonGenerator json, ReplyStyle style) throws IOException {
            fields.write(json);
        }
    }

    private final ValueFormat format;

    Numbers(@Nullable String pattern) {
        this.format = pattern == null ? ValueFormat.RAW : ValueFormat.decimal(pattern);
    }

    Metric simple(double value) {
        return new Outcome("simple_value", Map.of("value", value), json -> write(json, "value", value));
    }

    Metric whole(long value) {
        return new Outcome("simple_long_value", Map.of("value", (double) value), json -> {
            json.writeNumberField("value", value);
            writeText(json, "value", value);
        });
    }

    /** @param units how many units of time the change took, or 0 */
    Metric derivative(double change, double units) {
        double rate = units > 0 ? change / units : change;
        return new Outcome("derivative", Map.of("value", change, "normalized_value", rate), json -> {
            write(json, "value", change);
            if (units > 0) {
                write(json, "normalized_value", rate);
            }
        });
    }

    void write(JsonGenerator json, String name, double value) throws IOException {
        write(json, name, name, value);
    }

    /** Null stands for a number that is not finite. */
    void write(JsonGenerator json, String name, String nameOfText, double value) throws IOException {
        if (Double.isFinite(value)) {
            json.writeNumberField(name, value);
            writeText(json, nameOfText, value);
        } else {
            json.writeNullField(name);
        }
    }

    private void writeText(JsonGenerator json, String name, double value) throws IOException {
        if (!format.isRaw()) {
            json.writeStringField(name + "_as_string", format.print(new Value.Real(value)));
        }
    }

    ValueFormat format() {
        return format;
    }
}
