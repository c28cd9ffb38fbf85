package dev.logbridge.translator.script;

import static dev.logbridge.translator.script.Expressions.constant;
import static dev.logbridge.translator.script.Expressions.holds;
import static dev.logbridge.translator.script.Expressions.real;
import static dev.logbridge.translator.script.Expressions.text;
import static dev.logbridge.translator.script.Expressions.whole;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.ScalarFunction;
import dev.logbridge.platform.query.ScriptFunction;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.script.Symbol.Computed;
import dev.logbridge.translator.script.Symbol.Known;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The methods of {@link Methods} and {@link Classes}, on symbols that are not choices. */
final class CompiledMethods {
    /** The methods of {@code Math} that a {@link ScriptFunction} of the same name computes. */
    private static final Set<String> PLAIN_MATH = Set.of(
            "ceil/1",
            "rint/1",
            "signum/1",
            "cbrt/1",
            "exp/1",
            "log/1",
            "log10/1",
            "log1p/1",
            "sin/1",
            "cos/1",
            "tan/1",
            "asin/1",
            "acos/1",
            "atan/1",
            "atan2/2",
            "hypot/2",
            "pow/2",
            "min/2",
            "max/2");

    private CompiledMethods() {}

    static Symbol call(Symbol target, String name, List<Symbol> arguments) {
        Optional<Arguments> known = Folding.known(arguments);
        if (target instanceof Known(Object value)
                && (value == null || known.isPresent())
                && !(value instanceof Temporal)) {
            return Folding.fold(() -> Methods.call(value, name, known.orElse(new Arguments(List.of()))));
        }
        String signature = name + "/" + arguments.size();
        if (signature.equals("toString/0")) {
            return new Computed(Kind.STRING, Conversions.to(Kind.STRING, target));
        }
        if (signature.equals("equals/1")) {
            return Symbol.truth(strictlyEqual(target, arguments.getFirst()));
        }
        Kind kind = target.simpleKind();
        Symbol result = switch (target) {
            case Symbol.Moment _, Known(Temporal _) -> CompiledTime.call(target, name, arguments);
            case Symbol.Named named -> CompiledTime.onName(named, signature, arguments);
            case Known(TimeMethods.Layout _)
            when signature.equals("format/1") -> CompiledTime.call(arguments.getFirst(), name, List.of(target));
            case Known(ChronoUnit _)
            when signature.equals("between/2") ->
                CompiledTime.call(arguments.getFirst(), "until", List.of(arguments.getLast(), target));
            case Known(Collection<?> values) ->
                onItems(values.stream().map(Symbol::of).toList(), signature, arguments);
            case Known(Map<?, ?> map)
            when signature.equals("containsKey/1") ->
                onItems(map.keySet().stream().map(Symbol::of).toList(), "contains/1", arguments);
            case Symbol.Items(List<Symbol> items) -> onItems(items, signature, arguments);
            case Symbol.Pieces(Expression text, String separator)
            when signature.equals("getLength/0") ->
                new Computed(Kind.INT, whole(ScriptFunction.COUNT_PIECES, text, constant(separator)));
            default ->
                kind == Kind.STRING
                        ? onText(Conversions.to(kind, target), signature, arguments)
                        : onNumber(target, signature);
        };
        if (result == null) {
            throw Fault.unsupportedMethod(name, arguments.size());
        }
        return result;
    }

