package dev.logbridge.translator.aggregation.plan;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.Scalar;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.translator.mapping.Addresses;
import dev.logbridge.translator.mapping.ValueFormat;
import org.jspecify.annotations.Nullable;

/**
 * The values that an aggregation reads. Dates are milliseconds, and booleans are booleans.
 *
 * @param field the field that gives the values unchanged, with no script and no stand-in for missing ones
 */
public record Source(
        Expression values,
        Kind kind,
        ValueFormat format,
        @Nullable String field) {
    public enum Kind {
        STRING,
        NUMBER,
        DATE,
        BOOLEAN,
        IP,
        POINT
    }

    /** For printing numbers that no field holds. */
    public static Source computed(ValueFormat format) {
        return new Source(new Expression.Nothing(ValueType.DOUBLE), Kind.NUMBER, format, null);
    }

    public boolean isUnmapped() {
        return values instanceof Expression.Nothing;
    }

    /** Whole or real numbers, whichever the values are. */
    public Expression numbers() {
        return values.type() == ValueType.BOOLEAN ? Expressions.convert(values, ValueType.LONG) : values;
    }

    public Expression doubles() {
        return Expressions.convert(values, ValueType.DOUBLE);
    }

    /** A computed number in the source's format. */
    public String print(double number) {
        return switch (kind) {
            case DATE -> format.print(new Value.Whole((long) number));
            case BOOLEAN -> Boolean.toString(number != 0);
            default -> format.isRaw() ? Double.toString(number) : format.print(new Value.Real(number));
        };
    }

    public String print(Value value) {
        return switch (value) {
            case Value.Text(String text) -> text;
            case Value.Address address -> Addresses.print(address);
            case Value.Whole(long whole)
            when kind != Kind.BOOLEAN -> format.isRaw() ? Long.toString(whole) : format.print(value);
            default -> print(value.asDouble());
        };
    }

    /** Whether replies give numbers as text too. */
    public boolean isFormatted() {
        return kind == Kind.BOOLEAN || !format.isRaw();
    }

    /** A value of the given type from a request, read in the source's format. */
    public Value parse(Scalar given, ValueType type, long now) {
        return switch (type) {
            case STRING -> new Value.Text(given.text());
            case IP -> Addresses.parse(given.text());
            case BOOLEAN -> new Value.Bool(parseBoolean(given.text()));
            case LONG, DOUBLE -> {
                if (kind == Kind.BOOLEAN) {
                    yield Expressions.number(parseBoolean(given.text()) ? 1 : 0, type);
                }
                Value parsed = format.parse(given, kind == Kind.DATE ? ValueType.LONG : type, false, now);
                yield parsed.type() == type ? parsed : Expressions.number(parsed.asDouble(), type);
            }
        };
    }

    private static boolean parseBoolean(String text) {
        return switch (text) {
            case "true" -> true;
            case "false" -> false;
            default ->
                throw RequestException.illegalArgument(
                        "Cannot parse boolean [" + text + "], expected either [true] or [false]");
        };
    }
}
