package dev.logbridge.translator.mapping;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.GeoPoint;
import dev.logbridge.dsl.time.DateFormat;
import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.write.Analysis;
import dev.logbridge.platform.write.FieldSink;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Stores a log's values for one field and its multi-fields. A value that does not fit the field is stored under the
 * type that it has by nature, so that it can still be found.
 */
final class ValueWriter {
    /** Any whole number with this many characters fits a long. */
    private static final int SHORT_NUMBER = 18;

    private final FieldMapping field;
    private final String name;
    private final FieldKind kind;
    private final ValueWriter[] multiFields;
    private final int ignoreAbove;
    /** False if no search can read the values, so that the source alone keeps them. */
    private final boolean readable;

    private final boolean normalizes;
    private final boolean coerces;
    private final boolean ignoresMalformed;
    private final Analysis analysis;

    ValueWriter(FieldMapping field, Mapping mapping) {
        this.field = field;
        name = field.storedName();
        kind = field.kind();
        multiFields = field.multiFields().stream()
                .map(child -> new ValueWriter(child, mapping))
                .toArray(ValueWriter[]::new);
        ignoreAbove = field.ignoreAbove();
        readable = field.searchable() || field.aggregatable() || field.stored();
        normalizes = field.hasNormalizer();
        coerces = field.flag("coerce", mapping.settings().bool("index.mapping.coerce", true));
        ignoresMalformed =
                field.flag("ignore_malformed", mapping.settings().bool("index.mapping.ignore_malformed", false));
        boolean analysed = kind.family() == FieldKind.Family.TEXT || kind == FieldKind.TOKEN_COUNT;
        analysis = new LuceneAnalysis(
                analysed ? field.indexAnalyzer() : Analyzers.BUILT_IN.require("standard"), name, field.positionGap());
    }

    FieldMapping field() {
        return field;
    }

    /** @param token the kind of JSON value that the characters spell */
    void write(JsonToken token, char[] chars, int offset, int length, FieldSink sink) {
        boolean absent = token == JsonToken.VALUE_NULL
                || (length == 0 && coerces && kind.isNumeric() && kind != FieldKind.TOKEN_COUNT);
        if (absent && readable) {
            field.nullValue().ifPresent(value -> writeNullValue(value, sink));
        } else if (readable && !writeIfItFits(token, chars, offset, length, sink)) {
            writeMisfit(token, chars, offset, length, sink);
        }
        for (ValueWriter child : multiFields) {
            child.write(token, chars, offset, length, sink);
        }
    }

    /** Whether the field drops what does not fit, and has now noted that it did. */
    boolean ignoreMalformed(FieldSink sink) {
        if (ignoresMalformed) {
            sink.addString(MetaFields.IGNORED, name);
        }
        return ignoresMalformed;
    }

    private void writeNullValue(String value, FieldSink sink) {
        String text = kind == FieldKind.GEO_POINT && (value.startsWith("{") || value.startsWith("["))
                ? pointText(GeoPoint.parse(Json.parse(value.getBytes(StandardCharsets.UTF_8))))
                : value;
        if (kind == FieldKind.TOKEN_COUNT) {
            sink.addLong(name, FieldType.LONG, Long.parseLong(text));
        } else {
            writeIfItFits(JsonToken.VALUE_STRING, text.toCharArray(), 0, text.length(), sink);
        }
    }

    static String pointText(GeoPoint point) {
        return point.lat() + "," + point.lon();
    }

    private boolean writeIfItFits(JsonToken token, char[] chars, int offset, int length, FieldSink sink) {
        return switch (kind) {
            case KEYWORD, WILDCARD, FLATTENED -> {
                if (length <= ignoreAbove && normalizes) {
                    sink.addString(name, field.normalize(new String(chars, offset, length)));
                } else if (length <= ignoreAbove) {
                    sink.addString(name, chars, offset, length);
                }
                yield true;
            }
            case TEXT, MATCH_ONLY_TEXT -> {
                sink.addText(name, chars, offset, length, analysis);
                yield true;
            }
            case LONG, INTEGER, SHORT, BYTE, UNSIGNED_LONG ->
                isNumberLike(token) && writeWhole(token, chars, offset, length, sink);
            case DOUBLE, FLOAT, HALF_FLOAT, SCALED_FLOAT ->
                isNumberLike(token) && writeFraction(number(chars, offset, length), sink);
            case TOKEN_COUNT -> writeLong(FieldType.LONG, countTokens(chars, offset, length), sink);
            case BOOLEAN -> writeBoolean(token, chars, offset, length, sink);
            case DATE, DATE_NANOS -> {
                long time = kind == FieldKind.DATE
                        ? field.dateFormat().parseMillis(chars, offset, length)
                        : field.dateFormat().parseNanos(chars, offset, length);
                yield time != DateFormat.NOT_A_DATE
                        && (kind == FieldKind.DATE || time >= 0)
                        && writeLong(kind.storedAs(), time, sink);
            }
            case IP -> {
                Value.Address address = Addresses.read(chars, offset, length);
                if (address != null) {
                    sink.addAddress(name, address);
                }
                yield address != null;
            }
            case GEO_POINT -> token == JsonToken.VALUE_STRING && writePoint(new String(chars, offset, length), sink);
            case CONSTANT_KEYWORD -> writeConstant(new String(chars, offset, length), sink);
            case BINARY -> {
                // A search can only ask whether there is a value.
                sink.addString(name, "");
                yield true;
            }
            case OPAQUE, ID, INDEX, TYPE, TIER -> true;
        };
    }

