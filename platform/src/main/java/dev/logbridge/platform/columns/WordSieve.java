package dev.logbridge.platform.columns;

import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Test;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Finds a phrase, or a word as a phrase of one, through each segment's {@link Postings}. */
final class WordSieve implements Sieve {
    private final Columns.Column column;
    private final List<Filter.Phrase.Word> words;
    private final int slop;
    private final List<Supplier<int[]>> codes;

    /** For each word, the last before it that is the same, or -1. */
    private final int[] twins;

    WordSieve(Columns.Column column, List<Filter.Phrase.Word> words, int slop) {
        this.column = column;
        this.words = words;
        this.slop = slop;
        codes = words.stream()
                .<Supplier<int[]>>map(
                        word -> new Once<>(() -> column.dictionary().passing(word.token())))
                .toList();
        List<Test> tests = words.stream().map(Filter.Phrase.Word::token).toList();
        twins = IntStream.range(0, tests.size())
                .map(i -> slop == 0 ? -1 : tests.subList(0, i).lastIndexOf(tests.get(i)))
                .toArray();
    }

    @Override
    public void apply(Segment segment, RowSet rows) {
        Cells cells = column.cells().apply(segment);
        Postings postings = Objects.requireNonNull(cells.postings());
        postings.keep(rows, cells.values(), matching(postings));
    }

    private int[] matching(Postings postings) {
        var held = new Postings.Found[words.size()];
        int rarest = 0;
        for (int i = 0; i < held.length; i++) {
            held[i] = postings.find(codes.get(i).get());
            if (held[i].places() == 0) {
                return new int[0];
            }
            rarest = held[i].places() < held[rarest].places() ? i : rarest;
        }
        long[] near = postings.placesOf(held[rarest], new long[0]);
        var lists = new long[held.length][];
        for (int i = 0; i < lists.length; i++) {
            lists[i] = i == rarest ? near : postings.placesOf(held[i], near);
        }
        int[] found = new int[Math.min(lists[0].length, postings.wordings())];
        int count = 0;
        // Each word's places in the wording at hand lie between these.
        int[] from = new int[lists.length];
        int[] to = new int[lists.length];
        while (to[0] < lists[0].length) {
            int wording = postings.wording(lists[0][to[0]]);
            boolean hasAll = true;
            for (int i = 0; i < lists.length && hasAll; i++) {
                from[i] = firstFrom(postings, lists[i], to[i], wording);
                to[i] = firstFrom(postings, lists[i], from[i], wording + 1);
                hasAll = from[i] < to[i];
            }
            if (hasAll && (lists.length == 1 || hasPhrase(lists, from, to))) {
                found[count++] = wording;
            }
        }
        return Arrays.copyOf(found, count);
    }

    private static int firstFrom(Postings postings, long[] places, int start, int wording) {
        int at = start;
        while (at < places.length && postings.wording(places[at]) < wording) {
            at++;
        }
        return at;
    }

    /** Each word's position, less its place in the phrase, must lie in one window of the slop. */
    private boolean hasPhrase(long[][] lists, int[] from, int[] to) {
        long[] taken = new long[lists.length];
        for (int first = 0; first < (slop == 0 ? 1 : lists.length); first++) {
            for (int at = from[first]; at < to[first]; at++) {
                if (fits(lists[first][at] - words.get(first).position(), lists, from, to, taken)) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean fits(long start, long[][] lists, int[] from, int[] to, long[] taken) {
        for (int i = 0; i < lists.length; i++) {
            long earliest = start + words.get(i).position();
            // A word that the phrase repeats needs an occurrence of its own each time.
            long sought = twins[i] < 0 ? earliest : Math.max(earliest, taken[twins[i]] + 1);
            int found = Arrays.binarySearch(lists[i], from[i], to[i], sought);
            int at = found < 0 ? -found - 1 : found;
            if (at == to[i] || lists[i][at] > earliest + slop) {
                return false;
            }
            taken[i] = lists[i][at];
        }
        return true;
    }
}
