package dev.logbridge.platform.plan;

import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.BucketFunction;
import dev.logbridge.platform.query.GeoFunction;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.sql.SqlType;
import java.util.ArrayList;
import java.util.List;

/** The SQL of each {@link BucketFunction}. Arguments are single values that are present, and a result may be NULL. */
final class BucketFunctionSql {
    private static final long LOW_32_BITS = 0xffff_ffffL;
    private static final Sql.Name HASH = new Sql.Name("partition_hash");

    private enum BucketFn implements Sql.Function {
        atanh,
        bitShiftLeft,
        bitXor,
        countSubstrings,
        geohashEncode,
        IPv6CIDRToRange,
        lengthUTF8,
        murmurHash3_32,
        pow,
        reinterpretAsFixedString,
        reinterpretAsInt64,
        replaceRegexpAll,
        sin,
        ngrams,
        unhex
    }

    private BucketFunctionSql() {}

    static Sql render(BucketFunction function, List<Sql> arguments, List<ValueType> argumentTypes) {
        Sql first = arguments.getFirst();
        return switch (function) {
            case SQUARE -> Fn.multiply.of(first, first);
            case AT_MOST -> onlyIf(Fn.lessOrEquals.of(first, arguments.get(1)), first);
            case TO_TEXT -> text(first, argumentTypes.getFirst());
            case TEXT_LENGTH ->
                Fn.toInt64.of(Fn.multiIf.of(
                        Fn.equals.of(Fn.length.of(first), BucketFn.lengthUTF8.of(first)),
                        Fn.length.of(first),
                        BucketFn.lengthUTF8.of(BucketFn.replaceRegexpAll.of(
                                first, Sql.of("[\\x{10000}-\\x{10FFFF}]"), Sql.of("  ")))));
            case CHARACTERS -> BucketFn.ngrams.of(first, Sql.of(1));
            case OCCURRENCES -> Fn.toInt64.of(BucketFn.countSubstrings.of(first, arguments.get(1)));
            case NETWORK ->
                Fn.tupleElement.of(BucketFn.IPv6CIDRToRange.of(first, Fn.toUInt8.of(arguments.get(1))), Sql.of(1));
            case GEOHASH ->
                BucketFn.geohashEncode.of(
                        geo(GeoFunction.LONGITUDE, first),
                        geo(GeoFunction.LATITUDE, first),
                        Fn.toUInt8.of(arguments.get(1)));
            case GEOTILE -> tile(first, arguments.get(1));
            case IN_BOX ->
                onlyIf(
                        geo(
                                GeoFunction.IN_BOX,
                                first,
                                arguments.get(3),
                                arguments.get(2),
                                arguments.get(1),
                                arguments.get(4)),
                        first);
            case IN_PARTITION ->
                onlyIf(
                        Fn.equals.of(
                                Fn.positiveModulo.of(hash(first, argumentTypes.getFirst()), arguments.get(2)),
                                arguments.get(1)),
                        first);
            case LOOK_UP -> lookUp(arguments);
        };
    }

    private static Sql onlyIf(Sql condition, Sql value) {
        return Fn.multiIf.of(condition, value, Sql.NULL);
    }

    private static Sql text(Sql value, ValueType type) {
        return switch (type) {
            case BOOLEAN -> Fn.multiIf.of(value, Sql.of("true"), Sql.of("false"));
            case DOUBLE -> Fn.replaceRegexpOne.of(Fn.toString.of(value), Sql.of("^(-?\\d+)$"), Sql.of("\\1.0"));
            case LONG, STRING, IP -> Fn.toString.of(value);
        };
    }

    private static Sql geo(GeoFunction function, Sql... arguments) {
        return GeoFunctionSql.render(function, List.of(arguments), List.of());
    }

    private static Sql tile(Sql point, Sql zoom) {
        Sql tiles = BucketFn.pow.of(Sql.of(2.0), zoom);
        Sql across = Fn.divide.of(Fn.plus.of(geo(GeoFunction.LONGITUDE, point), Sql.of(180.0)), Sql.of(360.0));
        Sql sine = BucketFn.sin.of(Fn.multiply.of(geo(GeoFunction.LATITUDE, point), Sql.of(Math.PI / 180)));
        // Half the Mercator logarithm. ClickHouse's own logarithm is too rough for deep zooms.
        Sql down = Fn.minus.of(Sql.of(0.5), Fn.divide.of(BucketFn.atanh.of(sine), Sql.of(2 * Math.PI)));
        return Fn.plus.of(BucketFn.bitShiftLeft.of(tileIndex(across, tiles), Sql.of(29)), tileIndex(down, tiles));
    }

