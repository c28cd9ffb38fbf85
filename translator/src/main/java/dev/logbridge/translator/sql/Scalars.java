package dev.logbridge.translator.sql;

import dev.logbridge.dsl.Scalar;
import dev.logbridge.dsl.sql.DataType;
import dev.logbridge.dsl.sql.Term;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.ScalarFunction;
import dev.logbridge.platform.query.ScriptFunction;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Compiles terms that give values. */
record Scalars(Setting setting, Scope scope) {
    private static final int MAX_DECIMALS = 15;

    Operand compile(Term term) {
        return scope.resolve(term).orElseGet(() -> switch (term) {
            case Term.Literal(Scalar value) -> Operand.of(value);
            case Term.Name _ -> {
                Scope.Aliased aliased = scope.alias(term).orElseThrow();
                yield new Scalars(setting, aliased.scope()).compile(aliased.term());
            }
            case Term.Interval _ ->
                throw setting.at(term)
                        .refusal("an [INTERVAL] that is neither added to a time nor the width of a [HISTOGRAM]");
            case Term.Cast cast -> new Casts(setting).cast(compile(cast.value()), cast.type(), cast);
            case Term.Call call -> call.operation().isCondition() ? truth(call) : call(call);
            case Term.Summary _ -> throw new IllegalStateException("every scope settles a summary");
        });
    }

    /** With every value of a bare field, for what reads them all. */
    Operand compileAll(Term term) {
        return scope.alias(term)
                .map(aliased -> new Scalars(setting, aliased.scope()).compileAll(aliased.term()))
                .or(() -> scope.resolveAll(term))
                .orElseGet(() -> compile(term));
    }

    /** As {@link #compileAll}, but a field of mixed types gives all of its values, as strings. */
    Operand compileKey(Term term) {
        return scope.rows()
                .flatMap(rows -> rows.field(term))
                .map(name -> setting.fields().read(name, true, setting.at(term)))
                .orElseGet(() -> compileAll(term));
    }

    Conditions conditions() {
        return new Conditions(this);
    }

    private Operand truth(Term condition) {
        Operand isFalse = Operand.choose(
                conditions().filter(condition, false),
                Operand.of(new Scalar.Bool(false)),
                Operand.NULL.as(DataType.BOOLEAN));
        return Operand.choose(conditions().filter(condition, true), Operand.of(new Scalar.Bool(true)), isFalse);
    }

    private Operand call(Term.Call call) {
        List<Term> arguments = call.arguments();
        var times = new Times(this);
        return switch (call.operation()) {
            case ADD -> times.shift(call).orElseGet(() -> arithmetic(BasicFunction.ADD, call));
            case SUBTRACT -> times.shift(call).orElseGet(() -> arithmetic(BasicFunction.SUBTRACT, call));
            case MULTIPLY -> arithmetic(BasicFunction.MULTIPLY, call);
            case DIVIDE -> arithmetic(BasicFunction.DIVIDE, call);
            case MOD -> arithmetic(BasicFunction.REMAINDER, call);
            case ABS -> {
                Operand number = number(arguments.getFirst());
                yield Operand.call(BasicFunction.ABS, number.type().isWhole() ? DataType.LONG : number.type(), number);
            }
            case FLOOR -> toWhole(BasicFunction.FLOOR, number(arguments.getFirst()));
            case CEIL -> toWhole(ScriptFunction.CEIL, number(arguments.getFirst()));
            case ROUND -> round(call);
            case SQRT ->
                Operand.call(
                        BasicFunction.SQRT,
                        DataType.DOUBLE,
                        number(arguments.getFirst()).asDouble());
            case LCASE -> Operand.call(ScriptFunction.LOWER_CASE, DataType.KEYWORD, text(arguments.getFirst()));
            case UCASE -> Operand.call(ScriptFunction.UPPER_CASE, DataType.KEYWORD, text(arguments.getFirst()));
            case CHAR_LENGTH -> Operand.call(ScriptFunction.LENGTH, DataType.INTEGER, text(arguments.getFirst()));
            case CONCAT -> concat(call);
            case COALESCE ->
                coalesce(new Casts(setting)
                        .alike(arguments.stream().map(this::compile).toList(), call));
            case CASE -> cases(call);
            case HISTOGRAM ->
                arguments.getLast() instanceof Term.Interval width
                        ? times.histogram(arguments.getFirst(), width)
                        : histogram(call);
            case DATE_TRUNC -> times.truncate(arguments.getFirst(), arguments.getLast());
            case NOW -> times.now();
            case TODAY -> times.today();
            default -> times.part(call);
        };
    }

    Operand number(Term term) {
        return require(compile(term), DataType::isNumeric, DataType.LONG, "numeric", term);
    }

    Operand text(Term term) {
        return require(compile(term), DataType::isText, DataType.KEYWORD, "a string", term);
    }

    /** @param ofNull the type that a bare NULL takes */
    Operand require(Operand operand, Predicate<DataType> fits, DataType ofNull, String wanted, Term term) {
        if (operand.type() == DataType.NULL) {
            return operand.as(ofNull);
        }
        if (!fits.test(operand.type())) {
            throw setting.at(term)
                    .problem("this must be " + wanted + ", but is of type ["
                            + operand.type().typeName() + "]");
        }
        return operand;
    }

