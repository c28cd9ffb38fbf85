package dev.logbridge.platform.columns;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A whole number for each row of a segment, outside the heap, in as few bytes as their range allows. The leading eight
 * bits of each lie apart from the rest, where eight rows are compared at once and most are ruled out.
 */
final class Packed {
    private static final long ONES = 0x0101010101010101L;
    private static final long TOPS = 0x8080808080808080L;

    /** Multiplying by it gathers the top bit of each byte into the top byte. */
    private static final long GATHER = 0x0002040810204081L;

    private final long least;
    private final long greatest;
    private final int restBits;
    private final int restWidth;
    private final int restStart;
    private final long restMask;
    private final ByteBuffer bytes;

    /** @param values at least one */
    Packed(long[] values) {
        least = Arrays.stream(values).min().orElseThrow();
        greatest = Arrays.stream(values).max().orElseThrow();
        restBits = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(greatest - least) - Byte.SIZE);
        restWidth = Math.ceilDiv(restBits, Byte.SIZE);
        restMask = (1L << restBits) - 1;
        restStart = Math.ceilDiv(values.length, Long.SIZE) * Long.SIZE;
        // A rest is read as eight bytes and masked, so the last needs room after it.
        bytes = ByteBuffer.allocateDirect(restStart + values.length * restWidth + Long.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN);
        for (int row = 0; row < values.length; row++) {
            long offset = values[row] - least;
            bytes.put(row, (byte) (offset >>> restBits));
            bytes.putLong(restStart + row * restWidth, offset);
        }
    }

    long least() {
        return least;
    }

    long greatest() {
        return greatest;
    }

    long bytes() {
        return bytes.capacity();
    }

    long get(int row) {
        return least + offset(row);
    }

    void get(int[] rows, int count, long[] into) {
        for (int i = 0; i < count; i++) {
            into[i] = least + offset(rows[i]);
        }
    }

    /** Among rows whose values ascend, the first whose value is above this one. */
    int firstAbove(long value, int from, int to) {
        int low = value >= greatest ? to : from;
        int high = value < least ? from : to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (get(middle) <= value) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Keeps the rows whose value lies between the two, both inclusive. */
    void keepBetween(RowSet rows, long low, long high) {
        if (low > high || low > greatest || high < least) {
            rows.keepBetween(0, 0);
        } else if (low > least || high < greatest) {
            long from = Math.max(low, least) - least;
            long to = Math.min(high, greatest) - least;
            keepLeading(rows.words(), from >>> restBits, to >>> restBits);
            if (restBits > 0) {
                // Only the rows that share their leading bits with a bound are still in doubt.
                RowSet certain = rows.copy();
                keepLeading(certain.words(), (from >>> restBits) + 1, (to >>> restBits) - 1);
                rows.remove(certain);
                keepOffsets(rows.words(), from, to - from);
                rows.add(certain);
            }
        }
    }

    /** Ruling out the values around the codes is quick, and often all there is to do. */
    void keepAmong(RowSet rows, Codes codes) {
        byte[] passes = codes.passes();
        if (passes == null || codes.least() > greatest || codes.greatest() < least) {
            keepBetween(rows, codes.least(), codes.greatest());
            return;
        }
        long[] words = rows.words();
        long base = least - codes.least();
        keepLeading(words, Math.max(0, -base) >>> restBits, Math.min(codes.greatest(), greatest) - least >>> restBits);
        for (int i = 0; i < words.length; i++) {
            long kept = 0;
            for (long word = words[i]; word != 0; word &= word - 1) {
                int bit = Long.numberOfTrailingZeros(word);
                long at = base + offset(i * Long.SIZE + bit);
                kept |= at >= 0 && at < passes.length ? (long) passes[(int) at] << bit : 0;
            }
            words[i] = kept;
        }
    }

    private long offset(int row) {
        long leading = bytes.get(row) & 0xffL;
        return restBits == 0 ? leading : leading << restBits | bytes.getLong(restStart + row * restWidth) & restMask;
    }

    /** Tests {@code byte - from <= to - from} in each byte of a long, with no borrow from one byte to the next. */
    private void keepLeading(long[] words, long from, long to) {
        if (from > to) {
            Arrays.fill(words, 0);
            return;
        }
        long start = from * ONES;
        long span = (to - from) * ONES;
        for (int i = 0; i < words.length; i++) {
            if (words[i] != 0) {
                long inside = 0;
                for (int shift = 0; shift < Long.SIZE; shift += Long.BYTES) {
                    long eight = bytes.getLong(i * Long.SIZE + shift);
                    long above = ((eight | TOPS) - (start & ~TOPS)) ^ ((eight ^ ~start) & TOPS);
                    long within = (span & ~above) | (~(span ^ above) & ((span | TOPS) - (above & ~TOPS)));
                    inside |= (within & TOPS) * GATHER >>> 56 << shift;
                }
                words[i] &= inside;
            }
        }
    }

    /** Both numbers are unsigned. There is no branch on the values, whose order no processor could predict. */
    private void keepOffsets(long[] words, long from, long span) {
        for (int i = 0; i < words.length; i++) {
            long outside = 0;
            for (long word = words[i]; word != 0; word &= word - 1) {
                int bit = Long.numberOfTrailingZeros(word);
                long above = offset(i * Long.SIZE + bit) - from;
                long borrow = (~span & above) | (~(span ^ above) & (span - above));
                outside |= (borrow >>> 63) << bit;
            }
            words[i] &= ~outside;
        }
    }
}
