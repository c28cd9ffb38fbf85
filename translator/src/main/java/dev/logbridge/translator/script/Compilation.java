package dev.logbridge.translator.script;

import dev.logbridge.dsl.script.Operator;
import dev.logbridge.dsl.script.Program;
import dev.logbridge.dsl.script.Script;
import dev.logbridge.dsl.script.Statement;
import dev.logbridge.dsl.script.Term;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.translator.script.Symbol.Known;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a script once for all logs, on symbols. Where a condition differs from log to log it takes both branches and
 * joins their variables. Loops are unrolled and functions are inlined.
 */
final class Compilation {
    /** Stands in {@code params} for the stored document, which ClickHouse does not read. */
    static final Symbol SOURCE = new Symbol.Failure("the source of a log");

    /** A value that is returned or emitted for the logs that pass a filter. */
    record Guarded(Filter condition, Symbol value) {}

    private final Script script;
    private final Program program;
    private final long now;
    private final Branches branches = new Branches();
    private final Access access;
    private final List<Guarded> emitted = new ArrayList<>();
    private boolean mayEmit;
    private int depth;

    private Variables<Symbol> variables = new Variables<>();

    /** The returns of the current call. The first whose condition holds gives the result. */
    private List<Guarded> exits = new ArrayList<>();

    /** The logs that come this way, unless an earlier exit of the current call took them. */
    private Filter path = Filter.ALL;

    /** Exactly the logs that come this way. */
    private Filter reached = Filter.ALL;

    Compilation(Script script, DocValues docValues, long now) {
        this.script = script;
        this.program = script.program();
        this.now = now;
        this.access = new Access(docValues, branches);
    }

    Branches branches() {
        return branches;
    }

    Symbol result(Map<String, Symbol> given, Map<String, Symbol> extraParams) {
        var params = new HashMap<String, @Nullable Object>(script.params());
        params.putAll(extraParams);
        params.putIfAbsent("_source", SOURCE);
        params.putIfAbsent("_fields", SOURCE);
        var names = new HashSet<>(given.keySet());
        names.add("doc");
        Declarations.check(script, program, names);
        var scope = new Variables<Symbol>();
        scope.declare("def", "params", new Known(params));
        scope.declare("def", "doc", new Symbol.Document());
        given.forEach((name, value) -> scope.declare("def", name, value));
        return at(0, () -> invoke(scope, List.of(), List.of(), program.body()));
    }

    /** Runs the script of a runtime field. */
    List<Guarded> emitted() {
        mayEmit = true;
        result(Map.of(), Map.of());
        return emitted;
    }

    <T> T at(int position, Supplier<T> work) {
        try {
            return work.get();
        } catch (Fault fault) {
            throw fault.at(script, position);
        }
    }

    private Symbol invoke(
            Variables<Symbol> scope, List<Program.Parameter> parameters, List<Symbol> arguments, List<Statement> body) {
        Allowance.checkCallDepth(++depth);
        Variables<Symbol> callerVariables = variables;
        List<Guarded> callerExits = exits;
        Filter callerPath = path;
        Filter callerReached = reached;
        variables = scope;
        exits = new ArrayList<>();
        path = Filter.ALL;
        for (int i = 0; i < parameters.size(); i++) {
            declare(parameters.get(i).type(), parameters.get(i).name(), arguments.get(i), false);
        }
        Symbol result = block(body) ? exits.removeLast().value() : Symbol.NULL;
        for (Guarded exit : exits.reversed()) {
            result = branches.choose(exit.condition(), exit.value(), result);
        }
        variables = callerVariables;
        exits = callerExits;
        path = callerPath;
        reached = callerReached;
        depth--;
        return result;
    }

    /** Like {@link #execute}, tells whether every log that came in has returned. */
    private boolean block(List<Statement> statements) {
        boolean returned = false;
        for (int i = 0; i < statements.size() && !returned; i++) {
            Statement statement = statements.get(i);
            returned = at(statement.position(), () -> execute(statement));
        }
        for (Statement statement : statements) {
            if (statement instanceof Statement.Declare declared) {
                variables.remove(declared.name());
            }
        }
        return returned;
    }

    private boolean execute(Statement statement) {
        branches.allowance().spend(1);
        return switch (statement) {
            case Statement.Block block -> block(block.statements());
            case Statement.If branch -> branch(branch);
            case Statement.Loop loop -> loop(loop);
            case Statement.Each each -> each(each);
            case Statement.Break _, Statement.Continue _ -> throw Fault.unsupported("[break] or [continue] over logs");
            case Statement.Return exit -> exits.add(new Guarded(path, evaluate(exit.value())));
            case Statement.Declare(var _, String type, String name, Term value) -> {
                declare(type, name, evaluate(value), false);
                yield false;
            }
            case Statement.Evaluate(var _, Term term) -> {
                evaluate(term);
                yield false;
            }
        };
    }

