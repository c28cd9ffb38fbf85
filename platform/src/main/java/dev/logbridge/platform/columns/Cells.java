package dev.logbridge.platform.columns;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.rollup.Measure;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One column of one segment. Doubles are held in the form that orders as they do.
 *
 * @param present the rows that have a number, or null if all do or the values are codes
 */
record Cells(Packed values, @Nullable RowSet present) {
    static Cells of(ColumnKey key, List<List<Value>> rows, Dictionary dictionary) {
        return switch (key.form()) {
            case NUMBERS -> numbers(rows);
            case CODES -> codes(rows.stream(), dictionary);
            case WORDING -> codes(rows.stream().map(Cells::wordings), dictionary);
        };
    }

    long bytes() {
        return values.bytes() + (present == null ? 0 : present.words().length * (long) Long.BYTES);
    }

    void keepPresent(RowSet rows) {
        if (present != null) {
            rows.keep(present);
        }
    }

    private static List<Value> wordings(List<Value> texts) {
        var wordings = new Value[texts.size()];
        Arrays.setAll(wordings, i -> new Value.Text(Wording.of(texts.get(i).asText())));
        return List.of(wordings);
    }

    private static Cells codes(Stream<List<Value>> rows, Dictionary dictionary) {
        return new Cells(new Packed(dictionary.codes(rows)), null);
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
