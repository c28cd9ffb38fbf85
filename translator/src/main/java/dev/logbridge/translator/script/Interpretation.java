package dev.logbridge.translator.script;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.script.Operator;
import dev.logbridge.dsl.script.Program;
import dev.logbridge.dsl.script.Script;
import dev.logbridge.dsl.script.Statement;
import dev.logbridge.dsl.script.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One run of a script on values that are at hand. */
final class Interpretation {
    /** These take the same time however much their target holds. */
    private static final Set<String> CHEAP_METHODS =
            Set.of("size", "length", "isEmpty", "get", "getOrDefault", "containsKey", "put", "set", "add");

    private enum Flow {
        NEXT,
        BREAK,
        CONTINUE,
        RETURN
    }

    private final Script script;
    private final Program program;
    private final Allowance allowance = new Allowance(Allowance.MAX_STEPS);
    private Variables<Optional<Object>> variables = new Variables<>();
    private @Nullable Object returned;
    private int position;
    private int depth;

    Interpretation(Script script, Program program) {
        this.script = script;
        this.program = program;
    }

    @Nullable
    Object run(Map<String, @Nullable Object> given) {
        given.forEach((name, value) -> declare("def", name, value, false));
        try {
            Object result = body(program.body());
            allowance.weigh(given.get("ctx"));
            return weighed(result);
        } catch (RequestException e) {
            throw e;
        } catch (RuntimeException e) {
            throw Fault.of(e).at(script, position);
        }
    }

    private @Nullable Object body(List<Statement> statements) {
        return block(statements) == Flow.RETURN ? returned : null;
    }

    private Flow block(List<Statement> statements) {
        for (Statement statement : statements) {
            Flow flow = execute(statement);
            if (flow != Flow.NEXT) {
                return flow;
            }
        }
        return Flow.NEXT;
    }

    private Flow execute(Statement statement) {
        allowance.spend(1);
        return switch (statement) {
            case Statement.Block block -> block(block.statements());
            case Statement.If branch -> execute(holds(branch.condition()) ? branch.then() : branch.otherwise());
            case Statement.Loop loop -> loop(loop);
            case Statement.Each each -> each(each);
            case Statement.Break _ -> Flow.BREAK;
            case Statement.Continue _ -> Flow.CONTINUE;
            case Statement.Return exit -> {
                returned = evaluate(exit.value());
                yield Flow.RETURN;
            }
            case Statement.Declare(var _, String type, String name, Term value) -> {
                declare(type, name, evaluate(value), false);
                yield Flow.NEXT;
            }
            case Statement.Evaluate(var _, Term term) -> {
                evaluate(term);
                yield Flow.NEXT;
            }
        };
    }

    private Flow loop(Statement.Loop loop) {
        while (holds(loop.condition())) {
            Flow flow = execute(loop.body());
            if (flow == Flow.BREAK || flow == Flow.RETURN) {
                return flow == Flow.RETURN ? flow : Flow.NEXT;
            }
            execute(loop.step());
        }
        return Flow.NEXT;
    }

    private Flow each(Statement.Each each) {
        for (Object value : Mutations.collection(evaluate(each.values()))) {
            declare(each.variable().type(), each.variable().name(), value, true);
            Flow flow = execute(each.body());
            if (flow == Flow.BREAK || flow == Flow.RETURN) {
                return flow == Flow.RETURN ? flow : Flow.NEXT;
            }
        }
        return Flow.NEXT;
    }

    private @Nullable Object declare(String type, String name, @Nullable Object value, boolean explicit) {
        Object stored = Operations.cast(value, type, explicit);
        variables.declare(type, name, Optional.ofNullable(stored));
        return stored;
    }

    private boolean holds(Term condition) {
        return Operations.truth(evaluate(condition));
    }

    private @Nullable Object evaluate(Term term) {
        allowance.spend(1);
        int outer = position;
        position = term.position();
        Object value = compute(term);
        position = outer;
        return value;
    }

    private @Nullable Object compute(Term term) {
        return switch (term) {
            case Term.Literal literal -> literal.value();
            case Term.Name name -> variables.get(name.name()).orElse(null);
            case Term.Member member -> member(member);
            case Term.Index index -> Methods.element(evaluate(index.target()), weighed(evaluate(index.index())));
            case Term.MethodCall call -> methodCall(call);
            case Term.Call call -> call(call);
            case Term.New creation -> Mutations.create(creation.type(), arguments(creation.arguments()));
            case Term.ListOf list -> arguments(list.elements()).values();
            case Term.MapOf(var _, List<Map.Entry<Term, Term>> entries) -> {
                var map = new HashMap<@Nullable Object, @Nullable Object>();
                entries.forEach(entry -> map.put(weighed(evaluate(entry.getKey())), evaluate(entry.getValue())));
                yield map;
            }
            case Term.Negate negate -> Operations.negate(evaluate(negate.operand()));
            case Term.Not not -> !holds(not.operand());
            case Term.Binary(var _, Operator operator, Term left, Term right) ->
                apply(operator, evaluate(left), evaluate(right));
            case Term.Conditional choice -> {
                Object value = evaluate(holds(choice.condition()) ? choice.then() : choice.otherwise());
                Kind kind = Kind.declared(choice, variables::typeOf);
                yield kind == null || value == null ? value : Operations.narrowed(value, kind);
            }
            case Term.Elvis elvis -> {
                Object value = evaluate(elvis.value());
                yield value == null ? evaluate(elvis.fallback()) : value;
            }
            case Term.Cast cast -> Operations.cast(evaluate(cast.operand()), cast.type(), true);
            case Term.InstanceOf test -> Operations.isInstance(evaluate(test.operand()), test.type());
            case Term.Assign assign -> assign(assign);
            case Term.Lambda lambda -> closure(lambda);
        };
    }

