package dev.logbridge.platform.rollup;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Test;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Compares and tests values in memory, as ClickHouse does. */
public final class ValueTests {
    private ValueTests() {}

    /** Patterns are left to ClickHouse, and so is the equality of doubles, which is not that of their records. */
    public static boolean canJudge(Test test, ValueType type) {
        return switch (test) {
            case Test.OneOf(List<Value> values) ->
                type != ValueType.DOUBLE && values.stream().allMatch(value -> value.type() == type && isSound(value));
            case Test.Range range ->
                Stream.of(range.lower(), range.upper())
                        .allMatch(bound -> bound == null || (bound.type() == type && isSound(bound)));
            case Test.Prefix(String prefix) -> isSound(new Value.Text(prefix));
            case Test.Pattern _, Test.Not _ -> false;
        };
    }

    public static Predicate<Value> predicate(Test test) {
        return switch (test) {
            case Test.OneOf(List<Value> values) -> new HashSet<>(values)::contains;
            case Test.Range range -> value -> isWithin(value, range);
            case Test.Prefix(String prefix) -> value -> value.asText().startsWith(prefix);
            case Test.Pattern _, Test.Not _ -> throw new IllegalArgumentException("only ClickHouse judges " + test);
        };
    }

    /** Half of a surrogate pair does not survive the way to ClickHouse, and NaN has no place in an order. */
    private static boolean isSound(Value value) {
        return value instanceof Value.Text(String text)
                ? text.codePoints().noneMatch(point -> Character.getType(point) == Character.SURROGATE)
                : !isMissing(value);
    }

    static boolean isMissing(Value value) {
        return value instanceof Value.None || value instanceof Value.Real(double real) && Double.isNaN(real);
    }

    static int compare(Value left, Value right) {
        return switch (left) {
            case Value.Whole(long first) when right instanceof Value.Whole(long second) -> Long.compare(first, second);
            case Value.Text(String first) -> compareCodePoints(first, right.asText());
            case Value.Address first
            when right instanceof Value.Address second -> Arrays.compareUnsigned(first.bytes(), second.bytes());
            default -> left.asDouble() == right.asDouble() ? 0 : Double.compare(left.asDouble(), right.asDouble());
        };
    }

    /** The order of their UTF-8 bytes, which is not that of their UTF-16 characters. */
    private static int compareCodePoints(String left, String right) {
        for (int i = 0; i < Math.min(left.length(), right.length()); i++) {
            if (left.charAt(i) != right.charAt(i)) {
                return Integer.compare(left.codePointAt(i), right.codePointAt(i));
            }
        }
        return Integer.compare(left.length(), right.length());
    }

    static boolean isWithin(Value value, Test.Range range) {
        Value lower = range.lower();
        Value upper = range.upper();
        return !isMissing(value)
                && (lower == null || compare(value, lower) >= (range.includeLower() ? 0 : 1))
                && (upper == null || compare(upper, value) >= (range.includeUpper() ? 0 : 1));
    }
}
