package dev.logbridge.translator.highlight;

import dev.logbridge.dsl.highlight.HighlightOptions;
import java.text.BreakIterator;
import org.apache.lucene.search.uhighlight.Passage;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the fragment around each match of one field: whole sentences while they fit the fragment size, or else the
 * words near the match. A fragment never spans two values. Matches come in order.
 */
final class Fragmenter {
    /** Joins the values of a field. */
    static final String SEPARATOR = "\0";

    private final String content;
    private final HighlightOptions options;
    private final boolean wholeValues;

    /** Where the current value lies in the content. The offsets below count from its start. */
    private int valueStart;

    private int valueEnd = -1;
    private @Nullable Boundaries boundaries;
    private int windowEnd;
    private int lastEnd;

    private record Boundaries(BreakIterator sentences, BreakIterator words) {}

    Fragmenter(String content, HighlightOptions options, boolean analysed) {
        this.content = content;
        this.options = options;
        this.wholeValues = !analysed || options.fragments() == 0;
    }

    Passage around(int offset) {
        if (offset > valueEnd) {
            valueStart = content.lastIndexOf(SEPARATOR, offset - 1) + 1;
            valueEnd = endOfValue(offset);
            boundaries = null;
            windowEnd = 0;
        }
        int length = valueEnd - valueStart;
        int size = options.fragmentSize();
        int at = offset - valueStart;
        if (wholeValues || at >= length) {
            return passage(0, length);
        }
        if (options.boundary() == HighlightOptions.Boundary.WORD) {
            return between(boundaries().words(), at);
        }
        if (size == 0) {
            return between(boundaries().sentences(), at);
        }
        // Finding sentences is the costly part, and a short value whose first sentence holds the match needs none.
        if (length <= size && !mayEndSentence(valueStart, offset)) {
            return passage(0, length);
        }
        return bounded(at, size);
    }

    /** The start of the first value, for a field with no match. */
    String beginning() {
        int start = 0;
        while (content.startsWith(SEPARATOR, start)) {
            start++;
        }
        int end = endOfValue(start);
        if (options.noMatchSize() < end - start) {
            BreakIterator words = BreakIterator.getWordInstance(options.locale());
            words.setText(content);
            end = words.following(start + options.noMatchSize());
        }
        return content.substring(start, end);
    }

    private Passage bounded(int at, int size) {
        Boundaries breaks = boundaries();
        int start = lastEnd;
        if (at + 1 >= windowEnd) {
            start = breaks.sentences().preceding(at + 1);
            windowEnd = breaks.sentences().following(at);
            int next = breaks.sentences().next();
            while (next != BreakIterator.DONE && next - start <= size) {
                windowEnd = next;
                next = breaks.sentences().next();
            }
        }
        int end = windowEnd;
        if (end - start > size) {
            int after = at + 1;
            if (after - size > start) {
                start = Math.max(start, breaks.words().preceding(after - size));
            }
            int limit = after + Math.max(0, size - (after - start));
            if (limit < windowEnd) {
                end = Math.min(windowEnd, breaks.words().following(limit));
            }
        }
        lastEnd = end;
        return passage(start, end);
    }

    private boolean mayEndSentence(int from, int to) {
        for (int i = from; i < to; i++) {
            char c = content.charAt(i);
            if (c == '.' || c == '!' || c == '?' || c > 127) {
                return true;
            }
        }
        return false;
    }

    private int endOfValue(int from) {
        int separator = content.indexOf(SEPARATOR, from);
        return separator < 0 ? content.length() : separator;
    }

    private Boundaries boundaries() {
        if (boundaries == null) {
            String value = content.substring(valueStart, valueEnd);
            boundaries = new Boundaries(
                    BreakIterator.getSentenceInstance(options.locale()),
                    BreakIterator.getWordInstance(options.locale()));
            boundaries.sentences().setText(value);
            boundaries.words().setText(value);
        }
        return boundaries;
    }

    private Passage between(BreakIterator breaks, int at) {
        return passage(breaks.preceding(at + 1), breaks.following(at));
    }

    private Passage passage(int start, int end) {
        var passage = new Passage();
        passage.setStartOffset(valueStart + start);
        passage.setEndOffset(valueStart + end);
        return passage;
    }
}
