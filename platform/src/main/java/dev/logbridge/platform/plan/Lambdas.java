package dev.logbridge.platform.plan;

import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Sql;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** Builds operations on {@link Values}, and names the parameters of the lambdas that they need. */
final class Lambdas {
    private int parameters;

    Sql.Name fresh() {
        return new Sql.Name("x" + parameters++);
    }

    Sql over(Fn function, Sql array, UnaryOperator<Sql> body) {
        Sql.Name element = fresh();
        return function.of(new Sql.Lambda(List.of(element), body.apply(element)), array);
    }

    Sql over(Fn function, Sql first, Sql second, BinaryOperator<Sql> body) {
        Sql.Name left = fresh();
        Sql.Name right = fresh();
        return function.of(new Sql.Lambda(List.of(left, right), body.apply(left, right)), first, second);
    }

    /** For a function that gives NULL for NULL, and for nothing else. */
    Values map(Values values, ValueType type, UnaryOperator<Sql> function) {
        if (values.isNone()) {
            return Values.none(type);
        }
        return new Values(
                values.isList() ? over(Fn.arrayMap, values.sql(), function) : function.apply(values.sql()),
                values.form(),
                type);
    }

    /** For a function that may give NULL for any value. */
    Values mapOrDrop(Values values, ValueType type, UnaryOperator<Sql> function) {
        Values mapped = map(values, type, function);
        return mapped.isList() ? Values.list(withoutNulls(mapped.sql()), type) : Values.optional(mapped.sql(), type);
    }

    Sql withoutNulls(Sql array) {
        return over(Fn.arrayMap, over(Fn.arrayFilter, array, Fn.isNotNull::of), Fn.assumeNotNull::of);
    }

    Values filter(Values values, UnaryOperator<Sql> test) {
        if (values.isNone()) {
            return values;
        }
        return values.isList()
                ? Values.list(over(Fn.arrayFilter, values.sql(), test), values.type())
                : Values.optional(Fn.multiIf.of(test.apply(values.sql()), values.sql(), Sql.NULL), values.type());
    }

    /** May be NULL in place of false. */
    Sql any(Values values, UnaryOperator<Sql> test) {
        if (values.isNone()) {
            return Sql.FALSE;
        }
        return values.isList()
                ? over(Fn.arrayExists, values.sql(), test)
                : Sql.and(values.present(), test.apply(values.sql()));
    }
}
