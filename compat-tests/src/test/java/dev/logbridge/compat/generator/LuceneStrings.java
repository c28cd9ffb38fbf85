package dev.logbridge.compat.generator;

import java.util.function.Supplier;

/** Text for {@code query_string} and {@code simple_query_string}. */
final class LuceneStrings {
    private final Dice dice;
    private final QueryValues values;
    private final Supplier<Field> fields;

    LuceneStrings(Dice dice, QueryValues values, Supplier<Field> fields) {
        this.dice = dice;
        this.values = values;
        this.fields = fields;
    }

    String classic(int depth) {
        var text = new StringBuilder(clause(depth));
        for (int more = dice.oneOf(0, 0, 1, 1, 2, 3); more > 0; more--) {
            text.append(dice.oneOf(" ", " ", " ", " AND ", " OR ", " && ", " || "))
                    .append(clause(depth));
        }
        return text.toString();
    }

    private String clause(int depth) {
        Field field = fields.get();
        String modifier = dice.chance(0.75) ? "" : dice.oneOf("+", "-", "NOT ", "!");
        String name =
                dice.chance(0.45) ? "" : dice.chance(0.9) ? field.name() + ":" : dice.oneOf("host.\\*:", "t\\*:", "*:");
        String boost = dice.chance(0.06) ? "^2" : "";
        if (depth > 0 && dice.chance(0.2)) {
            return modifier + (dice.chance(0.5) ? name : "") + "(" + classic(depth - 1) + ")" + boost;
        }
        if (dice.chance(0.05)) {
            return modifier + "_exists_:" + dice.oneOf(field.name(), "host", "items");
        }
        return modifier + name + leaf(field) + boost;
    }

    private String leaf(Field field) {
        String word = values.word(field);
        return switch (dice.between(0, 13)) {
            case 0, 1 -> quote(values.words(field)) + dice.oneOf("", "", "~1", "~3");
            case 2 -> escape(values.beginning(word)) + "*";
            case 3 -> dice.chance(0.3) || word.isEmpty() ? "*" : values.wildcard(field);
            case 4 -> "/" + values.regexp(field) + "/";
            case 5 -> escape(values.misspelt(word)) + dice.oneOf("~", "~1", "~2");
            case 6 -> dice.oneOf("[", "{") + bound(field) + " TO " + bound(field) + dice.oneOf("]", "}");
            case 7 -> dice.oneOf(">", ">=", "<", "<=") + escape(word);
            case 8 -> dice.oneOf("the", "\\-\\-", "&", "\"\"");
            default -> escape(word);
        };
    }

    private String bound(Field field) {
        String word = values.word(field);
        return word.isEmpty() || dice.chance(0.25) ? "*" : quote(word);
    }

    String simple(int depth) {
        var text = new StringBuilder();
        for (int parts = dice.between(1, 4); parts > 0; parts--) {
            Field field = fields.get();
            String word = values.word(field);
            text.append(dice.chance(0.15) ? "-" : "");
            text.append(
                    switch (dice.between(0, 9)) {
                        case 0 -> quote(values.words(field)) + dice.oneOf("", "~2");
                        case 1 -> values.beginning(word) + "*";
                        case 2 -> values.misspelt(word) + dice.oneOf("~1", "~2", "~");
                        case 3 -> depth > 0 ? "(" + simple(depth - 1) + ")" : dice.oneOf("(", ")", "\"", "&", "*");
                        default -> word;
                    });
            text.append(parts == 1 ? "" : dice.oneOf(" ", " ", " + ", " | "));
        }
        return text.toString();
    }

    private static String quote(String text) {
        return "\"" + text.replaceAll("[\"\\\\]", "\\\\$0") + "\"";
    }

    private static String escape(String text) {
        return text.isEmpty() ? "x" : text.replaceAll("[-+&|!(){}\\[\\]^\"~*?:\\\\/\\s]", "\\\\$0");
    }
}
