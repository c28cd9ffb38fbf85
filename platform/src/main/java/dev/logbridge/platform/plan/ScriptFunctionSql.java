package dev.logbridge.platform.plan;

import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.ScriptFunction;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Sql;
import java.util.List;
import java.util.function.UnaryOperator;

/** The SQL of each {@link ScriptFunction}. Arguments are single values that are present, and a result may be NULL. */
final class ScriptFunctionSql {
    private enum Native implements Sql.Function {
        toInt32,
        toDate32,
        addDays,
        toYear,
        toMonth,
        toDayOfMonth,
        toDayOfYear,
        toISOWeek,
        bitOr,
        bitXor,
        bitShiftLeft,
        ceil,
        round,
        sign,
        cbrt,
        exp,
        log,
        log10,
        log1p,
        sin,
        cos,
        tan,
        asin,
        acos,
        atan,
        atan2,
        hypot,
        pow,
        isInfinite,
        lengthUTF8,
        substringUTF8,
        lowerUTF8,
        upperUTF8,
        reverse,
        endsWith,
        replaceRegexpAll,
        replaceOne,
        extract,
        splitByString,
        toInt64OrZero,
        toInt128OrNull,
        toIPv6OrNull,
        accurateCastOrNull
    }

    /** The Gregorian calendar repeats after 400 years, and ClickHouse's dates span just that from 1900. */
    private static final long DAYS_IN_CYCLE = 146_097;

    private static final long DAYS_FROM_1900_TO_EPOCH = 25_567;

    /** Stands for the second half of a surrogate pair. Unicode keeps it for internal use. */
    private static final String SECOND_HALF = "\uFFFF";

    private ScriptFunctionSql() {}