    private boolean branch(Statement.If branch) {
        Filter condition = condition(branch.condition());
        if (condition.equals(Filter.ALL) || condition.equals(Filter.NONE)) {
            return block(List.of(condition.equals(Filter.ALL) ? branch.then() : branch.otherwise()));
        }
        Variables<Symbol> before = variables;
        Filter pathBefore = path;
        Filter reachedBefore = reached;
        int exitsBefore = exits.size();

        enter(before, Filter.allOf(pathBefore, condition), Filter.allOf(reachedBefore, condition));
        boolean thenReturned = block(List.of(branch.then()));
        Variables<Symbol> then = variables;
        Filter reachedThen = reached;

        Filter opposite = Filter.not(condition);
        enter(
                before,
                thenReturned ? pathBefore : Filter.allOf(pathBefore, opposite),
                Filter.allOf(reachedBefore, opposite));
        boolean otherwiseReturned = block(List.of(branch.otherwise()));

        Filter tookThen = thenReturned ? Filter.NONE : otherwiseReturned ? Filter.ALL : condition;
        before.join(then, variables, (first, second) -> branches.choose(tookThen, first, second));
        variables = before;
        path = pathBefore;
        if (otherwiseReturned) {
            reached = reachedThen;
        } else if (!thenReturned) {
            reached = Filter.allOf(Stream.concat(
                            Stream.of(reachedBefore),
                            exits.stream().skip(exitsBefore).map(exit -> Filter.not(exit.condition())))
                    .toList());
        }
        branches.checked(new Symbol.Truth(reached));
        return thenReturned && otherwiseReturned;
    }

    private void enter(Variables<Symbol> outer, Filter newPath, Filter newReached) {
        variables = outer.copy();
        path = newPath;
        reached = newReached;
    }

    private boolean loop(Statement.Loop loop) {
        while (Folding.constant(Boolean.class, evaluate(loop.condition()), "a loop condition")) {
            if (block(List.of(loop.body(), loop.step()))) {
                return true;
            }
        }
        return false;
    }

    private boolean each(Statement.Each each) {
        Symbol values = evaluate(each.values());
        Collection<?> items = values instanceof Symbol.Items(List<Symbol> listed)
                ? listed
                : Folding.constant(Collection.class, values, "a loop over a list");
        boolean returned = false;
        for (Iterator<?> item = items.iterator(); item.hasNext() && !returned; ) {
            declare(each.variable().type(), each.variable().name(), Symbol.of(item.next()), true);
            returned = block(List.of(each.body()));
        }
        variables.remove(each.variable().name());
        return returned;
    }

    private Symbol declare(String type, String name, Symbol value, boolean explicit) {
        Symbol stored = cast(value, type, explicit);
        variables.declare(type, name, stored);
        return stored;
    }

    private Symbol cast(Symbol value, String type, boolean explicit) {
        return type.equals("def") ? value : branches.map(value, single -> Conversions.cast(single, type, explicit));
    }

    private Filter condition(Term term) {
        return branches.filter(evaluate(term));
    }

    private Symbol evaluate(Term term) {
        return at(term.position(), () -> branches.checked(compute(term)));
    }

    private Symbol compute(Term term) {
        return switch (term) {
            case Term.Literal literal -> new Known(literal.value());
            case Term.Name name -> variables.get(name.name());
            case Term.Member member -> member(member);
            case Term.Index(var _, Term target, Term index) ->
                apply(List.of(target, index), both -> access.element(both.getFirst(), both.getLast(), reached));
            case Term.MethodCall call -> methodCall(call);
            case Term.Call call -> call(call);
            case Term.New(var _, String type, List<Term> none)
            when type.equals("Date") && none.isEmpty() -> new Known(Instant.ofEpochMilli(now));
            case Term.New creation -> throw Fault.unsupported("[new " + creation.type() + "] over logs");
            case Term.ListOf list -> new Symbol.Items(evaluateAll(list.elements()));
            case Term.MapOf(var _, List<Map.Entry<Term, Term>> entries) -> {
                var map = new LinkedHashMap<Object, Symbol>();
                entries.forEach(entry -> map.put(
                        Folding.constant(Object.class, evaluate(entry.getKey()), "a key"), evaluate(entry.getValue())));
                yield table(map);
            }
            case Term.Negate(var _, Term operand) -> operate(Operator.MULTIPLY, evaluate(operand), new Known(-1));
            case Term.Not(var _, Term operand) -> Symbol.truth(Filter.not(condition(operand)));
            case Term.Binary(var _, Operator operator, Term left, Term right) ->
                operate(operator, evaluate(left), evaluate(right));
            case Term.Conditional choice -> conditional(choice);
            case Term.Elvis(var _, Term value, Term fallback) ->
                branches.map(evaluate(value), single -> single.equals(Symbol.NULL) ? evaluate(fallback) : single);
            case Term.Cast(var _, String type, Term operand) -> cast(evaluate(operand), type, true);
            case Term.InstanceOf(var _, Term operand, String type) ->
                branches.map(evaluate(operand), single -> new Known(Access.isInstance(single, type)));
            case Term.Assign assign -> assign(assign);
            case Term.Lambda lambda -> new Symbol.Closure(lambda, variables.copy());
        };
    }

