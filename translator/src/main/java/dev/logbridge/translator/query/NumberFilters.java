package dev.logbridge.translator.query;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.Scalar;
import dev.logbridge.dsl.query.Bounds;
import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.mapping.FieldKind;
import dev.logbridge.translator.mapping.FieldMapping;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/** Compares a numeric field at the precision that it stores. */
final class NumberFilters {
    private static final BigDecimal LONG_MIN = BigDecimal.valueOf(Long.MIN_VALUE);
    private static final BigDecimal LONG_MAX = BigDecimal.valueOf(Long.MAX_VALUE);

    private final SearchField field;
    private final FieldMapping mapping;
    private final boolean whole;

    NumberFilters(SearchField field) {
        this.field = field;
        this.mapping = field.mapping();
        this.whole = field.family() == FieldKind.Family.WHOLE;
    }

    Filter terms(List<Scalar> values) {
        if (!whole) {
            return SearchField.oneOf(
                    field.values(),
                    values.stream()
                            .<Value>map(value -> new Value.Real(mapping.quantise(fraction(value))))
                            .toList());
        }
        var wholes = new ArrayList<Value>();
        var others = new ArrayList<Value>();
        for (Scalar value : values) {
            if (real(value) % 1 == 0 && fitsLong(exact(value))) {
                wholes.add(new Value.Whole(exact(value).longValue()));
            } else {
                others.add(new Value.Real(real(value)));
            }
        }
        return Filter.anyOf(
                SearchField.oneOf(wholeValues(), wholes),
                hasReals() ? SearchField.oneOf(reals(), others) : Filter.NONE);
    }

    Filter range(Bounds bounds) {
        if (!whole) {
            return field.matching(
                    mapping.kind() == FieldKind.SCALED_FLOAT
                            ? scaledRange(bounds)
                            : SearchField.range(bounds, value -> new Value.Real(fraction(value))));
        }
        Filter wholes = wholeRange(bounds);
        if (!hasReals()) {
            return wholes;
        }
        return Filter.anyOf(
                wholes, new Filter.Matches(reals(), SearchField.range(bounds, value -> new Value.Real(real(value)))));
    }

    private Filter wholeRange(Bounds bounds) {
        BigDecimal lower =
                bounds.lower() == null ? LONG_MIN : nearestInside(exact(bounds.lower()), bounds.includeLower());
        BigDecimal upper = bounds.upper() == null
                ? LONG_MAX
                : nearestInside(exact(bounds.upper()).negate(), bounds.includeUpper())
                        .negate();
        if (lower.max(LONG_MIN).compareTo(upper.min(LONG_MAX)) > 0) {
            return Filter.NONE;
        }
        return new Filter.Matches(
                wholeValues(),
                new Test.Range(
                        lower.compareTo(LONG_MIN) <= 0 ? null : new Value.Whole(lower.longValue()), true,
                        upper.compareTo(LONG_MAX) >= 0 ? null : new Value.Whole(upper.longValue()), true));
    }

    private static BigDecimal nearestInside(BigDecimal lower, boolean inclusive) {
        return inclusive
                ? lower.setScale(0, RoundingMode.CEILING)
                : lower.setScale(0, RoundingMode.FLOOR).add(BigDecimal.ONE);
    }

    private Test scaledRange(Bounds bounds) {
        return new Test.Range(
                bounds.lower() == null ? null : scaledBound(bounds.lower(), bounds.includeLower(), 1), true,
                bounds.upper() == null ? null : scaledBound(bounds.upper(), bounds.includeUpper(), -1), true);
    }

    /** @param inward 1 for a lower bound and -1 for an upper one */
    private Value scaledBound(Scalar bound, boolean inclusive, int inward) {
        double factor = mapping.scalingFactor();
        double steps = inward
                * BigDecimal.valueOf(fraction(bound))
                        .multiply(BigDecimal.valueOf(factor))
                        .doubleValue();
        return new Value.Real(mapping.quantise(inward * Math.ceil(inclusive ? steps : Math.nextUp(steps)) / factor));
    }

    private Expression wholeValues() {
        return mapping.computed().orElseGet(() -> new Expression.Field(mapping.storedName(), FieldType.LONG));
    }

    /** Whether a field of whole numbers has also been given fractions, or numbers too large for a long. */
    private boolean hasReals() {
        return mapping.kind() == FieldKind.UNSIGNED_LONG
                || field.scope().otherTypes(mapping).stream().anyMatch(type -> type.valueType() == ValueType.DOUBLE);
    }

    /** Leaves out the longs that a double would round, which the whole-number test covers exactly. */
    private Expression reals() {
        Expression values = new Expression.Field(mapping.storedName(), FieldType.DOUBLE);
        for (Test.Range rounded : List.of(realRange(0x1p53, 0x1p63), realRange(-0x1p63, -0x1p53))) {
            values = new Expression.Where(values, new Test.Not(rounded));
        }
        return values;
    }

    private static Test.Range realRange(double lower, double upper) {
        return new Test.Range(new Value.Real(lower), true, new Value.Real(upper), true);
    }

    private BigDecimal exact(Scalar value) {
        double approximate = real(value);
        boolean isLong = mapping.kind() == FieldKind.LONG || mapping.kind() == FieldKind.UNSIGNED_LONG;
        BigDecimal number = Double.isFinite(approximate) ? decimal(value, approximate) : null;
        boolean inRange = number != null
                && (isLong ? fitsLong(number) : approximate >= Integer.MIN_VALUE && approximate <= Integer.MAX_VALUE);
        if (number == null
                || (!inRange && !hasReals() && field.scope().otherTypes(mapping).isEmpty())) {
            throw RequestException.illegalArgument(
                    "Value [" + value.text() + "] is out of range for " + (isLong ? "a long" : "an integer"));
        }
        return number;
    }

    private static BigDecimal decimal(Scalar value, double approximate) {
        String text = value.text().strip();
        // Only plain digits need more than a double's precision, and a written exponent could be enormous.
        return text.length() < 40 && text.matches("[-+]?\\d+(\\.\\d*)?") && !(value instanceof Scalar.Fraction)
                ? new BigDecimal(text)
                : new BigDecimal(approximate);
    }

    private static boolean fitsLong(BigDecimal number) {
        return number.toBigInteger().bitLength() < Long.SIZE;
    }

    private double fraction(Scalar value) {
        boolean single = mapping.kind() == FieldKind.FLOAT || mapping.kind() == FieldKind.HALF_FLOAT;
        double number = single ? (float) real(value) : real(value);
        if (!Double.isFinite(mapping.kind() == FieldKind.HALF_FLOAT ? mapping.quantise(number) : number)) {
            throw RequestException.illegalArgument(
                    "[" + mapping.typeName() + "] supports only finite values, but got [" + value.text() + "]");
        }
        return number;
    }

    private static double real(Scalar value) {
        try {
            return Double.parseDouble(value.text());
        } catch (NumberFormatException _) {
            throw new RequestException(400, "number_format_exception", "For input string: \"" + value.text() + "\"");
        }
    }
}
