package dev.logbridge.platform.plan;

import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.BucketFunction;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.GeoFunction;
import dev.logbridge.platform.query.ScriptFunction;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Applies a function of single values to arguments that may have none or several. */
final class CallSql {
    private CallSql() {}

    static Values compile(Expression.Call call, List<Values> arguments, Lambdas lambdas) {
        ValueType type = call.type();
        if (arguments.stream().anyMatch(Values::isNone)) {
            return Values.none(type);
        }
        for (int i = 0; i < arguments.size(); i++) {
            if (arguments.get(i).isList()) {
                Sql.Name element = lambdas.fresh();
                var bound = new ArrayList<>(arguments);
                bound.set(i, Values.one(element, arguments.get(i).type()));
                Values each = compile(call, bound, lambdas);
                Sql all = Fn.arrayMap.of(
                        new Sql.Lambda(List.of(element), each.sql()),
                        arguments.get(i).sql());
                return Values.list(
                        switch (each.form()) {
                            case ONE -> all;
                            case FILLED, OPTIONAL -> lambdas.withoutNulls(all);
                            case LIST -> Fn.arrayFlatten.of(all);
                        },
                        type);
            }
        }
        List<ValueType> types = arguments.stream().map(Values::type).toList();
        List<Sql> present = arguments.stream().map(Values::assumed).toList();
        Sql allPresent = Sql.and(arguments.stream().map(Values::present).toList());
        boolean always = allPresent.equals(Sql.TRUE);
        UnaryOperator<Sql> guarded = result -> always ? result : Fn.multiIf.of(allPresent, result, Sql.NULL);
        return switch (call.function()) {
            // These give NULL for NULL by themselves, which keeps long chains of arithmetic short.
            case BasicFunction basic ->
                always
                        ? Values.one(basic(basic, present, types), type)
                        : Values.optional(
                                basic(basic, arguments.stream().map(Values::sql).toList(), types), type);
            case ScriptFunction script ->
                new Values(
                        guarded.apply(ScriptFunctionSql.render(script, present, types)),
                        always && script.isTotal() ? Values.Form.ONE : Values.Form.OPTIONAL,
                        type);
            case GeoFunction geo -> Values.optional(guarded.apply(GeoFunctionSql.render(geo, present, types)), type);
            case BucketFunction bucket
            when bucket == BucketFunction.CHARACTERS ->
                Values.list(
                        Fn.multiIf.of(
                                allPresent,
                                BucketFunctionSql.render(bucket, present, types),
                                Values.none(type).asList()),
                        type);
            case BucketFunction bucket ->
                Values.optional(guarded.apply(BucketFunctionSql.render(bucket, present, types)), type);
        };
    }

    private static Sql basic(BasicFunction function, List<Sql> arguments, List<ValueType> types) {
        boolean whole = types.getFirst() != ValueType.DOUBLE;
        return switch (function) {
            case ADD -> Fn.plus.of(arguments);
            case SUBTRACT -> Fn.minus.of(arguments);
            case MULTIPLY -> Fn.multiply.of(arguments);
            case DIVIDE -> (whole ? Fn.intDiv : Fn.divide).of(arguments);
            case REMAINDER -> Fn.modulo.of(arguments);
            case FLOOR -> Fn.floor.of(arguments);
            case ABS -> whole ? Fn.toInt64.of(Fn.abs.of(arguments)) : Fn.abs.of(arguments);
            case SQRT -> Fn.sqrt.of(arguments);
            case EQUAL -> Fn.equals.of(arguments);
            case LESS -> Fn.less.of(arguments);
            case LESS_OR_EQUAL -> Fn.lessOrEquals.of(arguments);
            case TO_DOUBLE -> Fn.toFloat64.of(arguments);
            case TO_LONG -> Fn.toInt64.of(arguments);
            case HASH -> Fn.toInt64.of(Fn.bitShiftRight.of(Fn.cityHash64.of(arguments), Sql.of(1)));
        };
    }
}