    String constantText(Term term) {
        if (text(term).constant() instanceof Value.Text(String text)) {
            return text;
        }
        throw setting.at(term).problem("this must be a constant string");
    }

    double constantNumber(Term term) {
        Value number = number(term).constant();
        if (number instanceof Value.None) {
            throw setting.at(term).problem("this must be a constant number");
        }
        return number.asDouble();
    }

    private Operand arithmetic(BasicFunction function, Term.Call call) {
        Operand left = number(call.arguments().getFirst());
        Operand right = number(call.arguments().getLast());
        return left.type().isWhole() && right.type().isWhole()
                ? Operand.call(function, DataType.LONG, left, right)
                : Operand.call(function, DataType.DOUBLE, left.asDouble(), right.asDouble());
    }

    private static Operand toWhole(ScalarFunction rounding, Operand number) {
        return number.type().isWhole()
                ? number
                : Operand.call(BasicFunction.TO_LONG, DataType.LONG, Operand.call(rounding, DataType.DOUBLE, number));
    }

    /** Halves go away from zero. */
    private Operand round(Term.Call call) {
        Operand number = number(call.arguments().getFirst());
        double decimals = call.arguments().size() == 1
                ? 0
                : constantNumber(call.arguments().getLast());
        if (decimals != Math.rint(decimals) || Math.abs(decimals) > MAX_DECIMALS) {
            throw setting.at(call)
                    .problem("[ROUND] takes a whole number of decimals from -" + MAX_DECIMALS + " to " + MAX_DECIMALS);
        }
        if (number.type().isWhole() && decimals >= 0) {
            return number;
        }
        Operand scale = Operand.real(Math.pow(10, Math.abs(decimals)));
        Operand size = real(
                decimals < 0 ? BasicFunction.DIVIDE : BasicFunction.MULTIPLY,
                real(BasicFunction.ABS, number.asDouble()),
                scale);
        size = real(BasicFunction.FLOOR, real(BasicFunction.ADD, size, Operand.real(0.5)));
        size = real(decimals < 0 ? BasicFunction.MULTIPLY : BasicFunction.DIVIDE, size, scale);
        // Adding zero turns a negative zero into the ordinary one.
        Operand rounded = real(
                BasicFunction.ADD,
                real(BasicFunction.MULTIPLY, size, real(ScriptFunction.SIGNUM, number.asDouble())),
                Operand.real(0));
        return number.type().isWhole() ? Operand.call(BasicFunction.TO_LONG, DataType.LONG, rounded) : rounded;
    }

    private static Operand real(ScalarFunction function, Operand... arguments) {
        return Operand.call(function, DataType.DOUBLE, arguments);
    }

    /** As in Elasticsearch, NULL counts as the empty string. */
    private Operand concat(Term.Call call) {
        Operand[] parts = call.arguments().stream()
                .map(part -> coalesce(List.of(text(part), Operand.of(new Scalar.Text("")))))
                .toArray(Operand[]::new);
        return Operand.call(ScriptFunction.CONCAT, DataType.KEYWORD, parts);
    }

    private static Operand coalesce(List<Operand> choices) {
        Operand result = choices.getLast();
        for (Operand choice : choices.reversed().subList(1, choices.size())) {
            if (!choice.isNull()) {
                result = choice.isConstant()
                        ? choice
                        : new Operand(new Expression.OrElse(choice.values(), result.values()), choice.type());
            }
        }
        return result;
    }

    private Operand cases(Term.Call call) {
        List<Term> arguments = call.arguments();
        List<Operand> results = new Casts(setting)
                .alike(
                        IntStream.range(0, arguments.size())
                                .filter(i -> i % 2 == 1 || i == arguments.size() - 1)
                                .mapToObj(i -> compile(arguments.get(i)))
                                .toList(),
                        call);
        Operand result = results.getLast();
        for (int i = results.size() - 2; i >= 0; i--) {
            result = Operand.choose(conditions().filter(arguments.get(2 * i), true), results.get(i), result);
        }
        return result;
    }

    private Operand histogram(Term.Call call) {
        Term input = call.arguments().getFirst();
        Operand numbers = require(
                compileAll(input),
                DataType::isNumeric,
                DataType.LONG,
                "numeric, unless the width is an INTERVAL",
                input);
        double width = constantNumber(call.arguments().getLast());
        if (!(width > 0) || Double.isInfinite(width)) {
            throw setting.at(call).problem("the width of a [HISTOGRAM] must be above 0");
        }
        Operand slices = numbers.type().isWhole() && width == (long) width
                ? new Operand(
                        new Expression.Slice(numbers.values(), new Value.Whole((long) width), new Value.Whole(0)),
                        DataType.LONG)
                : new Operand(
                        new Expression.Slice(numbers.asDouble().values(), new Value.Real(width), new Value.Real(0)),
                        DataType.DOUBLE);
        return numbers.isConstant() ? slices.folded() : slices;
    }
}