    private static Sql tileIndex(Sql fraction, Sql tiles) {
        Sql index = Fn.floor.of(Fn.multiply.of(fraction, tiles));
        return Fn.toInt64.of(Fn.greatest.of(Sql.of(0.0), Fn.least.of(index, Fn.minus.of(tiles, Sql.of(1.0)))));
    }

    private static Sql hash(Sql value, ValueType type) {
        return switch (type) {
            case STRING -> murmur(value);
            case IP -> murmur(BucketFn.reinterpretAsFixedString.of(value));
            case LONG, BOOLEAN -> mix(Fn.toInt64.of(value));
            case DOUBLE -> {
                Sql bits = BucketFn.reinterpretAsInt64.of(Fn.toFloat64.of(value));
                yield mix(Fn.multiIf.of(
                        Fn.less.of(bits, Sql.of(0)),
                        BucketFn.bitXor.of(bits, Fn.toInt64.of(Sql.of(Long.MAX_VALUE))),
                        bits));
            }
        };
    }

    private static Sql mix(Sql number) {
        return Fn.toInt64.of(chain(
                Fn.toUInt64.of(number),
                times(shifted(32), 0x4cd6944c5cc20b6dL),
                times(shifted(29), 0xfc12c5b19d3259e9L),
                shifted(32)));
    }

    /**
     * ClickHouse has MurmurHash3 only with seed 0. Four bytes put in front bring its state to 31, but also lengthen the
     * input, so the final mix is undone, the length is put right, and the mix is done again.
     */
    private static Sql murmur(Sql bytes) {
        Sql length = Fn.length.of(bytes);
        Sql lengthError = BucketFn.bitXor.of(length, Fn.plus.of(length, Sql.of(4)));
        Sql hash = chain(
                Fn.toUInt64.of(BucketFn.murmurHash3_32.of(Fn.concat.of(BucketFn.unhex.of(Sql.of("dea094cb")), bytes))),
                low(times(shifted(16), 0x7ed1b41dL)),
                low(times(BucketFn.bitXor.of(shifted(13), Fn.bitShiftRight.of(HASH, Sql.of(26))), 0xa5cb9243L)),
                BucketFn.bitXor.of(shifted(16), lengthError),
                low(times(shifted(16), 0x85ebca6bL)),
                low(times(shifted(13), 0xc2b2ae35L)),
                shifted(16));
        return Fn.toInt64.of(new Sql.Cast(hash, SqlType.Simple.Int32));
    }

    /** Each step reads the result of the one before as {@link #HASH}, which keeps the statement small. */
    private static Sql chain(Sql start, Sql... steps) {
        Sql held = Fn.array.of(start);
        for (Sql step : steps) {
            held = Fn.arrayMap.of(new Sql.Lambda(List.of(HASH), step), held);
        }
        return Fn.arrayElement.of(held, Sql.of(1));
    }

    private static Sql shifted(int bits) {
        return BucketFn.bitXor.of(HASH, Fn.bitShiftRight.of(HASH, Sql.of(bits)));
    }

    private static Sql times(Sql value, long factor) {
        return Fn.multiply.of(value, Fn.toUInt64.of(Sql.of(factor)));
    }

    private static Sql low(Sql value) {
        return Fn.bitAnd.of(value, Fn.toUInt64.of(Sql.of(LOW_32_BITS)));
    }

    private static Sql lookUp(List<Sql> arguments) {
        var keys = new ArrayList<Sql>();
        var numbers = new ArrayList<Sql>();
        for (int i = 1; i < arguments.size(); i += 2) {
            keys.add(arguments.get(i));
            numbers.add(arguments.get(i + 1));
        }
        return Fn.transform.of(arguments.getFirst(), Fn.array.of(keys), Fn.array.of(numbers), Sql.of(0.0));
    }
}
