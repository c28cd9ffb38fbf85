package dev.logbridge.translator.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.GeoPoint;
import dev.logbridge.dsl.time.DateFormat;
import dev.logbridge.platform.Value;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.mapping.Addresses;
import dev.logbridge.translator.mapping.FieldKind;
import dev.logbridge.translator.mapping.FieldMapping;
import dev.logbridge.translator.mapping.ValueFormat;
import java.time.ZoneOffset;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An entry of {@code fields} or {@code stored_fields}: source values, in the form that the mapping gives them. */
final class SourceField {
    private static final String WELL_KNOWN_TEXT = "wkt";

    private final String name;
    private final FieldMapping mapping;
    private final @Nullable String format;
    private final ValueFormat dates;

    SourceField(String name, FieldMapping mapping, @Nullable String format) {
        FieldKind.Family family = mapping.kind().family();
        boolean formats = family == FieldKind.Family.DATE
                || (family == FieldKind.Family.GEO_POINT
                        && (WELL_KNOWN_TEXT.equals(format) || "geojson".equals(format)));
        if (format != null && !formats) {
            throw RequestException.illegalArgument(
                    "Field [" + name + "] of type [" + mapping.typeName() + "] doesn't support formats.");
        }
        this.name = name;
        this.mapping = mapping;
        this.format = format;
        this.dates =
                family == FieldKind.Family.DATE ? ValueFormat.of(mapping, format, ZoneOffset.UTC) : ValueFormat.RAW;
    }

    FieldMapping mapping() {
        return mapping;
    }

    void read(JsonNode written, Map<String, Reply> found) {
        boolean isPoint =
                mapping.kind() == FieldKind.GEO_POINT && written.path(0).isNumber();
        if (written.isArray() && !isPoint) {
            written.forEach(element -> read(element, found));
            return;
        }
        boolean absent =
                written.isNull() || (written.isTextual() && written.textValue().isEmpty() && emptyMeansNull());
        JsonNode value = absent ? mapping.nullValue().map(TextNode::valueOf).orElse(null) : written;
        Reply converted = value == null ? null : convertOrKeep(value);
        if (converted != null) {
            FieldArray.append(found, name, converted);
        }
    }

    static Reply asWritten(JsonNode value) {
        byte[] bytes = SourceTrees.write(value);
        return (json, _) -> json.writeRawValue(new RawJson(bytes));
    }

    private boolean emptyMeansNull() {
        FieldKind.Family family = mapping.kind().family();
        return family == FieldKind.Family.WHOLE || family == FieldKind.Family.FRACTION;
    }

    /** A value that conflicts with the mapping was accepted at ingest, so it is shown as it was sent. */
    private @Nullable Reply convertOrKeep(JsonNode value) {
        try {
            return convert(new JsonValue(value, name));
        } catch (RequestException _) {
            return value.isObject() ? null : asWritten(value);
        }
    }

    private @Nullable Reply convert(JsonValue value) {
        return switch (mapping.kind().family()) {
            case KEYWORD -> keyword(value);
            case TEXT -> text(value.text());
            case WHOLE -> whole(value);
            case FRACTION -> fraction(value.number());
            case BOOLEAN -> {
                boolean truth = !value.text().isEmpty() && value.bool();
                yield (json, _) -> json.writeBoolean(truth);
            }
            case DATE -> date(value);
            case IP -> text(Addresses.print(Addresses.parse(value.text())));
            case GEO_POINT -> point(GeoPoint.parse(value));
            case UNSEARCHABLE -> asWritten(value.node());
        };
    }

    private @Nullable Reply keyword(JsonValue value) {
        if (mapping.kind() == FieldKind.FLATTENED) {
            return asWritten(value.node());
        }
        String text = value.text();
        return text.length() > mapping.ignoreAbove() ? null : text(mapping.normalize(text));
    }

    private Reply whole(JsonValue value) {
        if (mapping.kind() == FieldKind.TOKEN_COUNT) {
            return text(value.text());
        }
        long whole =
                value.node().isInt() || value.node().isLong() ? value.node().longValue() : value.longValue();
        return (json, _) -> json.writeNumber(whole);
    }

    private Reply fraction(double number) {
        if (mapping.kind() == FieldKind.FLOAT || mapping.kind() == FieldKind.HALF_FLOAT) {
            return (json, _) -> json.writeNumber((float) number);
        }
        double stored = mapping.quantise(number);
        return (json, _) -> json.writeNumber(stored);
    }

    private Reply date(JsonValue value) {
        char[] text = value.text().toCharArray();
        long time = mapping.kind() == FieldKind.DATE_NANOS
                ? mapping.dateFormat().parseNanos(text, 0, text.length)
                : mapping.dateFormat().parseMillis(text, 0, text.length);
        return time == DateFormat.NOT_A_DATE ? asWritten(value.node()) : text(dates.print(new Value.Whole(time)));
    }

    private Reply point(GeoPoint point) {
        if (WELL_KNOWN_TEXT.equals(format)) {
            return text("POINT (" + point.lon() + " " + point.lat() + ")");
        }
        return (json, _) -> {
            json.writeStartObject();
            json.writeStringField("type", "Point");
            json.writeFieldName("coordinates");
            json.writeArray(new double[] {point.lon(), point.lat()}, 0, 2);
            json.writeEndObject();
        };
    }

    private static Reply text(String text) {
        return (json, _) -> json.writeString(text);
    }
}
