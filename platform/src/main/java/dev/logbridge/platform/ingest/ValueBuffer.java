package dev.logbridge.platform.ingest;

import dev.logbridge.platform.store.Slot;
import dev.logbridge.platform.store.StringPool;
import dev.logbridge.platform.write.Analysis;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The values that one block of logs gave to one field under one type, in the order of their rows. */
final class ValueBuffer {
    private static final int LONG_LIST = 32;

    final Slot slot;
    final StringPool strings = new StringPool();
    /** Another type or scope of the same field. */
    @Nullable
    ValueBuffer sibling;
    /** The buffer that was written next, the last time. */
    @Nullable
    ValueBuffer successor;
    /** The nested element of each value. */
    final @Nullable ValueBuffer owners;

    int count;
    int[] rows = new int[2];
    /** A number, a double's bits, or a code in {@link #strings}. */
    long[] values = new long[2];

    private @Nullable TextEncoder text;
    private boolean irregularTokens;
    private boolean sharesRows;

    ValueBuffer(Slot slot) {
        this.slot = slot;
        boolean owned = !slot.scope().isEmpty() && !slot.field().isEmpty() && slot.shape() != Slot.Shape.OWNERS;
        owners = owned ? new ValueBuffer(slot.as(Slot.Shape.OWNERS)) : null;
    }

    void add(int row, int element, long value) {
        if (count == rows.length) {
            rows = Arrays.copyOf(rows, count * 2);
            values = Arrays.copyOf(values, count * 2);
        }
        rows[count] = row;
        values[count++] = value;
        if (owners != null) {
            owners.add(row, element, element);
        }
    }

    void addText(int row, int element, char[] chars, int offset, int length, Analysis analysis) {
        if (text == null) {
            text = new TextEncoder(strings, analysis.positionGap());
        }
        add(row, element, text.encode(chars, offset, length, analysis));
    }

    /**
     * Ends adding: the texts of each log or element are joined into one. What waits for a flush is copied by each
     * collection, so it gives up its spare room.
     *
     * @param everyRow the block's row numbers, which the fields that every log has once can share
     */
    void seal(int[] everyRow) {
        TextEncoder encoder = text;
        if (encoder != null) {
            int kept = 0;
            for (int from = 0, to; from < count; from = to) {
                to = from + 1;
                while (to < count
                        && rows[to] == rows[from]
                        && (owners == null || owners.values[to] == owners.values[from])) {
                    to++;
                }
                long joined = to - from == 1 ? values[from] : encoder.join(values, from, to);
                move(from, kept, rows[from]);
                values[kept++] = joined;
            }
            truncate(kept);
            irregularTokens = encoder.isIrregular();
            text = null;
        }
        strings.freeze();
        rows = Arrays.equals(rows, 0, count, everyRow, 0, everyRow.length) ? everyRow : Arrays.copyOf(rows, count);
        values = Arrays.copyOf(values, count);
        sharesRows = rows == everyRow;
    }

    /** Moves each value to its row's new number, and drops those whose row has a negative one. */
    void renumber(int[] newRows) {
        rows = sharesRows ? rows.clone() : rows;
        sharesRows = false;
        int kept = 0;
        for (int i = 0; i < count; i++) {
            if (newRows[rows[i]] >= 0) {
                move(i, kept++, newRows[rows[i]]);
            }
        }
        truncate(kept);
    }

    boolean hasIrregularTokens() {
        return irregularTokens;
    }

    boolean hasSeveralInARow() {
        for (int i = 1; i < count; i++) {
            if (rows[i] == rows[i - 1]) {
                return true;
            }
        }
        return false;
    }

    /** Whether a row has the same value twice running. For owners: whether an element has several values. */
    boolean repeatsAtOnce() {
        return IntStream.range(1, count).anyMatch(i -> rows[i] == rows[i - 1] && values[i] == values[i - 1]);
    }

    /** Gives up, saying yes, on a long list. */
    boolean mayRepeatInARow() {
        for (int i = 1; i < count; i++) {
            for (int earlier = i - 1; earlier >= 0 && rows[earlier] == rows[i]; earlier--) {
                if (values[earlier] == values[i] || i - earlier > LONG_LIST) {
                    return true;
                }
            }
        }
        return false;
    }

    /** A copy of a buffer of numbers with only the rows that have several values, or only those that have one. */
    ValueBuffer rowsWith(boolean several) {
        var part = new ValueBuffer(slot);
        for (int i = 0; i < count; i++) {
            boolean shared = (i > 0 && rows[i - 1] == rows[i]) || (i + 1 < count && rows[i + 1] == rows[i]);
            if (shared == several) {
                part.add(rows[i], 0, values[i]);
            }
        }
        return part;
    }

    long memory() {
        return 200 + (sharesRows ? 8L : 12L) * rows.length + strings.memory() + (owners == null ? 0 : owners.memory());
    }

    private void move(int from, int to, int row) {
        rows[to] = row;
        values[to] = values[from];
        if (owners != null) {
            owners.move(from, to, row);
        }
    }

    private void truncate(int size) {
        count = size;
        if (owners != null) {
            owners.count = size;
        }
    }
}
