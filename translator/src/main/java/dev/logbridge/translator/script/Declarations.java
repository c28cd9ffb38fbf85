package dev.logbridge.translator.script;

import dev.logbridge.dsl.script.Program;
import dev.logbridge.dsl.script.Script;
import dev.logbridge.dsl.script.Statement;
import dev.logbridge.dsl.script.Term;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.Set;
import java.util.stream.Stream;

/** Checks, before a script runs, that each variable is declared once and before its use. */
final class Declarations {
    private final Script script;
    private final SequencedSet<String> visible = new LinkedHashSet<>();

    private Declarations(Script script) {
        this.script = script;
    }

    static void check(Script script, Program program, Set<String> given) {
        for (Program.Routine function : program.functions()) {
            new Declarations(script).scope(0, function.parameters(), function.body());
        }
        var main = new Declarations(script);
        main.visible.addAll(given);
        main.visible.add("params");
        main.scope(0, List.of(), program.body());
    }

    private void scope(int position, List<Program.Parameter> parameters, List<Statement> body) {
        int outer = visible.size();
        parameters.forEach(parameter -> declare(position, parameter.name()));
        body.forEach(this::statement);
        while (visible.size() > outer) {
            visible.removeLast();
        }
    }

    private void declare(int position, String name) {
        if (!visible.add(name)) {
            throw script.compileError(position, "variable [" + name + "] is already defined");
        }
    }

    private void statement(Statement statement) {
        switch (statement) {
            case Statement.Block(int at, List<Statement> body) -> scope(at, List.of(), body);
            case Statement.If(int at, Term condition, Statement then, Statement otherwise) -> {
                term(condition);
                scope(at, List.of(), List.of(then, otherwise));
            }
            case Statement.Loop(int at, Term condition, Statement body, Statement step) -> {
                term(condition);
                scope(at, List.of(), List.of(body, step));
            }
            case Statement.Each(int at, Program.Parameter variable, Term values, Statement body) -> {
                term(values);
                scope(at, List.of(variable), List.of(body));
            }
            case Statement.Declare(int at, var _, String name, Term value) -> {
                term(value);
                declare(at, name);
            }
            case Statement.Return exit -> term(exit.value());
            case Statement.Evaluate evaluate -> term(evaluate.term());
            case Statement.Break _, Statement.Continue _ -> {}
        }
    }

    private void term(Term term) {
        if (term instanceof Term.Name(int at, String name) && !visible.contains(name) && !Classes.isClass(name)) {
            throw name.equals("_score")
                    ? script.unsupported(at, "[_score]")
                    : script.compileError(at, "cannot resolve symbol [" + name + "]");
        }
        if (term instanceof Term.Lambda(int at, List<Program.Parameter> parameters, List<Statement> body)) {
            scope(at, parameters, body);
        }
        operands(term).forEach(this::term);
    }

    private static Stream<Term> operands(Term term) {
        return switch (term) {
            case Term.Literal _, Term.Name _, Term.Lambda _ -> Stream.empty();
            case Term.Member member -> Stream.of(member.target());
            case Term.Index index -> Stream.of(index.target(), index.index());
            case Term.MethodCall call -> Stream.concat(Stream.of(call.target()), call.arguments().stream());
            case Term.Call call -> call.arguments().stream();
            case Term.New creation -> creation.arguments().stream();
            case Term.ListOf list -> list.elements().stream();
            case Term.MapOf map -> map.entries().stream().flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()));
            case Term.Negate negate -> Stream.of(negate.operand());
            case Term.Not not -> Stream.of(not.operand());
            case Term.Binary binary -> Stream.of(binary.left(), binary.right());
            case Term.Conditional choice -> Stream.of(choice.condition(), choice.then(), choice.otherwise());
            case Term.Elvis elvis -> Stream.of(elvis.value(), elvis.fallback());
            case Term.Cast cast -> Stream.of(cast.operand());
            case Term.InstanceOf test -> Stream.of(test.operand());
            case Term.Assign assign -> Stream.of(assign.target(), assign.value());
        };
    }
}
