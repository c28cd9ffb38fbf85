package dev.logbridge.platform.store;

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