    static Symbol callStatic(String owner, String name, List<Symbol> arguments) {
        Optional<Arguments> known = Folding.known(arguments);
        if (known.isPresent()) {
            return Folding.fold(() -> Classes.call(owner, name, known.get()));
        }
        Symbol first = arguments.getFirst();
        String signature = name + "/" + arguments.size();
        if (owner.equals("Math") && PLAIN_MATH.contains(signature)) {
            return math(ScriptFunction.valueOf(name.toUpperCase(Locale.ROOT)), arguments);
        }
        return switch (owner + "." + signature) {
            case "Math.abs/1" -> math(BasicFunction.ABS, arguments);
            case "Math.floor/1" -> math(BasicFunction.FLOOR, arguments);
            case "Math.sqrt/1" -> math(BasicFunction.SQRT, arguments);
            case "Math.toRadians/1" -> math(BasicFunction.MULTIPLY, List.of(first, new Known(Math.toRadians(1))));
            case "Math.toDegrees/1" -> math(BasicFunction.MULTIPLY, List.of(first, new Known(Math.toDegrees(1))));
            case "Math.round/1" -> {
                Symbol raised = math(BasicFunction.ADD, List.of(first, new Known(0.5)));
                yield Conversions.cast(math(BasicFunction.FLOOR, List.of(raised)), "long", true);
            }
            case "Double.isNaN/1" -> Symbol.truth(is(ScriptFunction.IS_NAN, first));
            case "Double.isInfinite/1" -> Symbol.truth(is(ScriptFunction.IS_INFINITE, first));
            case "Double.isFinite/1" ->
                Symbol.truth(Filter.not(
                        Filter.anyOf(is(ScriptFunction.IS_NAN, first), is(ScriptFunction.IS_INFINITE, first))));
            case "Integer.parseInt/1" -> parse(Kind.INT, first);
            case "Long.parseLong/1" -> parse(Kind.LONG, first);
            case "Double.parseDouble/1" -> parse(Kind.DOUBLE, first);
            case "Float.parseFloat/1" -> Conversions.cast(parse(Kind.DOUBLE, first), "float", true);
            case "Boolean.parseBoolean/1" -> call(first, "equalsIgnoreCase", List.of(new Known("true")));
            case "String.valueOf/1" -> call(first, "toString", List.of());
            case "Integer.toString/1" -> call(Conversions.cast(first, "int", false), "toString", List.of());
            case "Long.toString/1" -> call(Conversions.cast(first, "long", false), "toString", List.of());
            case "Double.toString/1" -> call(Conversions.cast(first, "double", false), "toString", List.of());
            case "Instant.ofEpochMilli/1" ->
                new Symbol.Moment(Conversions.argument(Kind.LONG, first), false, null, false);
            case "Instant.ofEpochSecond/1" ->
                new Symbol.Moment(
                        whole(BasicFunction.MULTIPLY, Conversions.argument(Kind.LONG, first), constant(1000)),
                        false,
                        null,
                        false);
            case "ZonedDateTime.ofInstant/2" -> call(first, "atZone", arguments.subList(1, 2));
            default -> throw Classes.unsupported(owner, name, arguments.size());
        };
    }

    /** Unlike {@code ==}, {@code equals} tells an Integer from a Long. */
    static Filter strictlyEqual(Symbol left, Symbol right) {
        return left.simpleKind() == right.simpleKind() ? CompiledOperators.equal(left, right) : Filter.NONE;
    }

    private static @Nullable Symbol onItems(List<Symbol> items, String signature, List<Symbol> arguments) {
        return switch (signature) {
            case "size/0", "getLength/0" -> new Known(items.size());
            case "isEmpty/0" -> new Known(items.isEmpty());
            case "contains/1" ->
                Symbol.truth(Filter.anyOf(items.stream()
                        .map(item -> strictlyEqual(item, arguments.getFirst()))
                        .toList()));
            default -> null;
        };
    }

    private static @Nullable Symbol onNumber(Symbol number, String signature) {
        return switch (signature) {
            case "intValue/0", "longValue/0", "floatValue/0", "doubleValue/0" ->
                Conversions.cast(number, signature.replace("Value/0", ""), true);
            case "isNaN/0" -> Symbol.truth(is(ScriptFunction.IS_NAN, number));
            case "isInfinite/0" -> Symbol.truth(is(ScriptFunction.IS_INFINITE, number));
            default -> null;
        };
    }

