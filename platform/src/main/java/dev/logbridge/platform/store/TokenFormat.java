package dev.logbridge.platform.store;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Test;
import java.util.List;
import java.util.Optional;

/**
 * How analysed text is stored: one string in which every position stands between separators. A word, a prefix and an
 * exact phrase are then each a substring.
 */
public final class TokenFormat {
    public static final char SEPARATOR = 1;
    /** Stands in a position's place, and says that the next token shares the position of the last. */
    public static final char STACK = 2;
    /** Followed by a digit: 0 for an empty token, and 1 to 3 for these three characters. */
    public static final char ESCAPE = 3;

    /** The tokenizer with which ClickHouse reads this format. */
    static final String TOKENIZER = "splitByString(['\\x01'])";

    private TokenFormat() {}

    /** What a text holds if it has this token. */
    public static String substring(String token) {
        return SEPARATOR + escape(token) + SEPARATOR;
    }

    /** What a text with no stacked tokens holds if it has the phrase. Not every phrase is a substring. */
    public static Optional<String> substring(Filter.Phrase phrase) {
        var needle = new StringBuilder().append(SEPARATOR);
        List<Filter.Phrase.Word> words = phrase.words();
        for (int i = 0; i < words.size(); i++) {
            Filter.Phrase.Word word = words.get(i);
            if (phrase.slop() > 0 || word.position() != words.getFirst().position() + i) {
                return Optional.empty();
            } else if (word.token() instanceof Test.OneOf(List<Value> tokens) && tokens.size() == 1) {
                needle.append(escape(tokens.getFirst().asText())).append(SEPARATOR);
            } else if (word.token() instanceof Test.Prefix(String prefix)
                    && i == words.size() - 1
                    && !prefix.isEmpty()) {
                needle.append(escapePrefix(prefix));
            } else {
                return Optional.empty();
            }
        }
        return Optional.of(needle.toString());
    }

    public static String escape(String token) {
        return token.isEmpty() ? ESCAPE + "0" : escapePrefix(token);
    }

    public static String escapePrefix(String prefix) {
        var escaped = new StringBuilder(prefix.length());
        for (char c : prefix.toCharArray()) {
            if (isReserved(c)) {
                escaped.append(ESCAPE).append((int) c);
            } else {
                escaped.append(c);
            }
        }
        return escaped.toString();
    }

    public static boolean isReserved(char c) {
        return c >= SEPARATOR && c <= ESCAPE;
    }
}
