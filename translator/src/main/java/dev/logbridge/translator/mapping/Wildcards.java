package dev.logbridge.translator.mapping;

/** Patterns of index and field names, in which only {@code *} is special. */
public final class Wildcards {
    private Wildcards() {}

    public static boolean isPattern(String text) {
        return text.indexOf('*') >= 0;
    }

    public static boolean matches(String pattern, String text) {
        int star = pattern.indexOf('*');
        if (star < 0) {
            return pattern.equals(text);
        }
        if (!text.regionMatches(0, pattern, 0, star)) {
            return false;
        }
        int position = star;
        for (int next = pattern.indexOf('*', star + 1); next >= 0; next = pattern.indexOf('*', star + 1)) {
            String piece = pattern.substring(star + 1, next);
            int found = text.indexOf(piece, position);
            if (found < 0) {
                return false;
            }
            position = found + piece.length();
            star = next;
        }
        int tail = pattern.length() - star - 1;
        return text.length() - tail >= position && text.regionMatches(text.length() - tail, pattern, star + 1, tail);
    }

    /** The text that every match starts with. */
    public static String prefix(String pattern) {
        int star = pattern.indexOf('*');
        return star < 0 ? pattern : pattern.substring(0, star);
    }
}
