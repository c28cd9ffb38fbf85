package dev.logbridge.translator.script;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.dsl.query.GeoPoint;
import dev.logbridge.dsl.script.Script;
import dev.logbridge.dsl.time.DateFormat;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.ScriptFunction;
import java.io.IOException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@code script_fields}. A script may give values of unlike types, so each travels from ClickHouse as
 * text, behind the number of the writer that prints it.
 */
public final class ScriptField {
    private interface Writer {
        void write(String text, JsonGenerator json) throws IOException;
    }

    private final List<Writer> writers = new ArrayList<>();
    private final Expression expression;
    private final @Nullable Comparator<String> order;

    ScriptField(Script script, Symbol result) {
        Expression ifNull = tagged(Expressions.constant(""), (_, json) -> json.writeNull());
        this.expression = ScriptValues.flatten(script, result, ValueType.STRING, this::encode, ifNull);
        this.order = result instanceof Symbol.Column column ? order(column) : null;
    }

    public Expression expression() {
        return expression;
    }

    /** Writes the array of values for one hit, given its value of {@link #expression}. */
    public void write(Value cell, JsonGenerator json) throws IOException {
        Stream<String> values = cell.asList().stream().map(Value::asText);
        json.writeStartArray();
        for (String value :
                (order == null ? values : values.sorted(Comparator.comparing(ScriptField::payload, order))).toList()) {
            writers.get(Integer.parseInt(value, 0, value.indexOf(':'), 10)).write(payload(value), json);
        }
        json.writeEndArray();
    }

    private static String payload(String tagged) {
        return tagged.substring(tagged.indexOf(':') + 1);
    }

    /** A field's own values come in ascending order. */
    private static Comparator<String> order(Symbol.Column column) {
        return switch (column.field().expression().type()) {
            case LONG -> Comparator.comparingLong(Long::parseLong);
            case DOUBLE -> Comparator.comparingDouble(Double::parseDouble);
            case STRING, BOOLEAN, IP -> Comparator.naturalOrder();
        };
    }

    private Expression encode(Symbol single) {
        if (single instanceof Symbol.Moment moment) {
            ZoneId zone = Objects.requireNonNullElse(moment.zone(), ZoneOffset.UTC);
            return tagged(
                    Expressions.text(ScriptFunction.TO_TEXT, CompiledTime.millis(moment)),
                    (text, json) -> json.writeString(DateFormat.DEFAULT.format(Long.parseLong(text), zone)));
        }
        if (single instanceof Symbol.Point(Expression point)) {
            return tagged(Expressions.text(ScriptFunction.TO_TEXT, point), ScriptField::writePoint);
        }
        Kind kind = single.simpleKind();
        if (kind == null && !(single instanceof Symbol.Named)) {
            throw Fault.unsupported("this kind of result");
        }
        return tagged(
                Conversions.to(Kind.STRING, single),
                switch (kind == null ? Kind.STRING : kind) {
                    case INT, LONG -> (text, json) -> json.writeNumber(text);
                    case FLOAT -> (text, json) -> json.writeNumber(Float.parseFloat(text));
                    case DOUBLE -> (text, json) -> json.writeNumber(Double.parseDouble(text));
                    case BOOLEAN -> (text, json) -> json.writeBoolean(Boolean.parseBoolean(text));
                    case STRING -> (text, json) -> json.writeString(text);
                });
    }

    private Expression tagged(Expression text, Writer writer) {
        writers.add(writer);
        return Expressions.text(ScriptFunction.CONCAT, Expressions.constant(writers.size() - 1 + ":"), text);
    }

    private static void writePoint(String encoded, JsonGenerator json) throws IOException {
        GeoPoint point = GeoPoint.decode(Long.parseLong(encoded));
        json.writeStartObject();
        json.writeNumberField("lat", point.lat());
        json.writeNumberField("lon", point.lon());
        json.writeEndObject();
    }
}
