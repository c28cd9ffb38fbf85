package dev.logbridge.translator.script;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.ScalarFunction;
import dev.logbridge.platform.query.Test;
import java.util.List;

/** Short ways to build the platform's expressions. */
final class Expressions {
    private Expressions() {}

    static Expression constant(long value) {
        return new Expression.Constant(new Value.Whole(value));
    }

    static Expression constant(double value) {
        return new Expression.Constant(new Value.Real(value));
    }

    static Expression constant(String value) {
        return new Expression.Constant(new Value.Text(value));
    }

    static Expression call(ScalarFunction function, ValueType type, Expression... arguments) {
        return new Expression.Call(function, List.of(arguments), type);
    }

    static Expression whole(ScalarFunction function, Expression... arguments) {
        return call(function, ValueType.LONG, arguments);
    }

    static Expression real(ScalarFunction function, Expression... arguments) {
        return call(function, ValueType.DOUBLE, arguments);
    }

    static Expression text(ScalarFunction function, Expression... arguments) {
        return call(function, ValueType.STRING, arguments);
    }

    static Filter holds(ScalarFunction function, Expression... arguments) {
        return isTrue(call(function, ValueType.BOOLEAN, arguments));
    }

    static Filter isTrue(Expression truth) {
        return new Filter.Matches(truth, Test.is(new Value.Bool(true)));
    }

    static Filter present(Expression values) {
        return new Filter.Matches(values, Test.ANY);
    }

    /**
     * Tells the platform that a value is there for every log that reaches it. Otherwise each function applied to it
     * would test its argument again, and double the SQL.
     */
    static Expression certain(Expression value) {
        Value unused = switch (value.type()) {
            case LONG -> new Value.Whole(0);
            case DOUBLE -> new Value.Real(0);
            case STRING -> new Value.Text("");
            case BOOLEAN -> new Value.Bool(false);
            case IP -> new Value.Address(0, 0);
        };
        return new Expression.OrElse(value, new Expression.Constant(unused));
    }

    static Expression count(Expression values) {
        return new Expression.Reduce(Expression.Reduction.COUNT, values);
    }

    static Expression choose(Filter condition, Expression then, Expression otherwise) {
        if (condition.equals(Filter.ALL) || condition.equals(Filter.NONE)) {
            return condition.equals(Filter.ALL) ? then : otherwise;
        }
        return new Expression.Choose(condition, then, otherwise);
    }

    static Expression union(List<Expression> parts, ValueType type) {
        if (parts.size() < 2) {
            return parts.isEmpty() ? new Expression.Nothing(type) : parts.getFirst();
        }
        return new Expression.Union(parts);
    }

    static Expression failure(ValueType type, String message) {
        return new Expression.Required(new Expression.Nothing(type), message);
    }

    /** The message of a limit that only the logs themselves can be found to pass. */
    static String refusal(String feature) {
        return RequestException.unsupported(feature).reason();
    }
}
