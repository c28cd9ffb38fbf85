package dev.logbridge.dsl.script;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An expression of a script. */
public sealed interface Term {
    /** The offset in the source. */
    int position();

    /** @param value null, or an Integer, Long, Float, Double, Boolean or String */
    record Literal(int position, @Nullable Object value) implements Term {}

    /** A variable, or a class such as {@code Math}. */
    record Name(int position, String name) implements Term {}

    record Member(int position, Term target, String name, boolean nullSafe) implements Term {}

    record Index(int position, Term target, Term index) implements Term {}

    record MethodCall(int position, Term target, String name, List<Term> arguments, boolean nullSafe) implements Term {
        public MethodCall {
            arguments = List.copyOf(arguments);
        }
    }

    /** A call of one of the script's own functions, or of a built-in one such as {@code emit}. */
    record Call(int position, String name, List<Term> arguments) implements Term {
        public Call {
            arguments = List.copyOf(arguments);
        }
    }

    record New(int position, String type, List<Term> arguments) implements Term {
        public New {
            arguments = List.copyOf(arguments);
        }
    }

    record ListOf(int position, List<Term> elements) implements Term {
        public ListOf {
            elements = List.copyOf(elements);
        }
    }

    record MapOf(int position, List<Map.Entry<Term, Term>> entries) implements Term {
        public MapOf {
            entries = List.copyOf(entries);
        }
    }

    record Negate(int position, Term operand) implements Term {}

    record Not(int position, Term operand) implements Term {}

    record Binary(int position, Operator operator, Term left, Term right) implements Term {}

    /** Also {@code &&} and {@code ||}, which are conditionals with a constant branch. */
    record Conditional(int position, Term condition, Term then, Term otherwise) implements Term {}

    record Elvis(int position, Term value, Term fallback) implements Term {}

    record Cast(int position, String type, Term operand) implements Term {}

    record InstanceOf(int position, Term operand, String type) implements Term {}

    /**
     * @param operator set for {@code +=}, {@code ++} and their like
     * @param givesOldValue true for {@code x++} and {@code x--}
     */
    record Assign(int position, Term target, @Nullable Operator operator, Term value, boolean givesOldValue)
            implements Term {}

    record Lambda(int position, List<Program.Parameter> parameters, List<Statement> body) implements Term {
        public Lambda {
            parameters = List.copyOf(parameters);
            body = List.copyOf(body);
        }
    }
}
