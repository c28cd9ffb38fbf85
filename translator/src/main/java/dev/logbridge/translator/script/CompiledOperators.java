package dev.logbridge.translator.script;

import static dev.logbridge.translator.script.Expressions.constant;
import static dev.logbridge.translator.script.Expressions.holds;
import static dev.logbridge.translator.script.Expressions.whole;

import dev.logbridge.dsl.script.Operator;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.ScalarFunction;
import dev.logbridge.platform.query.ScriptFunction;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.script.Symbol.Computed;
import dev.logbridge.translator.script.Symbol.Known;
import java.util.Optional;

/** The operators of {@link Operations}, on symbols that are not choices. */
final class CompiledOperators {
    private CompiledOperators() {}

    static Symbol apply(Operator operator, Symbol left, Symbol right) {
        if (left instanceof Known(Object first) && right instanceof Known(Object second)) {
            return Folding.fold(() -> Operations.apply(operator, first, second));
        }
        Optional<Filter> presence = presence(operator, left, right);
        if (presence.isPresent()) {
            return Symbol.truth(presence.get());
        }
        if (operator == Operator.EQUAL || operator == Operator.NOT_EQUAL) {
            Filter equal = equal(left, right);
            return Symbol.truth(operator == Operator.EQUAL ? equal : Filter.not(equal));
        }
        Kind kind = Kind.promote(operator, left.simpleKind(), right.simpleKind());
        if (kind == Kind.BOOLEAN) {
            return Symbol.truth(
                    switch (operator) {
                        case AND -> Filter.allOf(Conversions.filter(left), Conversions.filter(right));
                        case OR -> Filter.anyOf(Conversions.filter(left), Conversions.filter(right));
                        default -> Filter.not(equal(left, right));
                    });
        }
        Expression first = Conversions.to(kind, left);
        Expression second = Conversions.to(kind, right);
        return switch (operator) {
            case LESS -> Symbol.truth(holds(BasicFunction.LESS, first, second));
            case LESS_OR_EQUAL -> Symbol.truth(holds(BasicFunction.LESS_OR_EQUAL, first, second));
            case GREATER -> Symbol.truth(holds(BasicFunction.LESS, second, first));
            case GREATER_OR_EQUAL -> Symbol.truth(holds(BasicFunction.LESS_OR_EQUAL, second, first));
            default -> arithmetic(operator, kind, first, second);
        };
    }

    static Filter equal(Symbol left, Symbol right) {
        if (left instanceof Known(Object first) && right instanceof Known(Object second)) {
            return Operations.truth(Operations.apply(Operator.EQUAL, first, second)) ? Filter.ALL : Filter.NONE;
        }
        if (left instanceof Known) {
            return equal(right, left);
        }
        if (left instanceof Symbol.Named named && right instanceof Known(Enum<?> constant)) {
            return named.constants().contains(constant)
                    ? holds(BasicFunction.EQUAL, named.number(), constant(constant.ordinal() + 1))
                    : Filter.NONE;
        }
        Kind first = left.simpleKind();
        Kind second = right.simpleKind();
        if (first == null && second == null && !right.equals(Symbol.NULL)) {
            throw Fault.unsupported("comparing these values for equality");
        }
        if (first == null || second == null || (first != second && !(first.isNumber() && second.isNumber()))) {
            return Filter.NONE;
        }
        Kind kind = first.wider(second);
        Expression value = Conversions.to(kind, left);
        Expression other = Conversions.to(kind, right);
        return other instanceof Expression.Constant(Value wanted) && kind.valueType() != ValueType.DOUBLE
                ? new Filter.Matches(value, Test.is(wanted))
                : holds(BasicFunction.EQUAL, value, other);
    }

    /** Reads {@code doc['f'].size() > 0} and its like as "has a value", which later reads can rely on. */
    private static Optional<Filter> presence(Operator operator, Symbol left, Symbol right) {
        if (left instanceof Computed(var _, Expression.Reduce(Expression.Reduction reduction, Expression values))
                && reduction == Expression.Reduction.COUNT
                && right instanceof Known(Number bound)) {
            Filter present = Expressions.present(values instanceof Expression.Distinct(Expression all) ? all : values);
            return switch (operator.symbol() + bound) {
                case ">0", "!=0", ">=1" -> Optional.of(present);
                case "==0", "<=0", "<1" -> Optional.of(Filter.not(present));
                default -> Optional.empty();
            };
        }
        return Optional.empty();
    }

    private static Symbol arithmetic(Operator operator, Kind kind, Expression left, Expression right) {
        ScalarFunction function = switch (operator) {
            case ADD -> kind == Kind.STRING ? ScriptFunction.CONCAT : BasicFunction.ADD;
            case SUBTRACT -> BasicFunction.SUBTRACT;
            case MULTIPLY -> BasicFunction.MULTIPLY;
            case DIVIDE -> BasicFunction.DIVIDE;
            case REMAINDER -> BasicFunction.REMAINDER;
            case AND -> ScriptFunction.BIT_AND;
            case OR -> ScriptFunction.BIT_OR;
            case XOR -> ScriptFunction.BIT_XOR;
            case SHIFT_LEFT -> ScriptFunction.SHIFT_LEFT;
            case SHIFT_RIGHT -> ScriptFunction.SHIFT_RIGHT;
            case SHIFT_RIGHT_UNSIGNED -> ScriptFunction.SHIFT_RIGHT_UNSIGNED;
            default -> throw new IllegalArgumentException("not arithmetic: " + operator);
        };
        Expression first = kind == Kind.INT && operator == Operator.SHIFT_RIGHT_UNSIGNED
                ? whole(ScriptFunction.BIT_AND, left, constant(0xFFFF_FFFFL))
                : left;
        Expression second =
                operator.shifts() ? whole(ScriptFunction.BIT_AND, right, constant(kind == Kind.INT ? 31 : 63)) : right;
        Expression result = Expressions.call(function, kind.valueType(), first, second);
        return new Computed(
                kind,
                switch (kind) {
                    case INT -> whole(ScriptFunction.WRAP_TO_INT, result);
                    case FLOAT -> Expressions.real(ScriptFunction.ROUND_TO_FLOAT, result);
                    default -> result;
                });
    }
}
