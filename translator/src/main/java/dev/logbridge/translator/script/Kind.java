package dev.logbridge.translator.script;

import dev.logbridge.dsl.script.Operator;
import dev.logbridge.dsl.script.Term;
import dev.logbridge.platform.ValueType;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The simple types of Painless, and Java's rules for combining them. Numbers are in order of widening. */
enum Kind {
    INT(ValueType.LONG),
    LONG(ValueType.LONG),
    FLOAT(ValueType.DOUBLE),
    DOUBLE(ValueType.DOUBLE),
    STRING(ValueType.STRING),
    BOOLEAN(ValueType.BOOLEAN);

    private final ValueType valueType;

    Kind(ValueType valueType) {
        this.valueType = valueType;
    }

    ValueType valueType() {
        return valueType;
    }

    boolean isNumber() {
        return compareTo(DOUBLE) <= 0;
    }

    boolean isWhole() {
        return compareTo(LONG) <= 0;
    }

    static @Nullable Kind of(@Nullable Object value) {
        return switch (value) {
            case Integer _, Short _, Byte _ -> INT;
            case Long _ -> LONG;
            case Float _ -> FLOAT;
            case Number _ -> DOUBLE;
            case String _ -> STRING;
            case Boolean _ -> BOOLEAN;
            case null, default -> null;
        };
    }

    /** The kind of a primitive type. Variables of any other type hold their values as they are. */
    static @Nullable Kind ofPrimitive(String type) {
        return switch (type) {
            case "int" -> INT;
            case "long" -> LONG;
            case "float" -> FLOAT;
            case "double" -> DOUBLE;
            case "boolean" -> BOOLEAN;
            case "byte", "short", "char" -> throw Fault.unsupported("the type [" + type + "]");
            default -> null;
        };
    }

    /** The kind in which an operator works on two operands. */
    static Kind promote(Operator operator, @Nullable Kind left, @Nullable Kind right) {
        if (operator == Operator.ADD && (left == STRING || right == STRING)) {
            return STRING;
        }
        if (operator.isBitwise() && left == BOOLEAN && right == BOOLEAN) {
            return BOOLEAN;
        }
        if (left != null && right != null && left.isNumber() && right.isNumber()) {
            Kind wider = left.wider(right);
            if (wider.isWhole() || !(operator.isBitwise() || operator.shifts())) {
                return operator.shifts() ? left : wider;
            }
        }
        throw Fault.cast("Cannot apply [" + operator.symbol() + "] operation to types [" + describe(left) + "] and ["
                + describe(right) + "].");
    }

    Kind wider(Kind other) {
        return compareTo(other) >= 0 ? this : other;
    }

    /** Without an explicit cast a number may only widen. */
    void checkAccepts(@Nullable Kind from, boolean explicit) {
        boolean converts = from != null && from.isNumber() && isNumber() && (explicit || wider(from) == this);
        if (from != this && !converts) {
            throw Fault.cast("Cannot cast from [" + describe(from) + "] to [" + describe(this) + "].");
        }
    }

    boolean isInstanceOf(String type) {
        return type.equals(isNumber() ? "Number" : "CharSequence") && this != BOOLEAN
                || type.equalsIgnoreCase(name())
                || (this == INT && type.equals("Integer"));
    }

    /**
     * The numeric kind that a term has before it runs, or null if it is {@code def} or not a number. The branches of a
     * conditional are widened to one kind only if both have one.
     */
    static @Nullable Kind declared(Term term, Function<String, String> typeOfVariable) {
        Kind kind = switch (term) {
            case Term.Literal literal -> of(literal.value());
            case Term.Name name -> ofPrimitive(typeOfVariable.apply(name.name()));
            case Term.Cast cast -> ofPrimitive(cast.type());
            case Term.Negate negate -> declared(negate.operand(), typeOfVariable);
            case Term.Conditional choice -> declared(choice.then(), choice.otherwise(), typeOfVariable);
            case Term.Binary(var _, Operator operator, Term left, var _)
            when operator.shifts() -> declared(left, typeOfVariable);
            case Term.Binary(var _, Operator operator, Term left, Term right)
            when !operator.compares() -> declared(left, right, typeOfVariable);
            case Term.MethodCall(var _, Term.Name(var _, String owner), String name, var _, var _)
            when owner.equals("Math") -> name.equals("round") ? LONG : DOUBLE;
            default -> null;
        };
        return kind != null && kind.isNumber() ? kind : null;
    }

    private static @Nullable Kind declared(Term first, Term second, Function<String, String> typeOfVariable) {
        Kind left = declared(first, typeOfVariable);
        Kind right = left == null ? null : declared(second, typeOfVariable);
        return left == null || right == null ? null : left.wider(right);
    }

    private static String describe(@Nullable Kind kind) {
        return kind == null ? "null or an object" : kind.name().toLowerCase(Locale.ROOT);
    }
}
