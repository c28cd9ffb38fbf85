package dev.logbridge.dsl.document;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

class BulkParserTest {
    private static final WriteAction DEFAULTS = WriteAction.of(WriteKind.INDEX, "logs", null, "", WriteCondition.NONE);

    @Test
    void findsLineEndsAtEveryOffset() {
        for (int length = 0; length < 20; length++) {
            String source = "{\"é\":\"" + "x".repeat(length) + "\"}";
            assertThat(items("{\"index\":{}}\n" + source + "\n{\"create\":{}}\r\n" + source + "\r\n"))
                    .containsExactly("index " + source, "create " + source);
        }
    }

    @Test
    void parsesARepeatedActionOnce() {
        List<Write> writes = parse("{\"index\":{}}\n{}\n{\"index\":{}}\n{}\n");
        assertThat(writes.get(1).action()).isSameAs(writes.get(0).action());
    }

    @Test
    void skipsBlankLinesAndAByteOrderMark() {
        assertThat(items("\uFEFF{\"index\":{}}\r\n\r\n{\"a\":1}\r\n \r\n{\"delete\":{\"_id\":\"1\"}}\n\n"))
                .containsExactly("index {\"a\":1}", "delete");
    }

    @Test
    void anEmptySourceDoesNotSwallowTheNextAction() {
        assertThat(items("{\"index\":{}}\n\n{\"index\":{}}\n{\"a\":1}\n{\"create\":{}}\n"))
                .containsExactly("failed index", "index {\"a\":1}", "failed create");
    }

    @Test
    void theSourceOfABrokenActionIsNeverRunAsAnAction() {
        assertThat(items("{\"create\":{\"_id\n{\"delete\":{\"_id\":\"1\"}}\n{\"index\":{}}\n{}\n"))
                .containsExactly("failed create", "index {}");
    }

    @Test
    void aLogWithRawLineBreaksIsOneItem() {
        assertThat(items("{\"index\":{}}\n{\"a\":\"one\ntwo\nthree\"}\n{\"index\":{}}\n{}\n"))
                .containsExactly("index {\"a\":\"one", "index {}");
    }

    @Test
    void refusesABodyWithNoActionAtAll() {
        assertThatThrownBy(() -> parse("plain text\nmore text\n"))
                .hasMessageContaining("Malformed action/metadata line [1]");
    }

    private static List<Write> parse(String body) {
        return BulkParser.parse(body.getBytes(StandardCharsets.UTF_8), DEFAULTS);
    }

    private static List<String> items(String body) {
        return parse(body).stream()
                .map(write -> switch (write) {
                    case Write.Put(WriteAction action, byte[] bytes, int offset, int length) ->
                        action.kind().label() + " " + new String(bytes, offset, length, StandardCharsets.UTF_8);
                    case Write.Unreadable(WriteAction action, var _) ->
                        "failed " + action.kind().label();
                    case Write.Update _, Write.Delete _ -> write.action().kind().label();
                })
                .toList();
    }
}
