package dev.logbridge.gateway.http;

import java.util.Arrays;
import java.util.List;

/** Lays out rows of text, as {@code _cat} does. */
public final class Columns {
    private Columns() {}

    public static String align(List<List<String>> lines) {
        int[] widths = new int[lines.isEmpty() ? 0 : lines.getFirst().size()];
        lines.forEach(line ->
                Arrays.setAll(widths, i -> Math.max(widths[i], line.get(i).length())));
        var text = new StringBuilder();
        for (List<String> line : lines) {
            for (int i = 0; i < widths.length; i++) {
                text.append(line.get(i))
                        .repeat(
                                ' ',
                                i + 1 < widths.length ? widths[i] - line.get(i).length() + 1 : 0);
            }
            text.append('\n');
        }
        return text.toString();
    }
}
