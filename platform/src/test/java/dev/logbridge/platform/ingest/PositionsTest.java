package dev.logbridge.platform.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PositionsTest {
    @Test
    void holdsWhatABitSetHoldsAlsoAfterBeingSaved() {
        var random = new Random(1);
        for (int round = 0; round < 200; round++) {
            var positions = new Positions();
            var expected = new BitSet();
            for (int range = random.nextInt(30); range > 0; range--) {
                int from = random.nextInt(100);
                int until = from + random.nextInt(8);
                positions.add(from, until);
                expected.set(from, until);
            }
            Positions saved = Positions.parse(positions.toString());
            assertThat(IntStream.range(0, 110).filter(saved::contains).toArray())
                    .isEqualTo(expected.stream().toArray());
            positions.add(0, 110);
            assertThat(positions).hasToString("0 110");
        }
    }
}
