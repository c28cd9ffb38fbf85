package dev.logbridge.platform.columns;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Test.OneOf;
import dev.logbridge.platform.query.Test.Prefix;
import dev.logbridge.platform.store.TokenFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WordSieveTest {
    private static final String SEPARATOR = String.valueOf(TokenFormat.SEPARATOR);

    /** Thousands of wordings, in which a few words are very common and most are rare. */
    @Test
    void findsTheRowsThatHoldAPhrase() {
        var random = new Random(8);
        Supplier<String> word = () -> Integer.toString((int) Math.pow(3000, random.nextDouble()), 36);
        List<String> texts = Stream.generate(() -> Stream.generate(word)
                        .limit(random.nextInt(9))
                        .collect(Collectors.joining(SEPARATOR, SEPARATOR, SEPARATOR)))
                .limit(5000)
                .toList();
        var dictionary = new Dictionary(ColumnKey.wholeText("text"));
        Cells cells = Wording.cells(
                texts.stream().map(text -> List.<Value>of(new Value.Text(text))).toList(), dictionary, true);
        var column = new Columns.Column(_ -> cells, dictionary);
        var segment =
                new Segment(Filter.ALL, null, texts.size(), cells.values(), cells.values(), cells.values(), Map.of());

        int matches = 0;
        for (int turn = 0; turn < 400; turn++) {
            String first = word.get();
            String second = word.get();
            boolean prefix = random.nextBoolean();
            var words = List.of(
                    new Filter.Phrase.Word(0, new OneOf(List.of(new Value.Text(first)))),
                    new Filter.Phrase.Word(
                            1, prefix ? new Prefix(second) : new OneOf(List.of(new Value.Text(second)))));
            RowSet rows = new WordSieve(column, words, 0).passing(segment, RowSet.all(texts.size()));

            String needle = SEPARATOR + first + SEPARATOR + second + (prefix ? "" : SEPARATOR);
            int[] expected = IntStream.range(0, texts.size())
                    .filter(row -> texts.get(row).contains(needle))
                    .toArray();
            assertThat(IntStream.range(0, texts.size()).filter(rows::contains).toArray())
                    .isEqualTo(expected);
            matches += expected.length;
        }
        assertThat(matches).isGreaterThan(1000);
    }
}
