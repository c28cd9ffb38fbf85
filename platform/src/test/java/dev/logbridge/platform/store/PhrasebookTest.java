package dev.logbridge.platform.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logbridge.platform.clickhouse.ByteReader;
import dev.logbridge.platform.clickhouse.Bytes;
import dev.logbridge.platform.write.Source;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PhrasebookTest {
    private static final List<String> PARTS = List.of(
            "\"level\":",
            "\"info\"",
            ",",
            "\",",
            "{",
            "}",
            "\": ",
            "\"",
            ":",
            "é",
            "\0",
            "\"host\":{\"name\":\"",
            "x".repeat(300));

    @Test
    void anyBytesComeBackUnchanged() {
        var random = new Random(7);
        List<Source> sources = Stream.generate(() -> source(random)).limit(4000).toList();
        Phrasebook written = Phrasebook.learn(sources.subList(0, 2000));
        Phrasebook read = Phrasebook.parse(written.stored());
        for (Source source : sources) {
            var encoded = new Bytes(1);
            var decoded = new Bytes(1);
            written.encode(source, encoded);
            read.decode(new ByteReader(encoded.toArray()), decoded);
            assertThat(decoded.toArray())
                    .isEqualTo(Arrays.copyOfRange(source.bytes(), source.offset(), source.offset() + source.length()));
        }
    }

    @Test
    void repeatedPiecesTakeAByteEach() {
        Source log = Source.of(
                "{\"level\":\"info\",\"host\":{\"name\":\"a\"},\"ok\":true}".getBytes(StandardCharsets.UTF_8));
        var encoded = new Bytes(1);
        Phrasebook.learn(Collections.nCopies(10, log)).encode(log, encoded);
        assertThat(encoded.size()).isEqualTo(3);
    }

    private static Source source(Random random) {
        var text = new StringBuilder("[");
        for (int i = random.nextInt(20); i > 0; i--) {
            text.append(random.nextInt(5) == 0 ? random.nextInt() : PARTS.get(random.nextInt(PARTS.size())));
        }
        byte[] bytes = text.append(",]").toString().getBytes(StandardCharsets.UTF_8);
        return new Source(bytes, 1, bytes.length - 3);
    }
}
