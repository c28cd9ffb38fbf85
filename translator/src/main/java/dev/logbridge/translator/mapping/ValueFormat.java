package dev.logbridge.translator.mapping;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.Scalar;
import dev.logbridge.dsl.query.GeoPoint;
import dev.logbridge.dsl.time.DateFormat;
import dev.logbridge.dsl.time.DateMath;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import java.io.IOException;
import java.math.BigDecimal;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How a field's values are shown in a reply, and read from a request. */
public sealed interface ValueFormat {
    ValueFormat RAW = Plain.RAW;

    static ValueFormat of(FieldMapping field, @Nullable String pattern, ZoneId zone) {
        FieldKind kind = field.kind();
        if (kind.family() == FieldKind.Family.DATE) {
            return date(
                    pattern == null ? field.dateFormat() : DateFormat.of(pattern, field.locale()),
                    zone,
                    kind == FieldKind.DATE_NANOS);
        }
        if (pattern != null && !kind.isNumeric()) {
            throw RequestException.illegalArgument(
                    "Field [" + field.name() + "] of type [" + field.typeName() + "] does not support custom formats");
        }
        return pattern != null
                ? decimal(pattern)
                : kind == FieldKind.BOOLEAN
                        ? Plain.BOOLEAN
                        : kind == FieldKind.IP ? Plain.IP : kind == FieldKind.GEO_POINT ? Plain.POINT : RAW;
    }

    static ValueFormat decimal(String pattern) {
        try {
            return new Decimal(new DecimalFormat(pattern, DecimalFormatSymbols.getInstance(Locale.ROOT)));
        } catch (IllegalArgumentException e) {
            throw RequestException.illegalArgument(String.valueOf(e.getMessage()));
        }
    }

    static ValueFormat date(DateFormat format, ZoneId zone, boolean nanos) {
        return new Date(format, zone, nanos);
    }

    String print(Value value);

    /** Reads a bound or a stand-in for a missing value. Dates may use date math. */
    Value parse(Scalar given, ValueType wanted, boolean roundUp, long now);

    /** Whether a number is shown as it is, with no text beside it. */
    default boolean isRaw() {
        return this == RAW;
    }

    /** Writes a value as {@code docvalue_fields} does. */
    default void write(JsonGenerator json, Value value) throws IOException {
        switch (value) {
            case Value.Whole(long number) when isRaw() -> json.writeNumber(number);
            case Value.Real(double number) when isRaw() -> json.writeNumber(number);
            case Value.Bool(boolean truth) -> json.writeBoolean(truth);
            case Value.None _ -> json.writeNull();
            default -> json.writeString(print(value));
        }
    }

    private static Value number(BigDecimal number, ValueType wanted, boolean roundUp) {
        double approximate = number.doubleValue();
        if (wanted != ValueType.LONG) {
            return new Value.Real(approximate);
        }
        boolean exact = Math.abs(approximate) >= 1
                && Math.abs(approximate) < 0x1p63
                && number.stripTrailingZeros().scale() <= 0;
        return new Value.Whole(
                exact ? number.longValue() : (long) (roundUp ? Math.ceil(approximate) : Math.floor(approximate)));
    }

    enum Plain implements ValueFormat {
        RAW,
        BOOLEAN,
        IP,
        POINT;

        @Override
        public String print(Value value) {
            return switch (value) {
                case Value.Text(String text) -> text;
                case Value.Bool(boolean truth) -> Boolean.toString(truth);
                case Value.Address address -> Addresses.print(address);
                case Value.Whole _, Value.Real _ when this == BOOLEAN -> Boolean.toString(value.asDouble() != 0);
                case Value.Whole(long encoded)
                when this == POINT ->
                    GeoPoint.decode(encoded).lat() + ", "
                            + GeoPoint.decode(encoded).lon();
                case Value.Whole(long number) -> Long.toString(number);
                default -> Double.toString(value.asDouble());
            };
        }

        @Override
        public Value parse(Scalar given, ValueType wanted, boolean roundUp, long now) {
            String text = given.text();
            if (wanted == ValueType.STRING || wanted == ValueType.IP) {
                return wanted == ValueType.IP ? Addresses.parse(text) : new Value.Text(text);
            }
            if (wanted == ValueType.BOOLEAN || this == BOOLEAN) {
                boolean numeric = given instanceof Scalar.Whole(long number) && (number == 0 || number == 1);
                if (!numeric && !text.equals("true") && !text.equals("false")) {
                    throw RequestException.illegalArgument(
                            "Cannot parse boolean [" + text + "], expected either [true] or [false]");
                }
                boolean truth = text.equals("true") || text.equals("1");
                return wanted == ValueType.BOOLEAN
                        ? new Value.Bool(truth)
                        : number(truth ? BigDecimal.ONE : BigDecimal.ZERO, wanted, false);
            }
            try {
                double approximate = Double.parseDouble(text);
                if (wanted == ValueType.DOUBLE) {
                    return new Value.Real(approximate);
                }
                return Double.isFinite(approximate)
                        ? number(new BigDecimal(text.strip()), wanted, roundUp)
                        : new Value.Whole((long) approximate);
            } catch (NumberFormatException _) {
                throw new RequestException(400, "number_format_exception", "For input string: \"" + text + "\"");
            }
        }
    }

    /** @param format not thread-safe, so it is only used under its own lock */
    record Decimal(DecimalFormat format) implements ValueFormat {
        @Override
        public String print(Value value) {
            synchronized (format) {
                return value instanceof Value.Whole(long number)
                        ? format.format(number)
                        : format.format(value.asDouble());
            }
        }

        @Override
        public Value parse(Scalar given, ValueType wanted, boolean roundUp, long now) {
            if (!(given instanceof Scalar.Text(String text))) {
                return RAW.parse(given, wanted, roundUp, now);
            }
            try {
                synchronized (format) {
                    return RAW.parse(new Scalar.Text(format.parse(text).toString()), wanted, roundUp, now);
                }
            } catch (ParseException _) {
                throw RequestException.illegalArgument(
                        "Cannot parse the value [" + text + "] using the pattern [" + format.toPattern() + "]");
            }
        }
    }

    record Date(DateFormat format, ZoneId zone, boolean nanos) implements ValueFormat {
        @Override
        public String print(Value value) {
            long time = value instanceof Value.Whole(long exact) ? exact : (long) value.asDouble();
            return nanos ? format.format(Instant.ofEpochSecond(0, time), zone) : format.format(time, zone);
        }

        @Override
        public Value parse(Scalar given, ValueType wanted, boolean roundUp, long now) {
            Instant time = DateMath.evaluate(given.text(), format, Instant.ofEpochMilli(now), zone, roundUp);
            try {
                long units = nanos ? Duration.between(Instant.EPOCH, time).toNanos() : time.toEpochMilli();
                return wanted == ValueType.DOUBLE ? new Value.Real(units) : new Value.Whole(units);
            } catch (ArithmeticException _) {
                throw RequestException.illegalArgument(
                        "date [" + given.text() + "] is outside the range that the field can hold");
            }
        }
    }
}
