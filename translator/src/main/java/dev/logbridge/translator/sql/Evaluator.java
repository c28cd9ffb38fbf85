package dev.logbridge.translator.sql;

import com.google.re2j.Pattern;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Group;
import dev.logbridge.platform.query.ScalarFunction;
import dev.logbridge.platform.query.ScriptFunction;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.mapping.Addresses;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * Works out, with the platform's meaning, the expressions that SQL builds over constants and over one group. The
 * platform returns only a group's keys and results, so a column such as {@code SUM(a) / COUNT(*)} is finished here.
 */
public record Evaluator(Group group) {
    static final Evaluator CONSTANTS = new Evaluator(new Group(List.of(), List.of()));

    public Value value(Expression expression) {
        return switch (expression) {
            case Expression.Constant(Value value) -> value;
            case Expression.Nothing _ -> Value.NONE;
            case Expression.Key key -> group.keys().get(key.index());
            // Percentiles arrive as a list.
            case Expression.Result result ->
                group.results().get(result.calculation()).asList().stream()
                        .skip(result.level())
                        .findFirst()
                        .orElse(Value.NONE);
            case Expression.Choose(Filter condition, Expression then, Expression otherwise) ->
                value(holds(condition) ? then : otherwise);
            case Expression.OrElse(Expression values, Expression fallback) -> {
                Value first = value(values);
                yield first instanceof Value.None ? value(fallback) : first;
            }
            case Expression.Slice slice -> slice(value(slice.values()), slice);
            case Expression.Call call -> {
                List<Value> arguments =
                        call.arguments().stream().map(this::value).toList();
                yield arguments.contains(Value.NONE)
                        ? Value.NONE
                        : apply(call.function(), arguments.getFirst(), arguments.getLast());
            }
            default -> throw new IllegalArgumentException("not an expression over a group: " + expression);
        };
    }

    public boolean holds(Filter filter) {
        return switch (filter) {
            case Filter.AllOf(List<Filter> parts) -> parts.stream().allMatch(this::holds);
            case Filter.AnyOf(List<Filter> parts) -> parts.stream().anyMatch(this::holds);
            case Filter.Not(Filter inner) -> !holds(inner);
            case Filter.Matches(Expression values, Test test) -> passes(value(values), test);
            default -> throw new IllegalArgumentException("not a condition on a group: " + filter);
        };
    }

    static boolean passes(Value value, Test test) {
        return !(value instanceof Value.None)
                && switch (test) {
                    case Test.OneOf(List<Value> values) ->
                        values.stream().anyMatch(other -> precedes(value, other, true) && precedes(other, value, true));
                    case Test.Range(Value lower, boolean includeLower, Value upper, boolean includeUpper) ->
                        (lower == null || precedes(lower, value, includeLower))
                                && (upper == null || precedes(value, upper, includeUpper));
                    case Test.Prefix(String prefix) -> value.asText().startsWith(prefix);
                    case Test.Pattern(String pattern) ->
                        Pattern.compile(pattern, Pattern.DOTALL).matches(value.asText());
                    case Test.Not(Test inner) -> !passes(value, inner);
                };
    }

    /** NaN is neither before nor after anything. */
    static boolean precedes(Value left, Value right, boolean orEquals) {
        if (left instanceof Value.Real || right instanceof Value.Real) {
            return orEquals ? left.asDouble() <= right.asDouble() : left.asDouble() < right.asDouble();
        }
        return compare(left, right) < (orEquals ? 1 : 0);
    }

    /** As ClickHouse sorts values of one type: strings by their code points, and the two zeros alike. */
    public static int compare(Value left, Value right) {
        return switch (left) {
            case Value.Whole(long first) when right instanceof Value.Whole(long second) -> Long.compare(first, second);
            case Value.Text(String text) ->
                Arrays.compareUnsigned(
                        text.getBytes(StandardCharsets.UTF_8), right.asText().getBytes(StandardCharsets.UTF_8));
            case Value.Address first
            when right instanceof Value.Address second -> Arrays.compareUnsigned(first.bytes(), second.bytes());
            default -> Double.compare(left.asDouble() + 0.0, right.asDouble() + 0.0);
        };
    }

