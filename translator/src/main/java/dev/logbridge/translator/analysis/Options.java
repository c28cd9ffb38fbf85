package dev.logbridge.translator.analysis;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.apache.lucene.analysis.CharArraySet;

/** Reads the kinds of option that several parts of an analyzer have. */
final class Options {
    private Options() {}

    /** A list, or text split at commas. */
    static List<String> list(JsonValue value) {
        return value.isArray()
                ? value.texts()
                : Stream.of(value.text().split(",")).map(String::strip).toList();
    }

    static List<String> list(JsonObject options, String key) {
        return options.get(key).map(Options::list).orElse(List.of());
    }

    static CharArraySet words(JsonObject options, String key) {
        options.refuse(key + "_path");
        return new CharArraySet(list(options, key), false);
    }

    static char character(JsonObject options, String key, char fallback) {
        String text = options.text(key, String.valueOf(fallback));
        if (text.length() != 1) {
            throw RequestException.illegalArgument(key + " must be a one char value");
        }
        return text.charAt(0);
    }

    static Pattern pattern(JsonObject options, String source) {
        int flags = 0;
        for (String flag : options.text("flags", "").toUpperCase(Locale.ROOT).split("\\|")) {
            flags |= switch (flag.strip()) {
                case "" -> 0;
                case "CASE_INSENSITIVE" -> Pattern.CASE_INSENSITIVE;
                case "MULTILINE" -> Pattern.MULTILINE;
                case "DOTALL" -> Pattern.DOTALL;
                case "UNICODE_CASE" -> Pattern.UNICODE_CASE;
                case "UNIX_LINES" -> Pattern.UNIX_LINES;
                case "LITERAL" -> Pattern.LITERAL;
                case "COMMENTS" -> Pattern.COMMENTS;
                case "UNICODE_CHAR_CLASS", "UNICODE_CHARACTER_CLASS" -> Pattern.UNICODE_CHARACTER_CLASS;
                default -> throw RequestException.illegalArgument("Unknown regex flag [" + flag + "]");
            };
        }
        try {
            return Pattern.compile(source, flags);
        } catch (PatternSyntaxException e) {
            throw RequestException.illegalArgument("invalid pattern [" + source + "]: " + e.getDescription());
        }
    }

    /** A replacement that names a missing group would otherwise fail on the first log that matches. */
    static String replacement(JsonObject options, Pattern pattern) {
        String replacement = options.text("replacement", "");
        Matcher trial = Pattern.compile("").matcher("");
        trial.find();
        try {
            trial.usePattern(pattern).appendReplacement(new StringBuilder(), replacement);
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw RequestException.illegalArgument("invalid replacement [" + replacement + "]: " + e.getMessage());
        }
        return replacement;
    }

    /** Reads the backslash escapes that rules may use. */
    static String unescape(String text) {
        return Pattern.compile("\\\\(u\\p{XDigit}{4}|.)")
                .matcher(text)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        switch (escape.group(1)) {
                            case "n" -> "\n";
                            case "t" -> "\t";
                            case "r" -> "\r";
                            case "b" -> "\b";
                            case "f" -> "\f";
                            case String other ->
                                other.length() == 5 ? Character.toString(Integer.parseInt(other, 1, 5, 16)) : other;
                        }));
    }

    /** The test for one of Elasticsearch's classes of character, such as {@code letter}. */
    static Optional<IntPredicate> characterClass(String name) {
        IntPredicate test = switch (name.toLowerCase(Locale.ROOT).strip()) {
            case "letter" -> Character::isLetter;
            case "digit" -> Character::isDigit;
            case "whitespace" -> Character::isWhitespace;
            case "punctuation" -> matching("\\p{P}");
            case "symbol" -> matching("\\p{S}");
            default -> null;
        };
        return Optional.ofNullable(test);
    }

    private static IntPredicate matching(String category) {
        Pattern pattern = Pattern.compile(category);
        return character -> pattern.matcher(Character.toString(character)).matches();
    }
}
