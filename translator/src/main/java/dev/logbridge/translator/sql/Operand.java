package dev.logbridge.translator.sql;

import dev.logbridge.dsl.Scalar;
import dev.logbridge.dsl.sql.DataType;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.ScalarFunction;
import dev.logbridge.platform.query.ScriptFunction;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.aggregation.plan.Expressions;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A compiled term. No value stands for NULL. */
record Operand(Expression values, DataType type) {
    static final Operand NULL = new Operand(new Expression.Nothing(ValueType.STRING), DataType.NULL);

    static Operand of(Value value, DataType type) {
        return new Operand(
                value instanceof Value.None ? new Expression.Nothing(carrier(type)) : new Expression.Constant(value),
                type);
    }

    static Operand of(@Nullable Scalar literal) {
        return switch (literal) {
            case null -> NULL;
            case Scalar.Text(String text) -> of(new Value.Text(text), DataType.KEYWORD);
            case Scalar.Whole(long number) ->
                of(new Value.Whole(number), number == (int) number ? DataType.INTEGER : DataType.LONG);
            case Scalar.Fraction(double number) -> of(new Value.Real(number), DataType.DOUBLE);
            case Scalar.Bool(boolean truth) -> of(new Value.Bool(truth), DataType.BOOLEAN);
        };
    }

    static ValueType carrier(DataType type) {
        return switch (type) {
            case NULL, KEYWORD, TEXT -> ValueType.STRING;
            case BOOLEAN -> ValueType.BOOLEAN;
            case BYTE, SHORT, INTEGER, LONG, UNSIGNED_LONG, DATETIME, DATETIME_NANOS -> ValueType.LONG;
            case HALF_FLOAT, FLOAT, SCALED_FLOAT, DOUBLE -> ValueType.DOUBLE;
            case IP -> ValueType.IP;
        };
    }

    /** Applies a function, at once if its arguments are constant. */
    static Operand call(ScalarFunction function, DataType type, Operand... arguments) {
        var call = new Operand(
                Expressions.call(
                        function,
                        carrier(type),
                        Stream.of(arguments).map(Operand::values).toArray(Expression[]::new)),
                type);
        return Stream.of(arguments).allMatch(Operand::isConstant) ? call.folded() : call;
    }

    static Operand whole(long number) {
        return of(new Value.Whole(number), DataType.LONG);
    }

    static Operand real(double number) {
        return of(new Value.Real(number), DataType.DOUBLE);
    }

    Operand folded() {
        return of(Evaluator.CONSTANTS.value(values), type);
    }

    boolean isNull() {
        return values instanceof Expression.Nothing;
    }

    boolean isConstant() {
        return isNull() || values instanceof Expression.Constant;
    }

    /** {@code None} unless this is a constant. */
    Value constant() {
        return values instanceof Expression.Constant(Value value) ? value : Value.NONE;
    }

    Operand as(DataType other) {
        return isNull() ? of(Value.NONE, other) : new Operand(values, other);
    }

    Operand asDouble() {
        return values.type() == ValueType.LONG
                ? call(BasicFunction.TO_DOUBLE, DataType.DOUBLE, this)
                : as(DataType.DOUBLE);
    }

    Operand inMillis() {
        return type == DataType.DATETIME_NANOS
                ? call(ScriptFunction.FLOOR_DIVIDE, DataType.DATETIME, this, whole(1_000_000))
                : as(DataType.DATETIME);
    }

    /** For keys and sorts, where NaN, being neither before nor after anything, would derail paging. */
    Operand withoutNaN() {
        boolean computed = values.type() == ValueType.DOUBLE
                && !(values instanceof Expression.Field)
                && !(values instanceof Expression.Result);
        var anyNumber = new Test.Range(new Value.Real(Double.NEGATIVE_INFINITY), true, null, false);
        return computed && !isConstant() ? new Operand(Expressions.where(values, anyNumber), type) : this;
    }

    Filter matches(Test test) {
        return isConstant()
                ? (Evaluator.passes(constant(), test) ? Filter.ALL : Filter.NONE)
                : new Filter.Matches(values, test);
    }

    Filter isPresent() {
        return matches(Test.ANY);
    }

    /** Both have one type. */
    static Operand choose(Filter condition, Operand then, Operand otherwise) {
        if (condition.equals(Filter.ALL) || condition.equals(Filter.NONE)) {
            return condition.equals(Filter.ALL) ? then : otherwise;
        }
        return new Operand(new Expression.Choose(condition, then.values, otherwise.values), then.type);
    }
}
