package dev.logbridge.dsl.sql;

import io.trino.grammar.sql.SqlBaseLexer;
import io.trino.sql.tree.Identifier;
import io.trino.sql.tree.Node;
import io.trino.sql.tree.NodeLocation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;

/**
 * A statement's text, and the same text in the spelling of Trino, whose parser reads it. Every change keeps its length,
 * so a position means the same in both. They are {@code INTERVAL 5 MINUTES}, {@code RLIKE} and a bare {@code @}.
 */
final class SqlText {
    private static final int MAX_DEPTH = 100;
    private static final int MAX_NESTED_TOKENS = 500_000;
    private static final Set<String> PLURALS = Set.of("YEARS", "MONTHS", "DAYS", "HOURS", "MINUTES", "SECONDS");

    private final int[] written;
    private final int[] respelt;
    private final List<Token> tokens = new ArrayList<>();
    private final Map<Position, Integer> tokenAt = new HashMap<>();
    private final Set<Position> regularExpressions = new HashSet<>();

    SqlText(String text) {
        written = text.codePoints().toArray();
        respelt = written.clone();
        // Only the second reading sees a name with @ in it as one token.
        lex().stream().filter(token -> is(token, "@")).forEach(token -> respelt[token.getStartIndex()] = '_');
        for (Token token : lex()) {
            tokenAt.put(position(token), tokens.size());
            tokens.add(token);
        }
        for (int i = 0; i < tokens.size(); i++) {
            respell(i);
        }
        checkNesting();
    }

    /** The parser looks ahead through every bracket that is open, so its time is the sum of all tokens' depths. */
    private void checkNesting() {
        int depth = 0;
        long work = 0;
        for (Token token : tokens) {
            if (is(token, "(") || is(token, "[") || is(token, "CASE")) {
                depth++;
            } else if (depth > 0 && (is(token, ")") || is(token, "]") || is(token, "END"))) {
                depth--;
            }
            work += depth;
            if (depth > MAX_DEPTH || work > MAX_NESTED_TOKENS) {
                throw position(token).refusal("brackets as deep, or with as much in them, as these");
            }
        }
    }

    private List<? extends Token> lex() {
        var lexer = new SqlBaseLexer(CharStreams.fromString(respelt()));
        lexer.removeErrorListeners();
        return lexer.getAllTokens().stream()
                .filter(token -> token.getChannel() == Token.DEFAULT_CHANNEL)
                .toList();
    }

    private void respell(int index) {
        Token token = tokens.get(index);
        boolean isLast = index == tokens.size() - 1;
        if (isLast && is(token, ";")) {
            respelt[token.getStartIndex()] = ' ';
        } else if (!isLast && is(token, "RLIKE")) {
            respelt[token.getStartIndex()] = ' ';
            regularExpressions.add(position(tokens.get(index + 1)));
        } else if (index + 2 < tokens.size() && is(token, "INTERVAL")) {
            Token amount = tokens.get(index + 1);
            Token unit = tokens.get(index + 2);
            int before = amount.getStartIndex() - 1;
            int after = amount.getStopIndex() + 1;
            if (amount.getType() == SqlBaseLexer.INTEGER_VALUE && respelt[before] == ' ' && respelt[after] == ' ') {
                respelt[before] = '\'';
                respelt[after] = '\'';
            }
            if (PLURALS.contains(unit.getText().toUpperCase(Locale.ROOT))) {
                respelt[unit.getStopIndex()] = ' ';
            }
        }
    }

    String respelt() {
        return new String(respelt, 0, respelt.length);
    }

    boolean isRegularExpression(Node pattern) {
        return regularExpressions.contains(position(pattern));
    }

    String name(Identifier identifier) {
        Integer index = tokenAt.get(position(identifier));
        return identifier.isDelimited() || index == null ? identifier.getValue() : between(index, index);
    }

    /** A column of the select list, as it was written. */
    String item(Node item) {
        int first = Objects.requireNonNull(tokenAt.get(position(item)));
        int end = first;
        for (int depth = 0; end < tokens.size() && (depth > 0 || !endsItem(end)); end++) {
            depth += is(tokens.get(end), "(") ? 1 : is(tokens.get(end), ")") ? -1 : 0;
        }
        return between(first, Math.max(first, end - 1));
    }

    private boolean endsItem(int index) {
        return !is(tokens.get(index - 1), ".")
                && Stream.of(",", ";", "FROM", "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT")
                        .anyMatch(word -> is(tokens.get(index), word));
    }

    /** The word with which a node starts, by which to refuse it. */
    String firstWord(Node node) {
        Integer index = tokenAt.get(position(node));
        return index == null
                ? node.getClass().getSimpleName()
                : between(index, index).toUpperCase(Locale.ROOT);
    }

    /** What to do about a mistake that people often make at this place; empty if there is no such advice. */
    String advice(Position at) {
        int index = tokenAt.getOrDefault(at, 0);
        for (int i = index - 1;
                i >= 0 && tokens.get(i).getStopIndex() + 1 == tokens.get(i + 1).getStartIndex();
                i--) {
            if (i > 0 && is(tokens.get(i - 1), "FROM")) {
                return ". Put an index name in double quotes, as in FROM \"logs-*\"";
            }
        }
        return "";
    }

    private String between(int firstToken, int lastToken) {
        int start = tokens.get(firstToken).getStartIndex();
        return new String(written, start, tokens.get(lastToken).getStopIndex() + 1 - start);
    }

    private static boolean is(Token token, String word) {
        return token.getStopIndex() - token.getStartIndex() + 1 == word.length()
                && token.getText().equalsIgnoreCase(word);
    }

    private static Position position(Token token) {
        return new Position(token.getLine(), token.getCharPositionInLine() + 1);
    }

    static Position position(Node node) {
        NodeLocation location = node.getLocation().orElseGet(() -> new NodeLocation(1, 1));
        return new Position(location.line(), location.column());
    }
}
