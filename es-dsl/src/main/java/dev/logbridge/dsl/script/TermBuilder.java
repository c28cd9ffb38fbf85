package dev.logbridge.dsl.script;

import dev.logbridge.dsl.script.PainlessParser.ArgumentsContext;
import dev.logbridge.dsl.script.PainlessParser.ExpressionContext;
import java.util.List;
import java.util.Map;
import org.antlr.v4.runtime.Token;

/** Turns the parse tree's expressions into {@link Term}s. */
final class TermBuilder {
    private final Script script;
    private final StatementBuilder statements;
    private int depth;

    TermBuilder(Script script, StatementBuilder statements) {
        this.script = script;
        this.statements = statements;
    }

    Term term(ExpressionContext context) {
        int at = context.getStart().getStartIndex();
        // A chain such as a + b + c deepens the tree without deepening the parser.
        if (++depth > ProgramParser.MAX_DEPTH) {
            throw ProgramParser.tooDeep(script, at);
        }
        Term term = build(at, context);
        depth--;
        return term;
    }

    private Term build(int at, ExpressionContext context) {
        return switch (context) {
            case PainlessParser.GroupContext group -> term(group.expression());
            case PainlessParser.LiteralContext literal -> literal(literal.value, "");
            case PainlessParser.LocalCallContext call ->
                new Term.Call(at, call.NAME().getText(), arguments(call.arguments()));
            case PainlessParser.NameContext name -> new Term.Name(at, name.getText());
            case PainlessParser.CreationContext creation ->
                new Term.New(at, creation.type().getText(), arguments(creation.arguments()));
            case PainlessParser.MapContext map ->
                new Term.MapOf(
                        at,
                        map.entry().stream()
                                .map(entry -> Map.entry(term(entry.expression(0)), term(entry.expression(1))))
                                .toList());
            case PainlessParser.ListContext list ->
                new Term.ListOf(at, list.expression().stream().map(this::term).toList());
            case PainlessParser.MemberContext member -> member(member);
            case PainlessParser.IndexContext index ->
                new Term.Index(at, term(index.expression(0)), term(index.expression(1)));
            case PainlessParser.PostfixContext postfix ->
                step(at, postfix.STEP().getText(), term(postfix.expression()), true);
            case PainlessParser.PrefixContext prefix -> prefix(at, prefix);
            case PainlessParser.CastContext cast -> new Term.Cast(at, cast.target.getText(), term(cast.expression()));
            case PainlessParser.BinaryContext binary ->
                binary(binary.operator, term(binary.expression(0)), term(binary.expression(1)));
            case PainlessParser.InstanceOfContext test ->
                new Term.InstanceOf(at, term(test.expression()), test.type().getText());
            case PainlessParser.ConditionalContext choice ->
                new Term.Conditional(
                        at, term(choice.expression(0)), term(choice.expression(1)), term(choice.expression(2)));
            case PainlessParser.AssignmentContext assignment -> {
                String symbol = assignment.operator.getText();
                yield new Term.Assign(
                        at,
                        assignable(term(assignment.expression(0))),
                        symbol.equals("=") ? null : Operator.of(symbol.substring(0, symbol.length() - 1)),
                        term(assignment.expression(1)),
                        false);
            }
            default -> throw script.compileError(at, "unexpected expression");
        };
    }

    private Term member(PainlessParser.MemberContext member) {
        int at = member.key().getStart().getStartIndex();
        Term target = term(member.expression());
        String name = member.key().getText();
        boolean nullSafe = member.dot.getText().equals("?.");
        return member.arguments() == null
                ? new Term.Member(at, target, name, nullSafe)
                : new Term.MethodCall(at, target, name, arguments(member.arguments()), nullSafe);
    }

    private Term prefix(int at, PainlessParser.PrefixContext prefix) {
        String symbol = prefix.operator.getText();
        // The sign belongs to the literal, so that the smallest int and long can be written.
        if (symbol.equals("-")
                && prefix.expression() instanceof PainlessParser.LiteralContext literal
                && literal.value.getType() == PainlessLexer.INTEGER) {
            return literal(literal.value, "-");
        }
        Term operand = term(prefix.expression());
        return switch (symbol) {
            case "!" -> new Term.Not(at, operand);
            case "-" -> new Term.Negate(at, operand);
            case "+" -> new Term.Binary(at, Operator.MULTIPLY, operand, new Term.Literal(at, 1));
            case "~" -> new Term.Binary(at, Operator.XOR, operand, new Term.Literal(at, -1));
            default -> step(at, symbol, operand, false);
        };
    }

    private Term step(int at, String symbol, Term target, boolean givesOldValue) {
        Operator operator = symbol.equals("++") ? Operator.ADD : Operator.SUBTRACT;
        return new Term.Assign(at, assignable(target), operator, new Term.Literal(at, 1), givesOldValue);
    }

    private Term assignable(Term target) {
        if (target instanceof Term.Name || target instanceof Term.Member || target instanceof Term.Index) {
            return target;
        }
        throw script.compileError(target.position(), "invalid assignment: cannot assign a value to this expression");
    }

    private Term binary(Token operator, Term left, Term right) {
        int at = operator.getStartIndex();
        return switch (operator.getText()) {
            case "&&" -> new Term.Conditional(at, left, truth(right), new Term.Literal(at, false));
            case "||" -> new Term.Conditional(at, left, new Term.Literal(at, true), truth(right));
            case "?:" -> new Term.Elvis(at, left, right);
            case "===", "!==" -> {
                if (!(right instanceof Term.Literal literal && literal.value() == null)) {
                    throw script.unsupported(at, "[" + operator.getText() + "] on anything but null");
                }
                yield new Term.Binary(at, Operator.of(operator.getText().substring(0, 2)), left, right);
            }
            default -> new Term.Binary(at, Operator.of(operator.getText()), left, right);
        };
    }

    private static Term truth(Term term) {
        return new Term.Cast(term.position(), "boolean", term);
    }

    private List<Term> arguments(ArgumentsContext arguments) {
        return arguments.argument().stream()
                .map(argument -> argument.lambda() == null ? term(argument.expression()) : lambda(argument.lambda()))
                .toList();
    }

    private Term lambda(PainlessParser.LambdaContext lambda) {
        int at = lambda.getStart().getStartIndex();
        List<Statement> body = lambda.block() == null
                ? List.of(new Statement.Return(at, term(lambda.expression())))
                : statements.body(lambda.block());
        return new Term.Lambda(at, StatementBuilder.parameters(lambda.parameter()), body);
    }

    private Term literal(Token token, String sign) {
        int at = token.getStartIndex();
        String text = sign + token.getText();
        try {
            return new Term.Literal(
                    at,
                    switch (token.getType()) {
                        case PainlessLexer.STRING ->
                            text.substring(1, text.length() - 1).replaceAll("\\\\(.)", "$1");
                        case PainlessLexer.INTEGER -> whole(text);
                        case PainlessLexer.DECIMAL -> decimal(text);
                        default -> text.equals("null") ? null : Boolean.valueOf(text);
                    });
        } catch (NumberFormatException _) {
            throw script.compileError(at, "Invalid int constant [" + text + "].");
        }
    }

    private Object whole(String text) {
        if (text.endsWith("L") || text.endsWith("l")) {
            return Long.decode(text.substring(0, text.length() - 1));
        }
        if (script.language() == Script.Language.EXPRESSION) {
            return Long.decode(text);
        }
        return Integer.decode(text);
    }

    private static Object decimal(String text) {
        if (text.endsWith("f") || text.endsWith("F")) {
            return Float.valueOf(text);
        }
        return Double.valueOf(text);
    }
}
