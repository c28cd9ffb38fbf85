package dev.logbridge.translator.script;

import dev.logbridge.dsl.script.Operator;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Operators and casts on values that are at hand. */
final class Operations {
    private Operations() {}

    static Object apply(Operator operator, @Nullable Object left, @Nullable Object right) {
        if (operator == Operator.EQUAL || operator == Operator.NOT_EQUAL) {
            return equal(left, right) == (operator == Operator.EQUAL);
        }
        return switch (Kind.promote(operator, Kind.of(left), Kind.of(right))) {
            case STRING -> String.valueOf(left) + right;
            case BOOLEAN ->
                whole(operator, truth(left) ? 1 : 0, truth(right) ? 1 : 0).equals(1L);
            case INT ->
                narrowed(onInts(operator, number(left).intValue(), number(right).intValue()), Kind.INT);
            case LONG -> whole(operator, number(left).longValue(), number(right).longValue());
            case FLOAT ->
                narrowed(
                        fraction(
                                operator,
                                number(left).floatValue(),
                                number(right).floatValue()),
                        Kind.FLOAT);
            case DOUBLE ->
                fraction(operator, number(left).doubleValue(), number(right).doubleValue());
        };
    }

    static Object negate(@Nullable Object value) {
        return apply(Operator.MULTIPLY, value, -1);
    }

    static boolean truth(@Nullable Object value) {
        Kind.BOOLEAN.checkAccepts(Kind.of(value), false);
        return Boolean.TRUE.equals(value);
    }

    static Number number(@Nullable Object value) {
        return as(Number.class, value);
    }

    static int index(@Nullable Object value) {
        Kind.INT.checkAccepts(Kind.of(value), false);
        return number(value).intValue();
    }

    static String text(@Nullable Object value) {
        return as(String.class, value);
    }

    static <T> T as(Class<T> type, @Nullable Object value) {
        if (value == null) {
            throw Fault.onNull("a " + type.getSimpleName() + " operation");
        }
        if (!type.isInstance(value)) {
            throw Fault.cast(
                    "Cannot cast from [" + value.getClass().getSimpleName() + "] to [" + type.getSimpleName() + "].");
        }
        return type.cast(value);
    }

    static @Nullable Object cast(@Nullable Object value, String type, boolean explicit) {
        Kind kind = Kind.ofPrimitive(type);
        if (kind == null) {
            return value != null && type.equals("String") ? text(value) : value;
        }
        kind.checkAccepts(Kind.of(value), explicit);
        return value == null ? null : narrowed(value, kind);
    }

    /** Converts a number as a Java cast does, and leaves anything else alone. */
    static Object narrowed(Object value, Kind kind) {
        if (!(value instanceof Number number)) {
            return value;
        }
        return switch (kind) {
            case INT -> number.intValue();
            case LONG -> number.longValue();
            case FLOAT -> number.floatValue();
            case DOUBLE -> number.doubleValue();
            case STRING, BOOLEAN -> value;
        };
    }

    static boolean isInstance(@Nullable Object value, String type) {
        Kind kind = Kind.of(value);
        return switch (type) {
            case "Object", "def" -> value != null;
            case "List", "ArrayList" -> value instanceof List;
            case "Collection", "Iterable" -> value instanceof Collection;
            case "Map", "HashMap" -> value instanceof Map;
            case "Instant" -> value instanceof Instant;
            case "ZonedDateTime" -> value instanceof ZonedDateTime;
            case "String", "CharSequence", "Number", "Integer", "Long", "Float", "Double", "Boolean" ->
                kind != null && kind.isInstanceOf(type);
            default -> throw Fault.unsupported("[instanceof " + type + "]");
        };
    }

    private static boolean equal(@Nullable Object left, @Nullable Object right) {
        if (left instanceof Number && right instanceof Number) {
            return truth(apply(Operator.LESS_OR_EQUAL, left, right))
                    && truth(apply(Operator.GREATER_OR_EQUAL, left, right));
        }
        return Objects.equals(left, right);
    }

    private static Object onInts(Operator operator, int left, int right) {
        long operand = operator == Operator.SHIFT_RIGHT_UNSIGNED ? Integer.toUnsignedLong(left) : left;
        return whole(operator, operand, operator.shifts() ? right & 31 : right);
    }

    private static Object whole(Operator operator, long left, long right) {
        return switch (operator) {
            case ADD -> left + right;
            case SUBTRACT -> left - right;
            case MULTIPLY -> left * right;
            case DIVIDE -> left / right;
            case REMAINDER -> left % right;
            case SHIFT_LEFT -> left << right;
            case SHIFT_RIGHT -> left >> right;
            case SHIFT_RIGHT_UNSIGNED -> left >>> right;
            case AND -> left & right;
            case OR -> left | right;
            case XOR -> left ^ right;
            default -> fraction(operator, Long.compare(left, right), 0);
        };
    }

    private static Object fraction(Operator operator, double left, double right) {
        return switch (operator) {
            case ADD -> left + right;
            case SUBTRACT -> left - right;
            case MULTIPLY -> left * right;
            case DIVIDE -> left / right;
            case REMAINDER -> left % right;
            case LESS -> left < right;
            case LESS_OR_EQUAL -> left <= right;
            case GREATER -> left > right;
            case GREATER_OR_EQUAL -> left >= right;
            default -> throw new IllegalArgumentException("not an operator on fractions: " + operator);
        };
    }
}
