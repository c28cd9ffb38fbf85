package dev.logbridge.dsl.script;

import dev.logbridge.dsl.RequestException;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.Lexer;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.jspecify.annotations.Nullable;

/** Runs the generated parser within limits on size and depth. */
final class ProgramParser {
    /** Elasticsearch's default {@code script.max_size_in_bytes}. */
    static final int MAX_LENGTH = 65_535;

    /** Allows a chain of some hundred {@code else if} branches, and is safe for the recursive stages that follow. */
    static final int MAX_DEPTH = 250;

    private ProgramParser() {}

    static Program parse(Script script) {
        if (script.source().length() > MAX_LENGTH) {
            throw RequestException.illegalArgument("exceeded max allowed inline script size in bytes [" + MAX_LENGTH
                    + "] with size [" + script.source().length() + "]");
        }
        var errors = new Errors(script);
        var lexer = new PainlessLexer(CharStreams.fromString(script.source()));
        lexer.removeErrorListeners();
        lexer.addErrorListener(errors);
        var tokens = new CommonTokenStream(lexer);
        tokens.fill();
        checkBrackets(script, tokens.getTokens());
        var parser = new DepthLimitedParser(script, withFinalSemicolons(tokens.getTokens()));
        parser.removeErrorListeners();
        parser.addErrorListener(errors);
        // The grammar needs no more, and full-context prediction is quadratic on chains of else-if.
        parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
        PainlessParser.ProgramContext program = parser.program();
        return script.language() == Script.Language.EXPRESSION
                ? ExpressionLanguage.toPainless(script, new StatementBuilder(script).program(program))
                : new StatementBuilder(script).program(program);
    }

    /** An optional semicolon in the grammar would make each operator a possible end, and parsing quadratic. */
    private static CommonTokenStream withFinalSemicolons(List<Token> tokens) {
        var closed = new ArrayList<Token>();
        for (Token token : tokens) {
            if (token.getType() == PainlessLexer.CLOSE_BLOCK || token.getType() == Token.EOF) {
                var semicolon = new CommonToken(token);
                semicolon.setType(PainlessLexer.SEMICOLON);
                semicolon.setText(token.getText());
                closed.add(semicolon);
            }
            closed.add(token);
        }
        return new CommonTokenStream(new ListTokenSource(closed));
    }

    static RequestException tooDeep(Script script, int position) {
        return script.unsupported(position, "nesting deeper than " + MAX_DEPTH + " levels");
    }

    /** Prediction looks ahead across brackets before any rule is entered, so their depth is checked first. */
    private static void checkBrackets(Script script, List<Token> tokens) {
        int depth = 0;
        for (Token token : tokens) {
            switch (token.getText()) {
                case "(", "[", "{" -> depth++;
                case ")", "]", "}" -> depth--;
                default -> {}
            }
            if (depth > MAX_DEPTH) {
                throw tooDeep(script, token.getStartIndex());
            }
        }
    }

    private static final class DepthLimitedParser extends PainlessParser {
        private final Script script;

        DepthLimitedParser(Script script, CommonTokenStream tokens) {
            super(tokens);
            this.script = script;
        }

        @Override
        public void enterRule(ParserRuleContext context, int state, int rule) {
            super.enterRule(context, state, rule);
            check(context);
        }

        @Override
        public void enterRecursionRule(ParserRuleContext context, int state, int rule, int precedence) {
            super.enterRecursionRule(context, state, rule, precedence);
            check(context);
        }

        private void check(ParserRuleContext context) {
            if (context.depth() > MAX_DEPTH) {
                throw tooDeep(script, context.getStart().getStartIndex());
            }
        }
    }

    private static final class Errors extends BaseErrorListener {
        private final Script script;

        Errors(Script script) {
            this.script = script;
        }

        @Override
        public void syntaxError(
                Recognizer<?, ?> recognizer,
                @Nullable Object symbol,
                int line,
                int column,
                String message,
                @Nullable RecognitionException cause) {
            if (!(symbol instanceof Token token)) {
                throw script.compileError(((Lexer) recognizer)._tokenStartCharIndex, "unexpected character");
            }
            throw switch (token.getType()) {
                case PainlessLexer.REGEX -> script.unsupported(token.getStartIndex(), "a regular expression");
                case PainlessLexer.UNSUPPORTED ->
                    script.unsupported(token.getStartIndex(), "[" + token.getText() + "]");
                default -> script.compileError(token.getStartIndex(), "unexpected token [" + token.getText() + "]");
            };
        }
    }
}
