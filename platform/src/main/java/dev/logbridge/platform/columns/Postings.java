package dev.logbridge.platform.columns;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Where each word stands in the distinct wordings of one segment, which are numbered from 0. */
final class Postings {
    /** Sorting them takes heap. It also keeps the number of a word within the bits that are left. */
    private static final int MAX_PLACES = 2_000_000;

    /** The numbers of so few take a byte each, and are compared eight at a time. */
    private static final int FEW_WORDINGS = 256;

    private static final int PLACES_PER_SEEK = 12;

    private static final int WORDING_BITS = 18;
    private static final int POSITION_BITS = 23;
    private static final int PLACE_BITS = WORDING_BITS + POSITION_BITS;

    private final int wordings;
    private final int positionBits;
    private final int wordCount;
    private final @Nullable RowsByValue rowsByWording;

    /** Their codes, ascending. The first is 0, which no word has, so that there is always one. */
    private final Packed words;

    /** Where each word's places end. */
    private final Packed ends;

    /** A wording's number, followed by the bits of a position. They ascend for each word. */
    private final Packed places;

    /**
     * @param words by their order in this segment
     * @param places how many they have together
     */
    record Found(int[] words, int places) {}

    /** Gathers the places of words, in any order. */
    static final class Builder {
        private final LongStream.Builder keys = LongStream.builder().add(0);
        private int size;
        private int lastPosition;

        /** @param word its number in the codes that {@link #build} is given */
        void add(int word, int wording, int position) {
            if (position >> POSITION_BITS != 0 || ++size > MAX_PLACES) {
                throw new Unfit("its texts have too many words");
            }
            lastPosition = Math.max(lastPosition, position);
            keys.add(((word + 1L) << WORDING_BITS | wording) << POSITION_BITS | position);
        }

        /** @param rows the wording of each */
        Postings build(long[] rows, int wordings, long[] codes) {
            long[] sorted = keys.build()
                    .map(key -> key == 0
                            ? 0
                            : codes[(int) (key >>> PLACE_BITS) - 1] << PLACE_BITS | key & (1L << PLACE_BITS) - 1)
                    .toArray();
            Arrays.sort(sorted);
            return new Postings(rows, wordings, Integer.SIZE - Integer.numberOfLeadingZeros(lastPosition), sorted);
        }
    }

    private Postings(long[] rows, int wordings, int positionBits, long[] sorted) {
        rowsByWording = wordings > FEW_WORDINGS ? RowsByValue.of(rows, wordings) : null;
        this.wordings = wordings;
        this.positionBits = positionBits;
        var codes = LongStream.builder();
        var endings = LongStream.builder();
        for (int i = 0; i < sorted.length; i++) {
            long key = sorted[i];
            if (i == sorted.length - 1 || sorted[i + 1] >>> PLACE_BITS != key >>> PLACE_BITS) {
                codes.add(key >>> PLACE_BITS);
                endings.add(i + 1);
            }
            long wording = key >>> POSITION_BITS & (1L << WORDING_BITS) - 1;
            sorted[i] = wording << positionBits | key & (1L << POSITION_BITS) - 1;
        }
        long[] all = codes.build().toArray();
        wordCount = all.length;
        words = new Packed(all);
        ends = new Packed(endings.build().toArray());
        places = new Packed(sorted);
    }

    int wordings() {
        return wordings;
    }

    long bytes() {
        return words.bytes() + ends.bytes() + places.bytes() + (rowsByWording == null ? 0 : rowsByWording.bytes());
    }

    /**
     * Keeps the rows that have one of some wordings.
     *
     * @param numbers the wording of each row
     */
    void keep(RowSet rows, Packed numbers, int[] wanted) {
        if (rowsByWording == null) {
            numbers.keepAmong(rows, Codes.of(wanted));
        } else {
            rowsByWording.keep(rows, wanted);
        }
    }

    int wording(long place) {
        return (int) (place >>> positionBits);
    }

    /**
     * Finds some words.
     *
     * @param codes ascending, and above 0
     */
    Found find(int[] codes) {
        var held = IntStream.builder();
        int count = 0;
        for (int word = 0, i = 0; i < codes.length && word < wordCount; ) {
            word = words.firstAbove(codes[i] - 1L, word, wordCount);
            int at = word < wordCount ? Arrays.binarySearch(codes, i, codes.length, (int) words.get(word)) : -1;
            if (at >= 0) {
                held.add(word);
                count += (int) (ends.get(word) - ends.get(word - 1));
            }
            i = at >= 0 ? at + 1 : -at - 1;
        }
        return new Found(held.build().toArray(), count);
    }

    /**
     * The places of the words, ascending.
     *
     * @param near if it has any, only the wordings of these places matter, and others may be left out
     */
    long[] placesOf(Found found, long[] near) {
        boolean seeks = near.length > 0 && (long) near.length * found.words().length * PLACES_PER_SEEK < found.places();
        var listed = LongStream.builder();
        for (int word : found.words()) {
            int at = (int) ends.get(word - 1);
            int end = (int) ends.get(word);
            for (int i = 0; i < (seeks ? near.length : 1); i++) {
                long first = seeks ? (long) wording(near[i]) << positionBits : 0;
                long limit = seeks ? first + (1L << positionBits) : Long.MAX_VALUE;
                for (at = places.firstAbove(first - 1, at, end); at < end && places.get(at) < limit; at++) {
                    listed.add(places.get(at));
                }
            }
        }
        long[] all = listed.build().toArray();
        if (found.words().length > 1) {
            Arrays.sort(all);
        }
        return all;
    }
}
