package dev.logbridge.translator.search;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.Scalar;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.SortKey;
import dev.logbridge.translator.mapping.Addresses;
import dev.logbridge.translator.mapping.ValueFormat;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Makes the column for each type of value. A missing number sorts, prints and is searched after as the extreme of its
 * type, and missing text as null.
 */
final class SortColumns {
    private static final String FIRST = "_first";
    private static final String LAST = "_last";

    private final String name;
    private final boolean descending;
    private final boolean missingFirst;
    private final Optional<String> substitute;

    SortColumns(String name, boolean descending, @Nullable Scalar missing) {
        String missingText = missing == null ? LAST : missing.text();
        this.name = name;
        this.descending = descending;
        this.missingFirst = missingText.equals(FIRST);
        this.substitute = Optional.of(missingText).filter(text -> !text.equals(FIRST) && !text.equals(LAST));
    }

    /** For values that every log has. */
    SortColumn whole(Expression value) {
        return new SortColumn(key(value), UnaryOperator.identity(), after -> parseAfter(after, SortColumns::toWhole));
    }

    SortColumn wholeOrMissing(Expression value) {
        return whole(orElse(
                value,
                substitute.map(text -> parseMissing(text, ValueType.LONG)).orElse(extremeWhole())));
    }

    /** @param format for both directions; without one, times print as numbers */
    SortColumn time(Expression value, ValueFormat parser, @Nullable ValueFormat format, long now) {
        Value extreme = extremeWhole();
        UnaryOperator<Value> print = time -> {
            Value shown = time instanceof Value.None ? extreme : time;
            return format == null ? shown : new Value.Text(format.print(shown));
        };
        Function<Scalar, Value> parse = after -> {
            if (after.text().equals(Long.toString(extreme.asLong()))
                    || (format != null && after.text().equals(format.print(extreme)))) {
                return substitute.isPresent() ? extreme : Value.NONE;
            }
            boolean number = format == null
                    && (!(after instanceof Scalar.Text) || after.text().matches("-?\\d+"));
            return number ? toWhole(after) : parser.parse(after, ValueType.LONG, false, now);
        };
        // The bare field lets the platform read in the order that it stores logs in.
        Expression sorted = substitute
                .map(text -> orElse(value, parseMissing(text, ValueType.LONG)))
                .orElse(value);
        return new SortColumn(key(sorted), print, after -> parseAfter(after, parse));
    }

    SortColumn real(Expression value, boolean singlePrecision) {
        UnaryOperator<Value> round = singlePrecision ? real -> new Value.Real((float) real.asDouble()) : real -> real;
        Value extreme = new Value.Real(missingIsLeast() ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY);
        Value missing = substitute
                .map(text -> parseMissing(text, ValueType.DOUBLE))
                .map(round)
                .orElse(extreme);
        return new SortColumn(
                key(orElse(value, missing)),
                singlePrecision ? SortColumns::shortestFloat : real -> real,
                after -> round.apply(parseAfter(after, number -> new Value.Real(Double.parseDouble(number.text())))));
    }

    SortColumn text(Expression value) {
        return nullable(value, Value.Text::new, text -> text);
    }

    SortColumn address(Expression value) {
        return nullable(
                value,
                Addresses::parse,
                found -> found instanceof Value.Address address ? new Value.Text(Addresses.print(address)) : found);
    }

    private SortColumn nullable(Expression value, Function<String, Value> parse, UnaryOperator<Value> print) {
        return new SortColumn(
                key(substitute.map(text -> orElse(value, parse.apply(text))).orElse(value)),
                print,
                after -> after.map(Scalar::text).map(parse).orElse(Value.NONE));
    }

    private SortKey key(Expression value) {
        return new SortKey(value, descending, missingFirst);
    }

    private boolean missingIsLeast() {
        return missingFirst != descending;
    }

    private Value extremeWhole() {
        return new Value.Whole(missingIsLeast() ? Long.MIN_VALUE : Long.MAX_VALUE);
    }

    private Value parseAfter(Optional<Scalar> after, Function<Scalar, Value> parser) {
        try {
            return parser.apply(after.orElseThrow(this::badSearchAfter));
        } catch (NumberFormatException _) {
            throw badSearchAfter();
        }
    }

    private RequestException badSearchAfter() {
        return RequestException.illegalArgument("Failed to parse search_after value for field [" + name + "].");
    }

    private static Value parseMissing(String text, ValueType type) {
        try {
            return type == ValueType.LONG
                    ? toWhole(
                            text.contains(".") ? new Scalar.Fraction(Double.parseDouble(text)) : new Scalar.Text(text))
                    : new Value.Real(Double.parseDouble(text));
        } catch (NumberFormatException _) {
            throw new RequestException(400, "number_format_exception", "[missing] is not a number: [" + text + "]");
        }
    }

    /** JavaScript sends the extremes back rounded, to just beyond a long's range; the cast brings them back. */
    private static Value toWhole(Scalar number) {
        if (number instanceof Scalar.Fraction(double fraction)) {
            return new Value.Whole((long) fraction);
        }
        String text = number.text();
        return new Value.Whole(
                text.matches("-?9223372036854776000") ? (long) Double.parseDouble(text) : Long.parseLong(text));
    }

    /** The double that prints with the float's digits. */
    static Value shortestFloat(Value real) {
        return new Value.Real(Double.parseDouble(Float.toString((float) real.asDouble())));
    }

    private static Expression orElse(Expression value, Value fallback) {
        var constant = new Expression.Constant(fallback);
        return switch (value) {
            case Expression.Nothing _ -> constant;
            case Expression.Constant _ -> value;
            default -> new Expression.OrElse(value, constant);
        };
    }
}
