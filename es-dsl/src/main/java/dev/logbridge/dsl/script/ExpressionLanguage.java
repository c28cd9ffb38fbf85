package dev.logbridge.dsl.script;

import java.util.List;
import java.util.Set;

/**
 * Rewrites a Lucene expression as Painless with the same value, so that later stages know one language. In an
 * expression every value is a double, truth is 1 or 0, a bare name is a parameter, and a missing field reads as 0.
 */
final class ExpressionLanguage {
    private static final Set<String> MATH = Set.of(
            "abs", "acos", "asin", "atan", "atan2", "ceil", "cos", "cosh", "exp", "floor", "log10", "max", "min", "pow",
            "sin", "sinh", "sqrt", "tan", "tanh");

    private final Script script;

    private ExpressionLanguage(Script script) {
        this.script = script;
    }

    static Program toPainless(Script script, Program parsed) {
        if (parsed.functions().isEmpty()
                && parsed.body().size() == 1
                && parsed.body().getFirst() instanceof Statement.Return(int at, Term value)) {
            return new Program(
                    List.of(), List.of(new Statement.Return(at, new ExpressionLanguage(script).number(value))));
        }
        throw script.compileError(0, "an expression script is a single expression");
    }

    private Term number(Term term) {
        int at = term.position();
        return switch (term) {
            case Term.Literal(var _, Number value) -> constant(at, value.doubleValue());
            case Term.Literal(var _, Boolean value) -> constant(at, value ? 1 : 0);
            case Term.Name(var _, String name) ->
                new Term.Cast(
                        at,
                        "double",
                        name.equals("_value") || name.equals("_score")
                                ? term
                                : new Term.Member(at, new Term.Name(at, "params"), name, false));
            case Term.Negate(var _, Term operand) -> new Term.Negate(at, number(operand));
            case Term.Not(var _, Term operand) -> oneOrZero(new Term.Not(at, isTrue(operand)));
            case Term.Cast(var _, String type, Term operand) when type.equals("boolean") -> oneOrZero(isTrue(operand));
            case Term.Conditional(var _, Term condition, Term then, Term otherwise) ->
                new Term.Conditional(at, isTrue(condition), number(then), number(otherwise));
            case Term.Binary(var _, Operator operator, Term left, Term right) ->
                binary(at, operator, number(left), number(right));
            case Term.Call(var _, String name, List<Term> arguments)
            when MATH.contains(name) || name.equals("ln") ->
                new Term.MethodCall(
                        at,
                        new Term.Name(at, "Math"),
                        name.equals("ln") ? "log" : name,
                        arguments.stream().map(this::number).toList(),
                        false);
            case Term.Call call -> throw script.unsupported(at, "the expression function [" + call.name() + "]");
            case Term.Index field -> fieldProperty(field, "value");
            case Term.Member(var _, Term.Index field, String name, var _) -> fieldProperty(field, name);
            case Term.MethodCall(var _, Term.Index field, String name, List<Term> none, var _)
            when none.isEmpty() -> fieldProperty(field, name);
            case Term.Member(var _, Term.Member(var _, Term.Index field, String date, var _), String name, var _)
            when date.equals("date") ->
                orZero(field, new Term.Member(at, new Term.Member(at, field, "value", false), name, false));
            default -> throw script.unsupported(at, "this construct of the [expression] language");
        };
    }

    private static Term binary(int at, Operator operator, Term left, Term right) {
        if (operator.shifts() || operator.isBitwise()) {
            return new Term.Cast(
                    at,
                    "double",
                    new Term.Binary(at, operator, new Term.Cast(at, "long", left), new Term.Cast(at, "long", right)));
        }
        Term result = new Term.Binary(at, operator, left, right);
        return operator.compares() ? oneOrZero(result) : result;
    }

    private Term fieldProperty(Term.Index field, String name) {
        int at = field.position();
        return switch (name) {
            case "value", "getValue" -> orZero(field, new Term.MethodCall(at, field, "asNumber", List.of(), false));
            case "empty", "isEmpty" -> oneOrZero(new Term.Member(at, field, "empty", false));
            case "length", "size", "count" -> new Term.Cast(at, "double", new Term.Member(at, field, "length", false));
            default -> throw script.unsupported(at, "the expression field member [" + name + "]");
        };
    }

    private static Term orZero(Term.Index field, Term value) {
        int at = field.position();
        return new Term.Conditional(
                at, new Term.Member(at, field, "empty", false), constant(at, 0), new Term.Cast(at, "double", value));
    }

    private Term isTrue(Term term) {
        return new Term.Binary(term.position(), Operator.NOT_EQUAL, number(term), constant(term.position(), 0));
    }

    private static Term oneOrZero(Term condition) {
        int at = condition.position();
        return new Term.Conditional(at, condition, constant(at, 1), constant(at, 0));
    }

    private static Term constant(int at, double value) {
        return new Term.Literal(at, value);
    }
}