    private static @Nullable Symbol onText(Expression text, String signature, List<Symbol> arguments) {
        IntFunction<Expression> string = position -> Conversions.argument(Kind.STRING, arguments.get(position));
        IntFunction<Expression> index = position -> Conversions.argument(Kind.INT, arguments.get(position));
        Expression length = whole(ScriptFunction.LENGTH, text);
        return switch (signature) {
            case "length/0" -> new Computed(Kind.INT, length);
            case "isEmpty/0" -> Symbol.truth(holds(BasicFunction.EQUAL, text, constant("")));
            case "trim/0" -> string(ScriptFunction.TRIM, text);
            case "toLowerCase/0" -> string(ScriptFunction.LOWER_CASE, text);
            case "toUpperCase/0" -> string(ScriptFunction.UPPER_CASE, text);
            case "contains/1" -> Symbol.truth(holds(ScriptFunction.CONTAINS, text, string.apply(0)));
            case "startsWith/1" -> Symbol.truth(holds(ScriptFunction.STARTS_WITH, text, string.apply(0)));
            case "endsWith/1" -> Symbol.truth(holds(ScriptFunction.ENDS_WITH, text, string.apply(0)));
            case "equalsIgnoreCase/1" ->
                Symbol.truth(holds(
                        BasicFunction.EQUAL,
                        text(ScriptFunction.LOWER_CASE, text),
                        text(ScriptFunction.LOWER_CASE, string.apply(0))));
            case "concat/1" -> string(ScriptFunction.CONCAT, text, string.apply(0));
            case "indexOf/1" -> new Computed(Kind.INT, whole(ScriptFunction.INDEX_OF, text, string.apply(0)));
            case "lastIndexOf/1" -> new Computed(Kind.INT, whole(ScriptFunction.LAST_INDEX_OF, text, string.apply(0)));
            case "substring/1" -> substring(text, index.apply(0), length);
            case "substring/2" -> substring(text, index.apply(0), index.apply(1));
            case "replace/2" ->
                string(ScriptFunction.REPLACE, text, constant(token(arguments.getFirst())), string.apply(1));
            case "splitOnToken/1" -> new Symbol.Pieces(text, token(arguments.getFirst()));
            default -> null;
        };
    }

    private static String token(Symbol argument) {
        String token = Folding.constant(String.class, argument, "a string to look for");
        if (token.isEmpty()) {
            throw Fault.unsupported("an empty string to split on or replace");
        }
        return token;
    }

    private static Symbol substring(Expression text, Expression start, Expression end) {
        return new Computed(
                Kind.STRING,
                new Expression.Required(text(ScriptFunction.SUBSTRING, text, start, end), "String index out of range"));
    }

    private static Symbol string(ScriptFunction function, Expression... arguments) {
        return new Computed(Kind.STRING, text(function, arguments));
    }

    private static Symbol math(ScalarFunction function, List<Symbol> arguments) {
        return new Computed(
                Kind.DOUBLE,
                real(
                        function,
                        arguments.stream()
                                .map(argument -> Conversions.argument(Kind.DOUBLE, argument))
                                .toArray(Expression[]::new)));
    }

    private static Filter is(ScriptFunction property, Symbol number) {
        return holds(property, Conversions.argument(Kind.DOUBLE, number));
    }

    private static Symbol parse(Kind kind, Symbol text) {
        Expression parsed = Expressions.call(
                kind.isWhole() ? ScriptFunction.PARSE_LONG : ScriptFunction.PARSE_DOUBLE,
                kind.valueType(),
                Conversions.argument(Kind.STRING, text));
        if (kind == Kind.INT) {
            parsed = new Expression.Where(
                    parsed,
                    new Test.Range(new Value.Whole(Integer.MIN_VALUE), true, new Value.Whole(Integer.MAX_VALUE), true));
        }
        return new Computed(kind, new Expression.Required(parsed, "a string is not a number of the type asked for"));
    }
}
