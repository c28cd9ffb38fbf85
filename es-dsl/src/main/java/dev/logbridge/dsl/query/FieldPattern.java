package dev.logbridge.dsl.query;

import dev.logbridge.dsl.JsonValue;
import java.util.List;

/**
 * An entry of {@code fields}, such as {@code http.*^2}.
 *
 * @param boosted a boost wraps the field's query, which changes how {@code minimum_should_match} counts its words
 */
public record FieldPattern(String pattern, boolean boosted) {
    public static FieldPattern parse(String entry) {
        int caret = entry.indexOf('^');
        if (caret < 0) {
            return new FieldPattern(entry, false);
        }
        return new FieldPattern(entry.substring(0, caret), Options.decimal(entry.substring(caret + 1)) != 1);
    }

    static List<FieldPattern> parseAll(JsonValue json) {
        return json.texts().stream().map(FieldPattern::parse).toList();
    }

    public boolean isEverything() {
        return pattern.equals("*");
    }
}