    private Object apply(Operator operator, @Nullable Object left, @Nullable Object right) {
        if (left != null && right != null || operator == Operator.ADD) {
            allowance.weigh(left);
            allowance.weigh(right);
        }
        return Operations.apply(operator, left, right);
    }

    private @Nullable Object member(Term.Member member) {
        Optional<String> owner = variables.className(member.target());
        if (owner.isPresent()) {
            return Classes.constant(owner.get(), member.name());
        }
        Object target = evaluate(member.target());
        return target == null && member.nullSafe() ? null : Methods.member(target, member.name());
    }

    private @Nullable Object methodCall(Term.MethodCall call) {
        Optional<String> owner = variables.className(call.target());
        if (owner.isPresent()) {
            return Classes.call(owner.get(), call.name(), arguments(call.arguments()));
        }
        Object target = evaluate(call.target());
        if (target == null && call.nullSafe()) {
            return null;
        }
        if (target instanceof Map && call.name().equals("remove") || CHEAP_METHODS.contains(call.name())) {
            return Mutations.call(target, call.name(), arguments(call.arguments()));
        }
        return Mutations.call(weighed(target), call.name(), arguments(call.arguments()));
    }

    private @Nullable Object call(Term.Call call) {
        Program.Routine function = program.function(
                        call.name(), call.arguments().size())
                .orElseThrow(() -> Fault.unsupported("the function [" + call.name() + "]"));
        List<@Nullable Object> arguments = arguments(call.arguments()).values();
        Object result = invoke(new Variables<>(), function.parameters(), arguments, function.body());
        return Operations.cast(result, function.returnType(), false);
    }

    private Mutations.Closure closure(Term.Lambda lambda) {
        Variables<Optional<Object>> captured = variables;
        return arguments -> invoke(captured, lambda.parameters(), arguments, lambda.body());
    }

    private @Nullable Object invoke(
            Variables<Optional<Object>> scope,
            List<Program.Parameter> parameters,
            List<@Nullable Object> arguments,
            List<Statement> body) {
        Allowance.checkCallDepth(++depth);
        Variables<Optional<Object>> caller = variables;
        variables = scope;
        for (int i = 0; i < parameters.size(); i++) {
            declare(parameters.get(i).type(), parameters.get(i).name(), arguments.get(i), false);
        }
        Object result = body(body);
        variables = caller;
        depth--;
        return result;
    }

    private @Nullable Object assign(Term.Assign assign) {
        Operator operator = assign.operator();
        if (assign.target() instanceof Term.Name(var _, String name)) {
            Object old = variables.get(name).orElse(null);
            Object stored = declare(variables.typeOf(name), name, newValue(assign, old), operator != null);
            return assign.givesOldValue() ? old : stored;
        }
        Object target;
        Object key;
        if (assign.target() instanceof Term.Member member) {
            target = evaluate(member.target());
            key = member.name();
        } else {
            var index = (Term.Index) assign.target();
            target = evaluate(index.target());
            key = weighed(evaluate(index.index()));
        }
        Object old = operator == null ? null : Methods.element(target, key);
        Object value = newValue(assign, old);
        Mutations.store(target, key, value);
        return assign.givesOldValue() ? old : value;
    }

    /** As in Java, a compound assignment keeps the numeric type of what it changes. */
    private @Nullable Object newValue(Term.Assign assign, @Nullable Object old) {
        Object operand = evaluate(assign.value());
        Operator operator = assign.operator();
        if (operator == null) {
            return operand;
        }
        Object value = apply(operator, old, operand);
        Kind kind = Kind.of(old);
        return kind == null ? value : Operations.narrowed(value, kind);
    }

    private Arguments arguments(List<Term> terms) {
        var values = new ArrayList<@Nullable Object>(terms.size());
        terms.forEach(term -> values.add(weighed(evaluate(term))));
        return new Arguments(values);
    }

    private @Nullable Object weighed(@Nullable Object value) {
        allowance.weigh(value);
        return value;
    }
}
