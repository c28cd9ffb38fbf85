package dev.logbridge.platform.columns;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Test;
import dev.logbridge.platform.rollup.ValueTests;
import dev.logbridge.platform.store.TokenFormat;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Makes the cells of a text. A wording is a stored text without the tokens that hold a digit. Log messages differ mostly
 * in those, so a segment has few wordings, and a search for other words finds the same in the wording as in the text.
 *
 * <p>The dictionary numbers the words. It also notes how the tokens that were left out begin, so that a prefix which
 * none of them can have is judged here too.
 */
final class Wording {
    private static final int STEM_LETTERS = 3;

    /** Ends a stem in the dictionary, where no word holds a digit. */
    private static final char STEM_MARK = '0';

    private final Map<String, Integer> wordings = new HashMap<>();
    private final Map<String, Integer> words = new LinkedHashMap<>();
    private final Set<String> beginnings = new HashSet<>();
    private final Postings.Builder postings = new Postings.Builder();

    private final boolean keepsDigits;

    private Wording(boolean keepsDigits) {
        this.keepsDigits = keepsDigits;
    }

    /** @param keepsDigits for searches that need such tokens, which takes far more room */
    static Cells cells(List<List<Value>> rows, Dictionary dictionary, boolean keepsDigits) {
        var segment = new Wording(keepsDigits);
        long[] numbers = rows.stream().mapToLong(segment::number).toArray();
        dictionary.codes(segment.beginnings.stream()
                .flatMap(letters -> IntStream.rangeClosed(1, STEM_LETTERS).mapToObj(length -> stem(letters, length)))
                .distinct()
                .map(List::of));
        long[] codes = dictionary.codes(segment.words.keySet().stream().map(word -> List.of(new Value.Text(word))));
        return new Cells(new Packed(numbers), null, segment.postings.build(numbers, segment.wordings.size(), codes));
    }

    /** Whether the test means the same for a token as it is stored, where a few are escaped. */
    static boolean suitsWholeText(Test test) {
        List<String> tokens = tokens(test);
        return ValueTests.canJudge(test, ValueType.STRING)
                && !tokens.isEmpty()
                && tokens.stream().allMatch(token -> TokenFormat.escape(token).equals(token));
    }

    /** For a test that suits the whole text: whether it finds the same in the wording. */
    static boolean suitsWording(Test test, Dictionary dictionary) {
        return tokens(test).stream().flatMapToInt(String::chars).noneMatch(Wording::isDigit)
                && !(test instanceof Test.Prefix(String prefix)
                        && dictionary.find(stem(prefix, STEM_LETTERS)).isPresent());
    }

    private static List<String> tokens(Test test) {
        return switch (test) {
            case Test.OneOf(List<Value> tokens) ->
                tokens.stream().map(Value::asText).toList();
            case Test.Prefix(String prefix) -> List.of(prefix);
            default -> List.of();
        };
    }

    private static Value stem(String letters, int length) {
        int end = letters.offsetByCodePoints(0, Math.min(length, letters.codePointCount(0, letters.length())));
        return new Value.Text(letters.substring(0, end) + STEM_MARK);
    }

    private int number(List<Value> texts) {
        if (texts.size() > 1) {
            throw new Unfit("a log has several texts");
        }
        String wording = texts.isEmpty() ? "" : wordingOf(texts.getFirst().asText());
        Integer known = wordings.putIfAbsent(wording, wordings.size());
        if (known != null) {
            return known;
        }
        int number = wordings.size() - 1;
        for (int position = 0, from = 0, to; (to = wording.indexOf(TokenFormat.SEPARATOR, from)) >= 0; position++) {
            if (to > from) {
                postings.add(words.computeIfAbsent(wording.substring(from, to), _ -> words.size()), number, position);
            }
            from = to + 1;
        }
        return number;
    }

    /** Positions are kept. */
    private String wordingOf(String stored) {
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
            } else if (isDigit(c) && !keepsDigits) {
                if (wording.length() > tokenStart) {
                    // A letter may take two characters.
                    beginnings.add(
                            wording.substring(tokenStart, Math.min(wording.length(), tokenStart + 2 * STEM_LETTERS)));
                }
                wording.setLength(tokenStart);
                dropping = true;
            } else if (!dropping) {
                wording.append(c);
            }
        }
        return wording.toString();
    }

    private static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }
}
