package dev.logbridge.platform.columns;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PackedTest {
    @Test
    void holdsAndComparesNumbersOfEveryWidth() {
        var random = new Random(5);
        for (int bits = 1; bits <= Long.SIZE; bits++) {
            long base = random.nextLong() >> 2;
            int dropped = Long.SIZE - bits;
            long[] values = random.longs(1 + random.nextInt(300))
                    .map(value -> base + (value >> dropped))
                    .toArray();
            var packed = new Packed(values);
            assertThat(IntStream.range(0, values.length).mapToLong(packed::get).toArray())
                    .isEqualTo(values);
            for (int turn = 0; turn < 40; turn++) {
                long low = values[random.nextInt(values.length)] + random.nextInt(3) - 1;
                long high = turn % 4 == 0 ? low : values[random.nextInt(values.length)] + random.nextInt(3) - 1;
                int from = random.nextInt(values.length);
                RowSet rows = RowSet.all(values.length);
                rows.keepBetween(from, values.length);
                packed.keepBetween(rows, low, high);
                int[] kept = new int[rows.count(0, values.length)];
                rows.list(0, values.length, kept);
                assertThat(kept)
                        .isEqualTo(IntStream.range(from, values.length)
                                .filter(row -> values[row] >= low && values[row] <= high)
                                .toArray());
            }
        }
    }

    @Test
    void keepsTheRowsWithSomeCodes() {
        var random = new Random(6);
        for (int turn = 0; turn < 500; turn++) {
            int least = random.nextInt(1000);
            int span = 1 << random.nextInt(18);
            long[] values =
                    random.longs(1 + random.nextInt(300), least, least + span).toArray();
            int[] codes = IntStream.generate(() -> random.nextBoolean()
                            ? (int) values[random.nextInt(values.length)]
                            : random.nextInt(2 * (least + span)))
                    .limit(random.nextInt(6))
                    .sorted()
                    .distinct()
                    .toArray();
            RowSet rows = RowSet.all(values.length);
            new Packed(values).keepAmong(rows, Codes.of(codes));
            assertThat(IntStream.range(0, values.length).filter(rows::contains).toArray())
                    .isEqualTo(IntStream.range(0, values.length)
                            .filter(row -> Arrays.binarySearch(codes, (int) values[row]) >= 0)
                            .toArray());
        }
    }
}