    static Sql render(ScriptFunction function, List<Sql> arguments, List<ValueType> argumentTypes) {
        Sql first = arguments.getFirst();
        Sql last = arguments.getLast();
        return switch (function) {
            case WRAP_TO_INT -> Fn.toInt64.of(Native.toInt32.of(first));
            case ROUND_TO_FLOAT -> Fn.toFloat64.of(Fn.toFloat32.of(first));
            case TRUNCATE -> let(first, value -> truncate(value, arguments.get(1), last));
            case FLOOR_DIVIDE -> floorDivide(first, last);
            case FLOOR_MODULO -> Fn.toInt64.of(Fn.positiveModulo.of(first, last));
            case BIT_AND -> Fn.toInt64.of(Fn.bitAnd.of(wide(first), wide(last)));
            case BIT_OR -> Fn.toInt64.of(Native.bitOr.of(wide(first), wide(last)));
            case BIT_XOR -> Fn.toInt64.of(Native.bitXor.of(wide(first), wide(last)));
            case SHIFT_LEFT -> wide(Native.bitShiftLeft.of(wide(first), last));
            case SHIFT_RIGHT -> wide(Fn.bitShiftRight.of(wide(first), Fn.toUInt8.of(last)));
            case SHIFT_RIGHT_UNSIGNED -> wide(Fn.bitShiftRight.of(Fn.toUInt64.of(first), Fn.toUInt8.of(last)));
            case CEIL -> Native.ceil.of(first);
            case RINT -> Native.round.of(first);
            case SIGNUM -> unlessNaN(first, Fn.toFloat64.of(Native.sign.of(first)));
            case CBRT -> Native.cbrt.of(first);
            case EXP -> Native.exp.of(first);
            case LOG -> Native.log.of(first);
            case LOG10 -> Native.log10.of(first);
            case LOG1P -> Native.log1p.of(first);
            case SIN -> Native.sin.of(first);
            case COS -> Native.cos.of(first);
            case TAN -> Native.tan.of(first);
            case ASIN -> Native.asin.of(first);
            case ACOS -> Native.acos.of(first);
            case ATAN -> Native.atan.of(first);
            case ATAN2 -> Native.atan2.of(arguments);
            case HYPOT -> Native.hypot.of(arguments);
            case POW -> Native.pow.of(arguments);
            case MIN -> unlessNaN(first, unlessNaN(last, Fn.least.of(arguments)));
            case MAX -> unlessNaN(first, unlessNaN(last, Fn.greatest.of(arguments)));
            case IS_NAN -> Fn.isNaN.of(first);
            case IS_INFINITE -> Native.isInfinite.of(first);
            case LENGTH -> length(first);
            case INDEX_OF -> indexOf(first, last);
            case LAST_INDEX_OF -> lastIndexOf(first, last);
            case SUBSTRING -> substring(first, arguments.get(1), last);
            case CONCAT -> Fn.concat.of(arguments);
            case CONTAINS -> Fn.greater.of(Fn.position.of(arguments), Sql.of(0));
            case STARTS_WITH -> Fn.startsWith.of(arguments);
            case ENDS_WITH -> Native.endsWith.of(arguments);
            case REPLACE -> Fn.replaceAll.of(arguments);
            case TRIM -> Native.replaceRegexpAll.of(first, Sql.of("^[\\x00- ]+|[\\x00- ]+$"), Sql.of(""));
            case LOWER_CASE -> Native.lowerUTF8.of(first);
            case UPPER_CASE -> Native.upperUTF8.of(first);
            case PIECE ->
                Fn.arrayElementOrNull.of(
                        Native.splitByString.of(arguments.get(1), first),
                        Fn.plus.of(last, Fn.greaterOrEquals.of(last, Sql.of(0))));
            case COUNT_PIECES -> wide(Fn.length.of(Native.splitByString.of(last, first)));
            case PAD_WITH_ZEROS -> padWithZeros(Fn.toString.of(first), last);
            case TO_TEXT ->
                argumentTypes.getFirst() == ValueType.IP
                        ? replace(Fn.toString.of(first), "^::ffff:(\\d+\\.)", "\\1")
                        : Fn.toString.of(first);
            case FLOAT_TO_TEXT -> let(Fn.toFloat32.of(first), ScriptFunctionSql::javaText);
            case DOUBLE_TO_TEXT -> let(first, ScriptFunctionSql::javaText);
            case PARSE_LONG ->
                Native.accurateCastOrNull.of(
                        Native.toInt128OrNull.of(Native.extract.of(first, Sql.of("^[+-]?\\d{1,38}$"))),
                        Sql.of("Int64"));
            case PARSE_DOUBLE -> Fn.toFloat64OrNull.of(replace(first, "^\\s*(.*?)\\s*$", "\\1"));
            case PARSE_ADDRESS -> Native.toIPv6OrNull.of(first);
            case YEAR ->
                Fn.plus.of(
                        wide(Native.toYear.of(dateInCycle(first))),
                        Fn.multiply.of(floorDivide(since1900(first), Sql.of(DAYS_IN_CYCLE)), Sql.of(400)));
            case MONTH -> wide(Native.toMonth.of(dateInCycle(first)));
            case DAY_OF_MONTH -> wide(Native.toDayOfMonth.of(dateInCycle(first)));
            case DAY_OF_YEAR -> wide(Native.toDayOfYear.of(dateInCycle(first)));
            case WEEK_OF_YEAR -> wide(Native.toISOWeek.of(dateInCycle(first)));
        };
    }

    /** Names a value that the body uses many times, so that nested calls do not multiply the statement's length. */
    private static Sql let(Sql value, UnaryOperator<Sql> body) {
        var name = new Sql.Name("script_value");
        return Fn.arrayElement.of(
                Fn.arrayMap.of(new Sql.Lambda(List.of(name), body.apply(name)), Fn.array.of(value)), Sql.of(1));
    }

    private static Sql when(Sql condition, Sql then, Sql otherwise) {
        return Fn.multiIf.of(condition, then, otherwise);
    }

    private static Sql wide(Sql whole) {
        return Fn.toInt64.of(whole);
    }

    private static Sql replace(Sql text, String pattern, String replacement) {
        return Fn.replaceRegexpOne.of(text, Sql.of(pattern), Sql.of(replacement));
    }

    private static Sql unlessNaN(Sql value, Sql result) {
        return when(Fn.isNaN.of(value), Sql.of(Double.NaN), result);
    }

    private static Sql truncate(Sql value, Sql least, Sql greatest) {
        return Fn.multiIf.of(
                Fn.greaterOrEquals.of(value, greatest),
                wide(greatest),
                Fn.lessOrEquals.of(value, least),
                wide(least),
                wide(when(Fn.isFinite.of(value), value, Sql.of(0.0))));
    }

    private static Sql floorDivide(Sql dividend, Sql divisor) {
        return Fn.intDiv.of(Fn.minus.of(wide(dividend), wide(Fn.positiveModulo.of(dividend, divisor))), wide(divisor));
    }

