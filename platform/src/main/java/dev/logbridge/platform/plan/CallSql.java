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
        if (call.function() instanceof BasicFunction basic) {
            // These give NULL for NULL by themselves, which keeps long chains of arithmetic short.
            boolean always =
                    arguments.stream().allMatch(argument -> argument.present().equals(Sql.TRUE));
            Sql result = basic(
                    basic,
                    arguments.stream()
                            .map(always ? Values::assumed : Values::sql)
                            .toList(),
                    types);
            return always ? Values.one(result, type) : Values.optional(result, type);
        }
        List<Sql> present = arguments.stream().map(Values::assumed).toList();
        Sql result = switch (call.function()) {
            case BasicFunction basic -> basic(basic, present, types);
            case ScriptFunction script -> ScriptFunctionSql.render(script, present, types);
            case GeoFunction geo -> GeoFunctionSql.render(geo, present, types);
            case BucketFunction bucket -> BucketFunctionSql.render(bucket, present, types);
        };
        Sql allPresent = Sql.and(arguments.stream().map(Values::present).toList());
        if (allPresent.equals(Sql.TRUE) && call.function() instanceof ScriptFunction script && script.isTotal()) {
            return Values.one(result, type);
        }
        return Values.optional(
                allPresent.equals(Sql.TRUE) ? result : Fn.multiIf.of(allPresent, result, Sql.NULL), type);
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
