package dev.logbridge.platform.columns;

import dev.logbridge.platform.store.TokenFormat;

/**
 * A stored text without the tokens that hold a digit. Log messages differ mostly in those, so millions have only
 * thousands of wordings, and a search for other words finds the same in the wording as in the text.
 */
final class Wording {
    private Wording() {}

    /** Positions are kept. An escaped token holds a digit, so it goes too. */
    static String of(String stored) {
        var wording = new StringBuilder(stored.length());
        int tokenStart = 0;
        boolean dropping = false;
        for (int i = 0; i < stored.length(); i++) {
            char c = stored.charAt(i);
            if (c == TokenFormat.STACK) {
                throw new Unfit("some of its tokens share a position");
            } else if (c == TokenFormat.SEPARATOR) {
                tokenStart = wording.append(c).length();
                dropping = false;
            } else if (isDigit(c)) {
                wording.setLength(tokenStart);
                dropping = true;
            } else if (!dropping) {
                wording.append(c);
            }
        }
        return wording.toString();
    }

    /** Whether a wording holds this run of whole tokens exactly when its text does. */
    static boolean keeps(String tokens) {
        return tokens.charAt(tokens.length() - 1) == TokenFormat.SEPARATOR
                && tokens.chars().noneMatch(Wording::isDigit);
    }

    private static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }
}
