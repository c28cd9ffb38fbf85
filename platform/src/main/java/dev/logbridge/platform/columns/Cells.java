package dev.logbridge.platform.columns;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.rollup.Measure;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One column of one segment. Doubles are held in the form that orders as they do.
 *
 * @param present the rows that have a number, or null if all do or the values are codes
 * @param postings for a text, whose values are the numbers of its wordings
 */
record Cells(
        Packed values, @Nullable RowSet present, @Nullable Postings postings) {
    Cells(Packed values, @Nullable RowSet present) {
        this(values, present, null);
    }

    static Cells of(ColumnKey key, List<List<Value>> rows, Dictionary dictionary) {
        return switch (key.form()) {
            case NUMBERS -> numbers(rows);
            case CODES -> new Cells(new Packed(dictionary.codes(rows.stream())), null);
            case WORDING, WHOLE_TEXT -> Wording.cells(rows, dictionary, key.form() == ColumnKey.Form.WHOLE_TEXT);
        };
    }

    long bytes() {
        return values.bytes()
                + (postings == null ? 0 : postings.bytes())
                + (present == null ? 0 : present.words().length * (long) Long.BYTES);
    }

    void keepPresent(RowSet rows) {
        if (present != null) {
            rows.keep(present);
        }
    }

    private static Cells numbers(List<List<Value>> rows) {
        long[] numbers = new long[rows.size()];
        RowSet present = RowSet.none(rows.size());
        for (int row = 0; row < numbers.length; row++) {
            List<Value> values = rows.get(row);
            if (values.size() > 1
                    || (values.size() == 1 && Double.isNaN(values.getFirst().asDouble()))) {
                throw new Unfit("some log's value is not one number");
            }
            if (!values.isEmpty()) {
                numbers[row] = Measure.MIN.encode(values.getFirst());
                present.add(row);
            }
        }
        if (present.count(0, numbers.length) == numbers.length) {
            return new Cells(new Packed(numbers), null);
        }
        // A gap takes one of the values, which keeps their range narrow.
        long filler = numbers[Math.max(0, present.next(0))];
        Arrays.setAll(numbers, row -> present.contains(row) ? numbers[row] : filler);
        return new Cells(new Packed(numbers), present);
    }
}