    /** Every log is searched as if it had the constant, so one that says otherwise cannot be taken. */
    private boolean writeConstant(String text, FieldSink sink) {
        JsonNode constant = field.definition().get("value");
        if (constant == null) {
            sink.addString(name, text);
        } else if (!constant.asText().equals(text)) {
            throw MappingErrors.parsing(
                    "[constant_keyword] field [" + name + "] only accepts values that are equal to the"
                            + " value defined in the mappings [" + constant.asText() + "], but got [" + text + "]");
        }
        return true;
    }

    private void writeMisfit(JsonToken token, char[] chars, int offset, int length, FieldSink sink) {
        if (ignoreMalformed(sink)) {
            return;
        }
        BigDecimal exact = token == JsonToken.VALUE_NUMBER_INT ? decimal(chars, offset, length) : null;
        if (token.isBoolean()) {
            sink.addBoolean(name, token == JsonToken.VALUE_TRUE);
        } else if (exact != null && exact.toBigInteger().bitLength() < Long.SIZE) {
            sink.addLong(name, FieldType.LONG, exact.longValue());
        } else if (token.isNumeric() && Double.isFinite(number(chars, offset, length))) {
            sink.addDouble(name, number(chars, offset, length));
        } else {
            sink.addString(name, chars, offset, length);
            sink.addText(name, chars, offset, length, analysis);
        }
    }

    private boolean isNumberLike(JsonToken token) {
        return token.isNumeric() || (token == JsonToken.VALUE_STRING && coerces);
    }

    private boolean writeWhole(JsonToken token, char[] chars, int offset, int length, FieldSink sink) {
        if (token == JsonToken.VALUE_NUMBER_INT && length <= SHORT_NUMBER) {
            boolean negative = chars[offset] == '-';
            long magnitude = 0;
            for (int i = negative ? 1 : 0; i < length; i++) {
                magnitude = magnitude * 10 + (chars[offset + i] - '0');
            }
            return writeWhole(negative ? -magnitude : magnitude, sink);
        }
        double approximate = number(chars, offset, length);
        // Checked first, because rounding a number with a huge exponent takes a long time.
        BigDecimal exact = Math.abs(approximate) <= 0x1p63 ? decimal(chars, offset, length) : null;
        if (exact == null) {
            return false;
        }
        BigDecimal whole = Math.abs(approximate) < 0.5 ? BigDecimal.ZERO : exact.setScale(0, RoundingMode.DOWN);
        if (whole.compareTo(exact) != 0 && field.placement().inferred()) {
            // Nobody chose this type, so nobody asked for the fraction to be cut off.
            sink.addDouble(name, approximate);
            return true;
        }
        return (coerces || whole.compareTo(exact) == 0)
                && whole.toBigInteger().bitLength() < Long.SIZE
                && writeWhole(whole.longValue(), sink);
    }

    private boolean writeWhole(long value, FieldSink sink) {
        return kind.holds(value) && writeLong(FieldType.LONG, value, sink);
    }

    private boolean writeFraction(double value, FieldSink sink) {
        double kept = field.quantise(value);
        if (!Double.isFinite(value) || !Double.isFinite(kept)) {
            return false;
        }
        if (kind.storedAs() == FieldType.FLOAT) {
            sink.addFloat(name, (float) kept);
        } else {
            sink.addDouble(name, kept);
        }
        return true;
    }

    private boolean writeBoolean(JsonToken token, char[] chars, int offset, int length, FieldSink sink) {
        String text = token.isBoolean() ? token.asString() : new String(chars, offset, length);
        boolean fits = text.equals("true") || text.equals("false") || text.isEmpty();
        if (fits) {
            sink.addBoolean(name, text.equals("true"));
        }
        return fits;
    }

    private boolean writePoint(String text, FieldSink sink) {
        try {
            GeoPoint point = GeoPoint.parse(text);
            boolean usable = point.isValid() || (ignoresMalformed && Double.isFinite(point.lat() + point.lon()));
            return usable && writeLong(FieldType.POINT, (point.isValid() ? point : point.normalized()).encode(), sink);
        } catch (RequestException _) {
            return false;
        }
    }

    private boolean writeLong(FieldType type, long value, FieldSink sink) {
        sink.addLong(name, type, value);
        return true;
    }

    private long countTokens(char[] chars, int offset, int length) {
        boolean countsGaps = field.flag("enable_position_increments", true);
        long[] count = {0};
        int trailing = analysis.analyse(
                chars,
                offset,
                length,
                (_, _, increment) -> count[0] += countsGaps ? increment : Math.min(1, increment));
        return count[0] + (countsGaps ? trailing : 0);
    }

    /** NaN if the characters are not a number. */
    static double number(char[] chars, int offset, int length) {
        try {
            return NumberInput.parseDouble(chars, offset, length, true);
        } catch (NumberFormatException _) {
            return Double.NaN;
        }
    }

    private static @Nullable BigDecimal decimal(char[] chars, int offset, int length) {
        try {
            return length > 1000 ? null : new BigDecimal(new String(chars, offset, length).strip());
        } catch (NumberFormatException _) {
            return null;
        }
    }
}
