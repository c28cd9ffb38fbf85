package dev.logbridge.dsl.query;

import dev.logbridge.dsl.RequestException;
import java.util.Locale;

/** How many edits a term may need: none below {@code oneFrom} characters, and two from {@code twoFrom}. */
public record Fuzziness(int oneFrom, int twoFrom) {
    public static final Fuzziness AUTO = new Fuzziness(3, 6);

    static Fuzziness ofEdits(int edits) {
        return new Fuzziness(edits > 0 ? 0 : Integer.MAX_VALUE, edits > 1 ? 0 : Integer.MAX_VALUE);
    }

    static Fuzziness parse(String text) {
        String upper = text.toUpperCase(Locale.ROOT);
        if (upper.equals("AUTO")) {
            return AUTO;
        }
        if (upper.startsWith("AUTO:")) {
            String[] limits = upper.split("[:,]", -1);
            if (!upper.matches("AUTO:\\d{1,9},\\d{1,9}") || Integer.parseInt(limits[1]) > Integer.parseInt(limits[2])) {
                throw new RequestException(
                        400, "parse_exception", "failed to parse [" + text + "] as \"auto:int,int\"");
            }
            return new Fuzziness(Integer.parseInt(limits[1]), Integer.parseInt(limits[2]));
        }
        if (!text.matches("\\d+(\\.\\d*)?")) {
            throw ShardFailure.of("fuzziness cannot be [" + text + "]");
        }
        return ofEdits((int) Double.parseDouble(text));
    }

    public int edits(String term) {
        int length = term.codePointCount(0, term.length());
        return length < oneFrom ? 0 : length < twoFrom ? 1 : 2;
    }
}
