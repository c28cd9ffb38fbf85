package dev.logbridge.translator.sql;

import dev.logbridge.dsl.sql.DataType;
import dev.logbridge.dsl.sql.Operation;
import dev.logbridge.dsl.sql.Term;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.query.Patterns;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Compiles conditions. SQL has three truth values and a filter two, so a condition has one filter for being true and
 * another for being false. Where it is unknown, neither holds.
 */
record Conditions(Scalars scalars) {
    Filter filter(Term term, boolean truth) {
        Scope scope = scalars.scope();
        Optional<Scope.Aliased> aliased = scope.alias(term);
        if (aliased.isPresent()) {
            return new Scalars(scalars.setting(), aliased.get().scope())
                    .conditions()
                    .filter(aliased.get().term(), truth);
        }
        if (!(term instanceof Term.Call call)
                || !call.operation().isCondition()
                || scope.resolve(term).isPresent()) {
            return scalars.require(
                            scalars.compileAll(term), DataType.BOOLEAN::equals, DataType.BOOLEAN, "a condition", term)
                    .matches(Test.is(new Value.Bool(truth)));
        }
        return switch (call.operation()) {
            case AND, OR -> {
                List<Filter> parts = call.arguments().stream()
                        .map(part -> filter(part, truth))
                        .toList();
                yield (call.operation() == Operation.AND) == truth ? Filter.allOf(parts) : Filter.anyOf(parts);
            }
            case NOT -> filter(call.arguments().getFirst(), !truth);
            default ->
                scope.rows()
                        .flatMap(rows -> new FieldConditions(scalars, rows).filter(call, truth))
                        .orElseGet(() -> computed(call, truth));
        };
    }

    private Filter computed(Term.Call call, boolean truth) {
        Term first = call.arguments().getFirst();
        return switch (call.operation()) {
            case IS_NULL -> {
                Filter present = scalars.compile(first).isPresent();
                yield truth ? Filter.not(present) : present;
            }
            case LIKE, RLIKE -> {
                String pattern = scalars.constantText(call.arguments().getLast());
                Test test = call.operation() == Operation.LIKE ? Patterns.wildcard(pattern) : Patterns.regexp(pattern);
                yield scalars.text(first).matches(truth ? test : new Test.Not(test));
            }
            case IN -> in(operands(call), truth);
            case MATCH, QUERY -> throw scalars.setting().at(call).refusal("[" + call.operation() + "] on groups");
            default -> {
                List<Operand> both = operands(call);
                yield compare(call.operation(), both.getFirst(), both.getLast(), truth);
            }
        };
    }

    /** A constant beside a single-precision number is rounded as that was, so that 0.1 finds 0.1. */
    private List<Operand> operands(Term.Call call) {
        List<Operand> operands = call.arguments().stream().map(scalars::compile).toList();
        boolean single = operands.stream().anyMatch(operand -> operand.type().isSinglePrecision());
        return new Casts(scalars.setting())
                .alike(
                        operands.stream()
                                .map(operand -> single && operand.constant() instanceof Value.Real(double number)
                                        ? Operand.real((float) number)
                                        : operand)
                                .toList(),
                        call);
    }

    private static Filter in(List<Operand> operands, boolean truth) {
        Operand value = operands.getFirst();
        var constants = new ArrayList<Value>();
        var parts = new ArrayList<Filter>();
        for (Operand choice : operands.subList(1, operands.size())) {
            if (choice.constant() instanceof Value.None) {
                parts.add(compare(Operation.EQUAL, value, choice, truth));
            } else {
                constants.add(choice.constant());
            }
        }
        if (!constants.isEmpty()) {
            parts.add(value.matches(truth ? new Test.OneOf(constants) : new Test.Not(new Test.OneOf(constants))));
        }
        return truth ? Filter.anyOf(parts) : Filter.allOf(parts);
    }

    private static Filter compare(Operation operation, Operand left, Operand right, boolean truth) {
        if (left.isNull() || right.isNull()) {
            return Filter.NONE;
        }
        boolean inclusive = operation != Operation.LESS;
        if (left.isConstant() || right.isConstant()) {
            Value constant = (right.isConstant() ? right : left).constant();
            Test test = operation == Operation.EQUAL
                    ? Test.is(constant)
                    : right.isConstant()
                            ? new Test.Range(null, false, constant, inclusive)
                            : new Test.Range(constant, inclusive, null, false);
            return (right.isConstant() ? left : right).matches(truth ? test : new Test.Not(test));
        }
        BasicFunction function = operation == Operation.EQUAL
                ? BasicFunction.EQUAL
                : inclusive ? BasicFunction.LESS_OR_EQUAL : BasicFunction.LESS;
        return Operand.call(function, DataType.BOOLEAN, left, right).matches(Test.is(new Value.Bool(truth)));
    }
}
