package dev.logbridge.translator.script;

import static dev.logbridge.translator.script.Expressions.constant;

import dev.logbridge.dsl.script.RuntimeField;
import dev.logbridge.dsl.script.Script;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.ScriptFunction;
import dev.logbridge.translator.index.Targets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Turns scripts that read logs into expressions and filters, which ClickHouse evaluates. */
public final class ScriptCompiler {
    /** The platform cannot name each of a log's values in turn, so a value script is repeated this many times. */
    private static final int MAX_VALUES = 16;

    private ScriptCompiler() {}

    public static Filter filter(Script script, Targets targets) {
        Compilation compilation = compilation(script, targets);
        Symbol result = compilation.result(Map.of(), Map.of());
        return compilation.at(0, () -> compilation.branches().filter(result));
    }

    public static ScriptField field(Script script, Targets targets) {
        return new ScriptField(script, compilation(script, targets).result(Map.of(), Map.of()));
    }

    public static ScriptValues values(Script script, Targets targets) {
        return values(script, targets, Map.of());
    }

    /** @param extraParams each has exactly one value for every log */
    public static ScriptValues values(Script script, Targets targets, Map<String, Expression> extraParams) {
        var params = new HashMap<String, Symbol>();
        extraParams.forEach((name, value) -> params.put(
                name, value.type() == ValueType.LONG ? new Symbol.Computed(Kind.INT, value) : valueVariable(value)));
        return new ScriptValues(script, compilation(script, targets).result(Map.of(), params));
    }

    /** Applies the script to each of the values, which it reads as {@code _value}. */
    public static ScriptValues values(Script script, Targets targets, Expression values) {
        Compilation compilation = compilation(script, targets);
        Function<Expression, Symbol> applied =
                value -> compilation.result(Map.of("_value", valueVariable(Expressions.certain(value))), Map.of());
        if (values instanceof Expression.Field field && !targets.isMultiValued(field.name())) {
            Symbol result = applied.apply(new Expression.Reduce(Expression.Reduction.MIN, values));
            return new ScriptValues(script, new Symbol.Either(Expressions.present(values), result, Symbol.NULL));
        }
        IntFunction<Filter> moreThan =
                count -> Expressions.holds(BasicFunction.LESS, constant(count), Expressions.count(values));
        List<Symbol> results = IntStream.range(0, MAX_VALUES)
                .<Symbol>mapToObj(index -> new Symbol.Either(
                        moreThan.apply(index), applied.apply(new Expression.Nth(values, constant(index))), Symbol.NULL))
                .toList();
        var tooMany = new Symbol.Failure(
                Expressions.refusal("a [_value] script on a log with more than " + MAX_VALUES + " values"));
        Symbol all = new Symbol.Either(moreThan.apply(MAX_VALUES), tooMany, new Symbol.Items(results));
        return new ScriptValues(
                script, compilation.at(0, () -> compilation.branches().checked(all)));
    }

    public static Targets withRuntimeFields(List<RuntimeField> fields, Targets targets) {
        return fields.isEmpty() ? targets : new RuntimeFields(fields, targets).compileAll();
    }

    private static Compilation compilation(Script script, Targets targets) {
        return new Compilation(script, new DocValues(_ -> targets), targets.now());
    }

    /** Elasticsearch hands a value script every number, date and boolean as a double. */
    private static Symbol valueVariable(Expression value) {
        return switch (value.type()) {
            case STRING -> new Symbol.Computed(Kind.STRING, value);
            case IP -> new Symbol.Computed(Kind.STRING, Expressions.text(ScriptFunction.TO_TEXT, value));
            case DOUBLE -> new Symbol.Computed(Kind.DOUBLE, value);
            case LONG, BOOLEAN -> new Symbol.Computed(Kind.DOUBLE, Expressions.real(BasicFunction.TO_DOUBLE, value));
        };
    }
}
