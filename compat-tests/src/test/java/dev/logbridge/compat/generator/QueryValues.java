package dev.logbridge.compat.generator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** What users search a field for: its values, parts of them, near misses and patterns. */
final class QueryValues {
    private final Dice dice;

    QueryValues(Dice dice) {
        this.dice = dice;
    }

    JsonNode value(Field field) {
        JsonNode value = field.value(dice);
        if (field.type().equals("text")) {
            return TextNode.valueOf(word(field));
        }
        if (field.type().startsWith("date") && dice.chance(0.7)) {
            return TextNode.valueOf(date(value));
        }
        if (field.type().equals("ip") && dice.chance(0.2)) {
            return TextNode.valueOf(dice.oneOf("10.0.0.0/8", "10.0.0.0/31", "0.0.0.0/0", "2001:db8::/48", "::/0"));
        }
        if (value.isNumber() && !field.type().startsWith("date") && dice.chance(0.3)) {
            return dice.chance(0.5) || Math.abs(value.asDouble()) > 1e9
                    ? TextNode.valueOf(value.asText())
                    : DoubleNode.valueOf(value.asDouble() + dice.oneOf(0.0, 0.5, -0.5, 0.001, 0.004));
        }
        return value.isValueNode() ? value : TextNode.valueOf("1,2");
    }

    private String date(JsonNode value) {
        String full = value.isNumber() ? Instant.ofEpochMilli(value.asLong()).toString() : value.asText();
        String cut = full.substring(0, dice.oneOf(4, 7, 10, 10, 13, 16, 19, full.length()));
        if (dice.chance(0.5)) {
            return cut;
        }
        return cut + "||" + dice.oneOf("", "+1d", "-1h", "+30m", "-1M", "+1w", "-1y+12M", "+1s")
                + dice.oneOf("", "/d", "/d", "/h", "/w", "/M", "/y", "/m", "/s", "/d+2h");
    }

    /** Some neighbouring words of one value. */
    String words(Field field) {
        if (!field.type().equals("text")) {
            return value(field).asText();
        }
        var words = new ArrayList<>(List.of(field.value(dice).asText().split(" ", -1)));
        int from = dice.between(0, words.size() - 1);
        List<String> run = words.subList(from, Math.min(words.size(), from + dice.between(1, 4)));
        if (run.size() > 2 && dice.chance(0.3)) {
            run.remove(1);
        }
        dice.maybe(0.2, () -> Collections.reverse(run));
        dice.maybe(0.2, () -> run.add(word(field)));
        return String.join(" ", run);
    }

    String word(Field field) {
        if (!field.type().equals("text")) {
            return value(field).asText();
        }
        String word = dice.pick(List.of(field.value(dice).asText().split(" ", -1)));
        return dice.chance(0.7) ? word.toLowerCase(Locale.ROOT) : word;
    }

    String beginning(String text) {
        int length = text.codePointCount(0, text.length());
        return text.substring(0, text.offsetByCodePoints(0, dice.between(Math.min(1, length), length)));
    }

    String misspelt(String text) {
        List<String> letters =
                new ArrayList<>(text.codePoints().mapToObj(Character::toString).toList());
        for (int edits = dice.between(0, 2); edits > 0 && letters.size() > 1; edits--) {
            int at = dice.between(0, letters.size() - 2);
            switch (dice.between(0, 3)) {
                case 0 -> letters.remove(at);
                case 1 -> letters.add(at, "x");
                case 2 -> letters.set(at, "e");
                default -> Collections.swap(letters, at, at + 1);
            }
        }
        return String.join("", letters);
    }

    String wildcard(Field field) {
        return rewrite(word(field), letter -> dice.oneOf("*", "?", letter + "*", "*" + letter));
    }

    String regexp(Field field) {
        String pattern = rewrite(
                word(field),
                letter -> dice.oneOf(
                        ".",
                        ".*",
                        "[a-m]",
                        "[^a-e]",
                        letter + "+",
                        letter + "?",
                        "(" + letter + "|x)",
                        letter + "{1,2}",
                        ".{0,3}",
                        "\\d",
                        "\\w+",
                        "\\W",
                        "@",
                        "<1-20>",
                        "<01-02>",
                        "~(" + letter + ")",
                        "(#|.)",
                        "\"o\"",
                        "[^\\d]",
                        "()"));
        return dice.oneOf(
                pattern,
                pattern,
                pattern,
                "~(" + pattern + ")",
                pattern + "&.{2,5}",
                "@&~(.*o.*)",
                "^" + pattern + "$");
    }

    private String rewrite(String text, UnaryOperator<String> change) {
        return text.codePoints()
                .mapToObj(point -> (Character.isLetterOrDigit(point) ? "" : "\\") + Character.toString(point))
                .map(letter -> dice.chance(0.25) ? change.apply(letter) : letter)
                .collect(Collectors.joining());
    }
}
