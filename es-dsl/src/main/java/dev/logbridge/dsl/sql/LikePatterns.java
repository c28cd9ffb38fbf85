package dev.logbridge.dsl.sql;

import java.util.Optional;

/** Rewrites the pattern of a {@code LIKE} as Lucene's wildcard. */
final class LikePatterns {
    private LikePatterns() {}

    static String toWildcard(String pattern, Optional<String> escape, Position at) {
        if (escape.isPresent() && escape.get().length() != 1) {
            throw at.syntax("[ESCAPE] takes one character, not [" + escape.get() + "]");
        }
        int mark = escape.map(text -> (int) text.charAt(0)).orElse(-1);
        var wildcard = new StringBuilder();
        boolean escaped = false;
        for (char c : pattern.toCharArray()) {
            if (escaped && c != mark && c != '%' && c != '_') {
                break;
            }
            boolean starts = !escaped && c == mark;
            if (!escaped && !starts && (c == '%' || c == '_')) {
                wildcard.append(c == '%' ? '*' : '?');
            } else if (!starts) {
                wildcard.append("*?\\".indexOf(c) >= 0 ? "\\" : "").append(c);
            }
            escaped = starts;
        }
        if (escaped) {
            throw at.syntax("in [" + pattern + "], the escape character must be followed by %, _ or itself");
        }
        return wildcard.toString();
    }
}
