package dev.logbridge.translator.highlight;

import dev.logbridge.platform.query.Filter;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Finds the tokens that take part in a phrase. As in Lucene's highlighter, a phrase with slop may be in any order. */
final class PhraseFinder {
    private final List<Predicate<String>> words;
    private final int[] positions;
    private final int slop;

    PhraseFinder(Filter.Phrase phrase) {
        this.words = phrase.words().stream()
                .map(word -> TermTests.compile(word.token()))
                .toList();
        this.positions =
                phrase.words().stream().mapToInt(Filter.Phrase.Word::position).toArray();
        this.slop = phrase.slop();
    }

    /** Sets the index of each such token. */
    void mark(List<Token> tokens, BitSet marked) {
        int[][] places = new int[words.size()][];
        for (int word = 0; word < places.length; word++) {
            Predicate<String> test = words.get(word);
            places[word] = IntStream.range(0, tokens.size())
                    .filter(index -> test.test(tokens.get(index).term()))
                    .toArray();
            if (places[word].length == 0) {
                return;
            }
        }
        int[] next = new int[places.length];
        long reach = slop == 0 ? 0 : (long) slop + positions[positions.length - 1] - positions[0];
        while (true) {
            int earliest = 0;
            int low = Integer.MAX_VALUE;
            int high = Integer.MIN_VALUE;
            for (int word = 0; word < places.length; word++) {
                // An exact phrase is one whose words all imply the same start.
                int position = tokens.get(places[word][next[word]]).position() - (slop == 0 ? positions[word] : 0);
                if (position < low) {
                    low = position;
                    earliest = word;
                }
                high = Math.max(high, position);
            }
            for (int word = 0; word < places.length && high - low <= reach; word++) {
                marked.set(places[word][next[word]]);
            }
            if (++next[earliest] == places[earliest].length) {
                return;
            }
        }
    }
}
