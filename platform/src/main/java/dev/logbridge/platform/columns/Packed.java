package dev.logbridge.platform.columns;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A whole number for each row of a segment, outside the heap, in as few bytes as their range allows. */
final class Packed {
    private final long least;
    private final long greatest;
    private final int width;
    private final ByteBuffer bytes;

    /** @param values at least one */
    Packed(long[] values) {
        least = Arrays.stream(values).min().orElseThrow();
        greatest = Arrays.stream(values).max().orElseThrow();
        width = Math.ceilDiv(Long.SIZE - Long.numberOfLeadingZeros(greatest - least), Byte.SIZE);
        // Every value is read as eight bytes and masked, so the last needs room after it.
        bytes = ByteBuffer.allocateDirect(values.length * width + Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (int row = 0; row < values.length; row++) {
            bytes.putLong(row * width, values[row] - least);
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
        return least + (bytes.getLong(row * width) & mask());
    }

    void get(int[] rows, int count, long[] into) {
        long mask = mask();
        for (int i = 0; i < count; i++) {
            into[i] = least + (bytes.getLong(rows[i] * width) & mask);
        }
    }

    /** Keeps the rows whose value lies between the two, both inclusive. */
    void keepBetween(RowSet rows, long low, long high) {
        if (low > high || low > greatest || high < least) {
            rows.keepBetween(0, 0);
        } else if (low > least || high < greatest) {
            long from = Math.max(low, least) - least;
            keepOffsets(rows.words(), from, Math.min(high, greatest) - least - from);
        }
    }

    /** Both numbers are unsigned. There is no branch on the values, whose order no processor could predict. */
    private void keepOffsets(long[] words, long from, long span) {
        long mask = mask();
        for (int i = 0; i < words.length; i++) {
            long outside = 0;
            for (long word = words[i]; word != 0; word &= word - 1) {
                int bit = Long.numberOfTrailingZeros(word);
                long above = (bytes.getLong((i * Long.SIZE + bit) * width) & mask) - from;
                long borrow = (~span & above) | (~(span ^ above) & (span - above));
                outside |= (borrow >>> 63) << bit;
            }
            words[i] &= ~outside;
        }
    }

    /** @param passes 1 for each value to keep, and 0 for the others */
    void keep(RowSet rows, byte[] passes) {
        long mask = mask();
        long[] words = rows.words();
        for (int i = 0; i < words.length; i++) {
            long kept = 0;
            for (long word = words[i]; word != 0; word &= word - 1) {
                int bit = Long.numberOfTrailingZeros(word);
                kept |= (long) passes[(int) (least + (bytes.getLong((i * Long.SIZE + bit) * width) & mask))] << bit;
            }
            words[i] = kept;
        }
    }

    private long mask() {
        return width == Long.BYTES ? -1L : (1L << width * Byte.SIZE) - 1;
    }
}
