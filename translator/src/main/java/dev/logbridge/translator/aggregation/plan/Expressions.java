package dev.logbridge.translator.aggregation.plan;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.BucketFunction;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.ScalarFunction;
import dev.logbridge.platform.query.Test;
import java.util.Arrays;
import java.util.List;

/** Shorthand for the expressions that aggregations build. */
public final class Expressions {
    private Expressions() {}

    public static Expression of(long value) {
        return new Expression.Constant(new Value.Whole(value));
    }

    public static Expression of(double value) {
        return new Expression.Constant(new Value.Real(value));
    }

    public static Value number(double value, ValueType type) {
        return type == ValueType.LONG ? new Value.Whole((long) value) : new Value.Real(value);
    }

    /** A function of no values has none, which spares an unmapped field its statement. */
    public static Expression call(ScalarFunction function, ValueType type, Expression... arguments) {
        return Arrays.stream(arguments).anyMatch(Expression.Nothing.class::isInstance)
                ? new Expression.Nothing(type)
                : new Expression.Call(function, List.of(arguments), type);
    }

    /** To a number from a number or a boolean, or to text from either. */
    public static Expression convert(Expression values, ValueType type) {
        if (values.type() == type) {
            return values;
        }
        return switch (type) {
            case LONG -> call(BasicFunction.TO_LONG, type, values);
            case DOUBLE -> call(BasicFunction.TO_DOUBLE, type, values);
            case STRING -> call(BucketFunction.TO_TEXT, type, values);
            case BOOLEAN, IP -> throw new IllegalArgumentException("no conversion to " + type);
        };
    }

    public static Expression where(Expression values, Test test) {
        return values instanceof Expression.Nothing || test.equals(Test.ANY)
                ? values
                : new Expression.Where(values, test);
    }

    public static Filter matches(Expression values, Test test) {
        return values instanceof Expression.Nothing ? Filter.NONE : new Filter.Matches(values, test);
    }

    /** The values of the logs that meet the condition. */
    public static Expression when(Filter condition, Expression values) {
        return condition.equals(Filter.ALL)
                ? values
                : new Expression.Choose(condition, values, new Expression.Nothing(values.type()));
    }

    public static Expression union(List<Expression> parts) {
        return parts.size() == 1 ? parts.getFirst() : new Expression.Union(parts);
    }

    /** From {@code from} up to but not including {@code to}. */
    public static Test between(long from, long to) {
        return new Test.Range(new Value.Whole(from), true, new Value.Whole(to), false);
    }
}