    private static Sql since1900(Sql days) {
        return Fn.plus.of(days, Sql.of(DAYS_FROM_1900_TO_EPOCH));
    }

    private static Sql dateInCycle(Sql days) {
        return Native.addDays.of(
                Native.toDate32.of(Sql.of("1900-01-01")), Fn.positiveModulo.of(since1900(days), Sql.of(DAYS_IN_CYCLE)));
    }

    private static Sql padWithZeros(Sql digits, Sql width) {
        return Fn.leftPad.of(digits, Fn.greatest.of(wide(Fn.length.of(digits)), wide(width)), Sql.of("0"));
    }

    /** Text with one code point for each UTF-16 unit. */
    private static Sql units(Sql text) {
        return Native.replaceRegexpAll.of(text, Sql.of("[\\x{10000}-\\x{10FFFF}]"), Sql.of("\\0" + SECOND_HALF));
    }

    private static Sql length(Sql text) {
        return wide(Native.lengthUTF8.of(units(text)));
    }

    private static Sql indexOf(Sql text, Sql sought) {
        Sql bytesBefore = Fn.minus.of(wide(Fn.position.of(text, sought)), Sql.of(1));
        return unitsIn(text, bytesBefore, Fn.less.of(bytesBefore, Sql.of(0)));
    }

    private static Sql lastIndexOf(Sql text, Sql sought) {
        Sql fromEnd = wide(Fn.position.of(Native.reverse.of(text), Native.reverse.of(sought)));
        Sql lastStart = Fn.minus.of(wide(Fn.length.of(text)), wide(Fn.length.of(sought)));
        return unitsIn(text, Fn.minus.of(Fn.plus.of(lastStart, Sql.of(1)), fromEnd), Fn.equals.of(fromEnd, Sql.of(0)));
    }

    private static Sql unitsIn(Sql text, Sql bytes, Sql notFound) {
        return when(notFound, wide(Sql.of(-1)), length(Fn.substring.of(text, Sql.of(1), bytes)));
    }

    private static Sql substring(Sql text, Sql start, Sql end) {
        Sql inRange = Sql.and(
                Fn.greaterOrEquals.of(start, Sql.of(0)),
                Fn.lessOrEquals.of(start, end),
                Fn.lessOrEquals.of(end, length(text)));
        Sql from = Fn.plus.of(Fn.greatest.of(wide(start), wide(Sql.of(0))), Sql.of(1));
        Sql cut = Native.substringUTF8.of(units(text), from, Fn.minus.of(end, start));
        return when(inRange, Fn.replaceAll.of(cut, Sql.of(SECOND_HALF), Sql.of("")), Sql.NULL);
    }

    /** Both print the shortest digits that identify the number, but Java places the point and exponent differently. */
    private static Sql javaText(Sql value) {
        Sql size = Fn.abs.of(value);
        Sql text = Fn.toString.of(size);
        Sql digits = Native.replaceOne.of(Native.extract.of(text, Sql.of("^[\\d.]*")), Sql.of("."), Sql.of(""));
        Sql pointAfter = Fn.minus.of(
                wide(Fn.length.of(Native.extract.of(text, Sql.of("^\\d*")))),
                wide(Fn.length.of(Native.extract.of(digits, Sql.of("^0*")))));
        Sql exponent = Fn.plus.of(
                Native.toInt64OrZero.of(Native.extract.of(text, Sql.of("e(.*)"))), Fn.minus.of(pointAfter, Sql.of(1)));
        Sql mantissa = replace(replace(digits, "^0*(\\d)(\\d*?)0*$", "\\1.\\2"), "\\.$", ".0");
        Sql plain = Sql.or(
                Fn.equals.of(size, Sql.of(0)),
                Sql.and(Fn.greaterOrEquals.of(size, Sql.of(1e-3)), Fn.less.of(size, Sql.of(1e7))));
        Sql unsigned = Fn.multiIf.of(
                Native.isInfinite.of(value),
                Sql.of("Infinity"),
                plain,
                replace(text, "^\\d+$", "\\0.0"),
                Fn.concat.of(mantissa, Sql.of("E"), Fn.toString.of(exponent)));
        Sql sign = Native.extract.of(Fn.toString.of(value), Sql.of("^-?"));
        return when(Fn.isNaN.of(value), Sql.of("NaN"), Fn.concat.of(sign, unsigned));
    }
}
