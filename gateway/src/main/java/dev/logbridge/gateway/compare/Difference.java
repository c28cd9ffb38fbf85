package dev.logbridge.gateway.compare;

/** One place where two replies disagree. The path is a JSON pointer into our reply. */
public record Difference(String path, String expected, String actual) {
    private static final int LONGEST_SHOWN = 300;

    @Override
    public String toString() {
        return path + ": expected " + shorten(expected) + ", got " + shorten(actual);
    }

    private static String shorten(String text) {
        return text.length() <= LONGEST_SHOWN ? text : text.substring(0, LONGEST_SHOWN) + "…";
    }
}
