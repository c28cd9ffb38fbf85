package dev.logbridge.dsl.script;

import dev.logbridge.dsl.script.PainlessParser.BlockContext;
import dev.logbridge.dsl.script.PainlessParser.DeclarationContext;
import dev.logbridge.dsl.script.PainlessParser.ExpressionContext;
import dev.logbridge.dsl.script.PainlessParser.ParameterContext;
import dev.logbridge.dsl.script.PainlessParser.StatementContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the parse tree's statements into {@link Statement}s. */
final class StatementBuilder {
    private final Script script;
    private final TermBuilder terms;

    StatementBuilder(Script script) {
        this.script = script;
        this.terms = new TermBuilder(script, this);
    }

    Program program(PainlessParser.ProgramContext program) {
        List<Program.Routine> functions = program.function().stream()
                .map(function -> new Program.Routine(
                        function.type().getText(),
                        function.NAME().getText(),
                        parameters(function.parameter()),
                        body(function.block())))
                .toList();
        List<Statement> body = returning(statements(program.statement()));
        if (body.isEmpty()) {
            throw script.compileError(0, "cannot generate an empty script");
        }
        return new Program(functions, body);
    }

    List<Statement> body(BlockContext block) {
        return returning(statements(block.statement()));
    }

    static List<Program.Parameter> parameters(List<ParameterContext> parameters) {
        return parameters.stream()
                .map(parameter -> new Program.Parameter(
                        parameter.type() == null ? "def" : parameter.type().getText(),
                        parameter.NAME().getText()))
                .toList();
    }

    /** Painless returns the value of the last expression that runs. */
    private static List<Statement> returning(List<Statement> statements) {
        var result = new ArrayList<>(statements);
        if (!result.isEmpty()) {
            result.add(returning(result.removeLast()));
        }
        return result;
    }

    private static Statement returning(Statement last) {
        return switch (last) {
            case Statement.Evaluate(int position, Term term) -> new Statement.Return(position, term);
            case Statement.Block(int position, List<Statement> inner) ->
                new Statement.Block(position, returning(inner));
            case Statement.If(int position, Term condition, Statement then, Statement otherwise) ->
                new Statement.If(position, condition, returning(then), returning(otherwise));
            default -> last;
        };
    }

    private List<Statement> statements(List<StatementContext> contexts) {
        var statements = new ArrayList<Statement>();
        for (StatementContext context : contexts) {
            if (context instanceof PainlessParser.DeclarationStatementContext declared) {
                statements.addAll(declarations(declared.declaration()));
            } else if (!(context instanceof PainlessParser.EmptyStatementContext)) {
                statements.add(statement(context));
            }
        }
        return statements;
    }

    private Statement statement(StatementContext context) {
        int at = context.getStart().getStartIndex();
        return switch (context) {
            case PainlessParser.BlockStatementContext block ->
                new Statement.Block(at, statements(block.block().statement()));
            case PainlessParser.IfStatementContext branch ->
                new Statement.If(
                        at,
                        terms.term(branch.expression()),
                        statement(branch.statement(0)),
                        branch.statement(1) == null ? nothing(at) : statement(branch.statement(1)));
            case PainlessParser.WhileStatementContext loop ->
                new Statement.Loop(at, terms.term(loop.expression()), statement(loop.statement()), nothing(at));
            case PainlessParser.EachStatementContext each ->
                new Statement.Each(
                        at,
                        new Program.Parameter(
                                each.type() == null ? "def" : each.type().getText(),
                                each.NAME().getText()),
                        terms.term(each.expression()),
                        statement(each.statement()));
            case PainlessParser.ForStatementContext loop -> countedLoop(at, loop);
            case PainlessParser.ReturnStatementContext exit ->
                new Statement.Return(
                        at, exit.expression() == null ? new Term.Literal(at, null) : terms.term(exit.expression()));
            case PainlessParser.JumpStatementContext jump ->
                jump.word.getText().equals("break") ? new Statement.Break(at) : new Statement.Continue(at);
            case PainlessParser.ExpressionStatementContext expression -> evaluate(at, expression.expression());
            default -> new Statement.Block(at, statements(List.of(context)));
        };
    }

    private Statement countedLoop(int at, PainlessParser.ForStatementContext loop) {
        var statements = new ArrayList<>(
                loop.declaration() == null ? List.of(evaluate(at, loop.start)) : declarations(loop.declaration()));
        Term condition = loop.test == null ? new Term.Literal(at, true) : terms.term(loop.test);
        statements.add(new Statement.Loop(at, condition, statement(loop.statement()), evaluate(at, loop.step)));
        return new Statement.Block(at, statements);
    }

    private Statement evaluate(int at, @Nullable ExpressionContext expression) {
        return expression == null ? nothing(at) : new Statement.Evaluate(at, terms.term(expression));
    }

    private List<Statement> declarations(DeclarationContext declaration) {
        String type = declaration.type().getText();
        var statements = new ArrayList<Statement>();
        for (PainlessParser.VariableContext variable : declaration.variable()) {
            int at = variable.getStart().getStartIndex();
            Term value = variable.expression() == null ? initialValue(at, type) : terms.term(variable.expression());
            statements.add(new Statement.Declare(at, type, variable.NAME().getText(), value));
        }
        return statements;
    }

    private static Term initialValue(int at, String type) {
        return switch (type) {
            case "boolean" -> new Term.Literal(at, false);
            case "int", "long", "float", "double" -> new Term.Literal(at, 0);
            default -> new Term.Literal(at, null);
        };
    }

    private static Statement nothing(int at) {
        return new Statement.Block(at, List.of());
    }
}
