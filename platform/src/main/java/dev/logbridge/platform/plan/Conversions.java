package dev.logbridge.platform.plan;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Sql;

/** Reads values that were stored with one type as another. */
final class Conversions {
    private static final long NANOS_PER_MILLI = 1_000_000;
    private static final long LAST_NANOS_MILLI = Long.MAX_VALUE / NANOS_PER_MILLI;

    private Conversions() {}

    static boolean exists(FieldType stored, FieldType wanted) {
        return stored == wanted
                || switch (wanted) {
                    case STRING -> stored != FieldType.TOKENS && stored != FieldType.POINT;
                    case LONG, DOUBLE, FLOAT -> isNumber(stored) || stored == FieldType.STRING;
                    case TIME -> stored == FieldType.TIME_NANOS;
                    case TIME_NANOS -> stored == FieldType.TIME;
                    case TOKENS, BOOLEAN, IP, POINT -> false;
                };
    }

    static Values convert(Values values, FieldType stored, FieldType wanted, Lambdas lambdas) {
        ValueType type = wanted.valueType();
        if (stored == wanted) {
            return stored == FieldType.FLOAT ? lambdas.map(values, type, Fn.toFloat64::of) : values;
        }
        return switch (wanted) {
            case STRING -> lambdas.map(values, type, value -> text(value, stored));
            case DOUBLE -> number(values, stored, lambdas);
            case FLOAT ->
                lambdas.map(number(values, stored, lambdas), type, value -> Fn.toFloat64.of(Fn.toFloat32.of(value)));
            case LONG -> lambdas.mapOrDrop(values, type, value -> whole(value, stored));
            case TIME -> lambdas.map(values, type, value -> Fn.intDiv.of(value, Sql.of(NANOS_PER_MILLI)));
            case TIME_NANOS ->
                lambdas.map(
                        lambdas.filter(values, value -> Fn.lessOrEquals.of(Fn.abs.of(value), Sql.of(LAST_NANOS_MILLI))),
                        type,
                        value -> Fn.multiply.of(value, Sql.of(NANOS_PER_MILLI)));
            case TOKENS, BOOLEAN, IP, POINT ->
                throw new IllegalArgumentException(stored + " cannot be read as " + wanted);
        };
    }

    private static boolean isNumber(FieldType type) {
        return type == FieldType.LONG || type == FieldType.DOUBLE || type == FieldType.FLOAT;
    }

    private static Values number(Values values, FieldType stored, Lambdas lambdas) {
        return stored == FieldType.STRING
                ? lambdas.filter(lambdas.mapOrDrop(values, ValueType.DOUBLE, Fn.toFloat64OrNull::of), Fn.isFinite::of)
                : lambdas.map(values, ValueType.DOUBLE, Fn.toFloat64::of);
    }

    private static Sql whole(Sql value, FieldType stored) {
        return stored == FieldType.STRING
                ? Fn.accurateCastOrNull.of(Fn.toInt128OrNull.of(value), Sql.of("Int64"))
                : Fn.accurateCastOrNull.of(value, Sql.of("Int64"));
    }

    private static Sql text(Sql value, FieldType stored) {
        return switch (stored) {
            case BOOLEAN -> Fn.toString.of(Fn.toBool.of(value));
            case IP -> Fn.replaceRegexpOne.of(Fn.toString.of(value), Sql.of("^::ffff:(.*\\..*)"), Sql.of("\\1"));
            default -> Fn.toString.of(value);
        };
    }
}
