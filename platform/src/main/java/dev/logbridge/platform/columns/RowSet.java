package dev.logbridge.platform.columns;

import java.util.Arrays;

/** Some rows of one segment, as a bit each. */
record RowSet(long[] words) {
    static RowSet none(int size) {
        return new RowSet(new long[Math.ceilDiv(size, Long.SIZE)]);
    }

    static RowSet all(int size) {
        RowSet all = none(size);
        Arrays.fill(all.words, -1L);
        all.keepBetween(0, size);
        return all;
    }

    RowSet copy() {
        return new RowSet(words.clone());
    }

    void add(int row) {
        words[row >>> 6] |= 1L << row;
    }

    boolean contains(int row) {
        return (words[row >>> 6] & 1L << row) != 0;
    }

    /** @param to exclusive, here and below */
    void keepBetween(int from, int to) {
        Arrays.fill(words, 0, from >>> 6, 0);
        Arrays.fill(words, Math.ceilDiv(to, Long.SIZE), words.length, 0);
        if (from >>> 6 < words.length) {
            words[from >>> 6] &= -1L << from;
        }
        if (to >>> 6 < words.length) {
            words[to >>> 6] &= ~(-1L << to);
        }
    }

    void keep(RowSet other) {
        for (int i = 0; i < words.length; i++) {
            words[i] &= other.words[i];
        }
    }

    void add(RowSet other) {
        addCommon(other, other);
    }

    void addCommon(RowSet one, RowSet other) {
        for (int i = 0; i < words.length; i++) {
            words[i] |= one.words[i] & other.words[i];
        }
    }

    void remove(RowSet other) {
        for (int i = 0; i < words.length; i++) {
            words[i] &= ~other.words[i];
        }
    }

    boolean isEmpty() {
        return next(0) < 0;
    }

    /** The first row from this one on, or -1. */
    int next(int from) {
        for (int i = from >>> 6; i < words.length; i++) {
            long word = word(i, from, Integer.MAX_VALUE);
            if (word != 0) {
                return i * Long.SIZE + Long.numberOfTrailingZeros(word);
            }
        }
        return -1;
    }

    int count(int from, int to) {
        int count = 0;
        for (int i = from >>> 6; i * Long.SIZE < to; i++) {
            count += Long.bitCount(word(i, from, to));
        }
        return count;
    }

    /** Writes the rows in ascending order, and returns how many there are. */
    int list(int from, int to, int[] into) {
        int count = 0;
        for (int i = from >>> 6; i * Long.SIZE < to; i++) {
            for (long word = word(i, from, to); word != 0; word &= word - 1) {
                into[count++] = i * Long.SIZE + Long.numberOfTrailingZeros(word);
            }
        }
        return count;
    }

    private long word(int index, int from, int to) {
        long word = index == from >>> 6 ? words[index] & -1L << from : words[index];
        return index == to >>> 6 ? word & ~(-1L << to) : word;
    }
}