    private static Value slice(Value value, Expression.Slice slice) {
        return switch (value) {
            case Value.Whole(long number) ->
                new Value.Whole(number
                        - Math.floorMod(
                                number - slice.origin().asLong(), slice.width().asLong()));
            case Value.Real(double number) -> {
                double width = slice.width().asDouble();
                double origin = slice.origin().asDouble();
                yield new Value.Real(Math.floor((number - origin) / width) * width + origin);
            }
            default -> Value.NONE;
        };
    }

    private static Value apply(ScalarFunction function, Value first, Value last) {
        if (function == BasicFunction.EQUAL) {
            return new Value.Bool(passes(first, Test.is(last)));
        }
        if (function == BasicFunction.LESS || function == BasicFunction.LESS_OR_EQUAL) {
            return new Value.Bool(precedes(first, last, function == BasicFunction.LESS_OR_EQUAL));
        }
        return switch (first) {
            case Value.Text(String text) -> ofText(function, text, last.asText());
            case Value.Whole(long number) -> ofWhole(function, number, last.asLong());
            case Value.Address address -> new Value.Text(Addresses.print(address));
            default -> ofReal(function, first.asDouble(), last.asDouble());
        };
    }

    private static Value ofText(ScalarFunction function, String first, String last) {
        return switch (function) {
            case ScriptFunction.LENGTH -> new Value.Whole(first.length());
            case ScriptFunction.LOWER_CASE -> new Value.Text(first.toLowerCase(Locale.ROOT));
            case ScriptFunction.UPPER_CASE -> new Value.Text(first.toUpperCase(Locale.ROOT));
            case ScriptFunction.CONCAT -> new Value.Text(first + last);
            default -> throw new IllegalArgumentException("not a function of text: " + function);
        };
    }

    private static Value ofWhole(ScalarFunction function, long first, long last) {
        if (last == 0 && (function == BasicFunction.DIVIDE || function == BasicFunction.REMAINDER)) {
            throw new RequestException(400, "arithmetic_exception", "/ by zero");
        }
        return switch (function) {
            case BasicFunction.TO_DOUBLE -> new Value.Real((double) first);
            case ScriptFunction.TO_TEXT -> new Value.Text(Long.toString(first));
            default -> new Value.Whole(wholeResult(function, first, last));
        };
    }

    private static long wholeResult(ScalarFunction function, long first, long last) {
        return switch (function) {
            case BasicFunction.ADD -> first + last;
            case BasicFunction.SUBTRACT -> first - last;
            case BasicFunction.MULTIPLY -> first * last;
            case BasicFunction.DIVIDE -> first / last;
            case BasicFunction.REMAINDER -> first % last;
            case BasicFunction.ABS -> Math.abs(first);
            case ScriptFunction.FLOOR_DIVIDE -> Math.floorDiv(first, last);
            case ScriptFunction.FLOOR_MODULO -> Math.floorMod(first, last);
            case ScriptFunction.YEAR -> LocalDate.ofEpochDay(first).getYear();
            case ScriptFunction.MONTH -> LocalDate.ofEpochDay(first).getMonthValue();
            case ScriptFunction.DAY_OF_MONTH -> LocalDate.ofEpochDay(first).getDayOfMonth();
            case ScriptFunction.DAY_OF_YEAR -> LocalDate.ofEpochDay(first).getDayOfYear();
            default -> throw new IllegalArgumentException("not a function of whole numbers: " + function);
        };
    }

    private static Value ofReal(ScalarFunction function, double first, double last) {
        if (function == BasicFunction.TO_LONG) {
            if (!(Math.abs(first) < 0x1p63)) {
                throw new RequestException(400, "arithmetic_exception", "[" + first + "] out of [long] range");
            }
            return new Value.Whole((long) first);
        }
        return new Value.Real(
                switch (function) {
                    case BasicFunction.ADD -> first + last;
                    case BasicFunction.SUBTRACT -> first - last;
                    case BasicFunction.MULTIPLY -> first * last;
                    case BasicFunction.DIVIDE -> first / last;
                    case BasicFunction.REMAINDER -> first % last;
                    case BasicFunction.ABS -> Math.abs(first);
                    case BasicFunction.FLOOR -> Math.floor(first);
                    case BasicFunction.SQRT -> Math.sqrt(first);
                    case BasicFunction.TO_DOUBLE -> first;
                    case ScriptFunction.CEIL -> Math.ceil(first);
                    case ScriptFunction.SIGNUM -> Math.signum(first);
                    default -> throw new IllegalArgumentException("not a function of real numbers: " + function);
                });
    }
}
