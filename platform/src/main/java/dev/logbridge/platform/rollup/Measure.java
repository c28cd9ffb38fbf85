package dev.logbridge.platform.rollup;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Aggregate;
import dev.logbridge.platform.query.Calculation;
import java.util.function.LongUnaryOperator;

/** How the partial results of one calculation are held as longs, and combined. */
public enum Measure {
    COUNT(0),
    SUM(Double.doubleToLongBits(0)),
    MIN(Long.MAX_VALUE),
    MAX(Long.MIN_VALUE);

    private final long identity;

    Measure(long identity) {
        this.identity = identity;
    }

    public static Measure of(Calculation calculation) {
        return switch (calculation.aggregate()) {
            case Aggregate.Count _, Aggregate.ValueCount _ -> COUNT;
            case Aggregate.Sum _ -> SUM;
            case Aggregate.Min _ -> MIN;
            case Aggregate.Max _ -> MAX;
            default -> throw new IllegalArgumentException("cannot be combined: " + calculation);
        };
    }

    public long identity() {
        return identity;
    }

    public long encode(Value value) {
        return switch (value) {
            case Value.Whole(long whole) -> whole;
            case Value.Real(double real) ->
                this == SUM ? Double.doubleToLongBits(real) : flip(Double.doubleToLongBits(real));
            default -> identity;
        };
    }

    public Value decode(long held, ValueType type) {
        return type == ValueType.LONG
                ? new Value.Whole(held)
                : new Value.Real(Double.longBitsToDouble(this == SUM ? held : flip(held)));
    }

    /** Turns a value, as an extreme holds it, into the form that a sum holds. */
    public static LongUnaryOperator summand(ValueType type) {
        return type == ValueType.LONG ? Double::doubleToRawLongBits : Measure::flip;
    }

    /** Combines each value into the total of its group. */
    public void addAll(long[] totals, int[] groups, long[] values, int count) {
        for (int i = 0; i < count; i++) {
            long total = totals[groups[i]];
            totals[groups[i]] = switch (this) {
                case COUNT -> total + values[i];
                case SUM ->
                    Double.doubleToRawLongBits(Double.longBitsToDouble(total) + Double.longBitsToDouble(values[i]));
                case MIN -> Math.min(total, values[i]);
                case MAX -> Math.max(total, values[i]);
            };
        }
    }

    /** Makes a double's bits order as the double does, and undoes that. */
    private static long flip(long bits) {
        return bits ^ (bits >> 63 & Long.MAX_VALUE);
    }
}