    private static Symbol table(Map<Object, Symbol> entries) {
        var plain = new LinkedHashMap<Object, @Nullable Object>();
        entries.forEach((key, value) -> {
            if (!(value instanceof Known(Object known)) || known instanceof Map) {
                throw Fault.unsupported("a map of anything but constant numbers and strings over logs");
            }
            plain.put(key, known);
        });
        return new Known(plain);
    }

    private List<Symbol> evaluateAll(List<Term> terms) {
        return terms.stream().map(this::evaluate).toList();
    }

    private Symbol apply(List<Term> operands, Function<List<Symbol>, Symbol> operation) {
        return branches.mapAll(evaluateAll(operands), operation);
    }

    private Symbol operate(Operator operator, Symbol left, Symbol right) {
        return branches.mapAll(
                List.of(left, right), both -> CompiledOperators.apply(operator, both.getFirst(), both.getLast()));
    }

    private Symbol conditional(Term.Conditional choice) {
        Filter condition = condition(choice.condition());
        Variables<Symbol> before = variables;
        Filter reachedBefore = reached;
        Symbol then = side(choice.then(), before, reachedBefore, condition);
        Variables<Symbol> afterThen = variables;
        Symbol otherwise = side(choice.otherwise(), before, reachedBefore, Filter.not(condition));
        before.join(afterThen, variables, (first, second) -> branches.choose(condition, first, second));
        variables = before;
        reached = reachedBefore;
        Kind kind = Kind.declared(choice, variables::typeOf);
        String type = kind == null ? "def" : kind.name().toLowerCase(Locale.ROOT);
        return branches.choose(condition, cast(then, type, true), cast(otherwise, type, true));
    }

    private Symbol side(Term term, Variables<Symbol> outer, Filter reachedBefore, Filter taken) {
        enter(outer, path, Filter.allOf(reachedBefore, taken));
        return taken.equals(Filter.NONE) ? Symbol.NULL : evaluate(term);
    }

    private Symbol member(Term.Member member) {
        Optional<String> owner = variables.className(member.target());
        if (owner.isPresent()) {
            return Folding.fold(() -> Classes.constant(owner.get(), member.name()));
        }
        return branches.map(
                evaluate(member.target()),
                target -> member.nullSafe() && target.equals(Symbol.NULL)
                        ? target
                        : access.member(target, member.name(), reached));
    }

    private Symbol methodCall(Term.MethodCall call) {
        Optional<String> owner = variables.className(call.target());
        if (owner.isPresent()) {
            return owner.get().equals("System") && call.name().equals("currentTimeMillis")
                    ? new Known(now)
                    : apply(call.arguments(), given -> CompiledMethods.callStatic(owner.get(), call.name(), given));
        }
        return branches.map(evaluate(call.target()), target -> {
            if (target instanceof Symbol.Closure(Term.Lambda lambda, Variables<Symbol> captured)
                    && lambda.parameters().size() == call.arguments().size()) {
                return invoke(captured.copy(), lambda.parameters(), evaluateAll(call.arguments()), lambda.body());
            }
            return call.nullSafe() && target.equals(Symbol.NULL)
                    ? target
                    : apply(call.arguments(), given -> access.call(target, call.name(), given, reached));
        });
    }

    private Symbol call(Term.Call call) {
        List<Symbol> arguments = evaluateAll(call.arguments());
        if (mayEmit && call.name().equals("emit") && arguments.size() == 1) {
            emitted.add(new Guarded(reached, arguments.getFirst()));
            return Symbol.NULL;
        }
        Program.Routine function = program.function(call.name(), arguments.size())
                .orElseThrow(() -> Fault.unsupported("the function [" + call.name() + "]"));
        Symbol result = invoke(new Variables<>(), function.parameters(), arguments, function.body());
        return cast(result, function.returnType(), false);
    }

    private Symbol assign(Term.Assign assign) {
        if (!(assign.target() instanceof Term.Name(var _, String name))) {
            throw Fault.unsupported("changing a list or a map over logs");
        }
        Symbol old = variables.get(name);
        Symbol value = evaluate(assign.value());
        Operator operator = assign.operator();
        if (operator != null) {
            value = branches.mapAll(List.of(old, value), both -> {
                Symbol result = CompiledOperators.apply(operator, both.getFirst(), both.getLast());
                Kind kind = both.getFirst().simpleKind();
                return kind != null && kind.isNumber() && result.simpleKind() != Kind.STRING
                        ? Conversions.cast(result, kind.name().toLowerCase(Locale.ROOT), true)
                        : result;
            });
        }
        Symbol stored = declare(variables.typeOf(name), name, value, false);
        return assign.givesOldValue() ? old : stored;
    }
}
