package dev.logbridge.gateway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.Gateway;
import dev.logbridge.gateway.config.ConfigFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImportCommandTest {
    private static final AtomicInteger RUNS = new AtomicInteger();
    private static Path folder;
    private static Gateway gateway;

    private record Result(int exit, String messages, List<String> sources) {}

    @BeforeAll
    static void start(@TempDir Path temporary) {
        folder = temporary;
        gateway = Gateway.start(ConfigFile.parse("port: 0\ndata: " + folder));
    }

    @AfterAll
    static void stop() {
        gateway.close();
    }

    @Test
    void reportsBadLinesByNumberAndLoadsTheRest() throws IOException {
        Result result = load("a.ndjson.gz", "\uFEFF{\"n\":1}\r\n\r\n{\"n\":\r\nwords\r\n{\"n\":2}");
        assertThat(result.sources()).containsExactly("{\"n\":1}", "{\"n\":2}");
        assertThat(result.messages()).contains("a.ndjson.gz:3: ", "a.ndjson.gz:4: ", "Loaded 2 logs. Problems: 2.");
        assertThat(result.exit()).isEqualTo(1);
    }

    @Test
    void aBadActionCostsOnlyItself() throws IOException {
        Result result = load("b.json", """
                {"index":{"_index":"elsewhere","_id":"1"}}
                {"n":1}
                {"index":{}}
                {"index":{"nonsense":1}}
                {"n":2}
                {"update":{"_id":"1"}}
                {"doc":{"n":3}}
                """);
        assertThat(result.sources()).containsExactly("{\"n\":3}");
        assertThat(result.messages()).contains("b.json:3: ", "b.json:5: ");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "at,zip,ms,ok,note\n2026-03-02T09:00:00,007,1.5,true,\"a,b;\"\n",
                "\uFEFFat;zip;ms;ok;note;\r\n\r\n2026-03-02 9:00:00;007;1.5;TRUE;\"a,b;\";\r\n;;;;;\r\n",
                "sep=\t\nat\tzip\tms\tok\tnote\n2026-03-02 09:00:00\t007\t15E-01\ttrue\ta,b;"
            })
    void csvReadsTheSameHoweverItWasSaved(String text) throws IOException {
        Result result = load("c.csv", text);
        assertThat(result.sources())
                .containsExactly(
                        "{\"at\":\"2026-03-02T09:00:00\",\"zip\":\"007\",\"ms\":1.5,\"ok\":true,\"note\":\"a,b;\"}");
        assertThat(result.exit()).isZero();
    }

    @Test
    void ambiguousCellsNeedAnOption() throws IOException {
        String text = "day;ms\n01/02/2026;1\n;1.234,5\n;2 000,5\n";
        assertThat(load("d.csv", text).messages()).contains("d.csv:2: ", "--date-format", "d.csv:3: ", "--decimal");
        assertThat(load("d.csv", text, "--date-format", "dd/MM/yyyy", "--decimal", "comma")
                        .sources())
                .containsExactly("{\"day\":\"2026-02-01\",\"ms\":1}", "{\"ms\":1234.5}", "{\"ms\":2000.5}");
    }

    @Test
    void plainLinesTakeTheTimeThatTheyStartWith() throws IOException {
        assertThat(load("e.log", "2026-03-02 10:00:00,250 +0100 boom\n  at \"x\"\n")
                        .sources())
                .containsExactly(
                        "{\"@timestamp\":\"2026-03-02T10:00:00.250+0100\","
                                + "\"message\":\"2026-03-02 10:00:00,250 +0100 boom\"}",
                        "{\"@timestamp\":\"2026-03-02T10:00:00.250+0100\",\"message\":\"  at \\\"x\\\"\"}");
    }

    @Test
    void colourCodesAndLeadingNulsAreNotPartOfALine() throws IOException {
        assertThat(load("g.LOG.GZ", "\0\0\0\033[2m2026-03-02\u00A010:00:00\033[0m \033[1;31mERROR\n")
                        .sources())
                .containsExactly(
                        "{\"@timestamp\":\"2026-03-02T10:00:00\",\"message\":\"2026-03-02\u00A010:00:00 ERROR\"}");
    }

    @Test
    void aMonthsNameMakesADate() throws IOException {
        assertThat(load("h.csv", "at\n31 Jan 2026\n1-MAY-2026 9:05\n\"Mar 2, 2026 @ 09:00:01.250\"\n31 Feb 2026\n")
                        .sources())
                .containsExactly(
                        "{\"at\":\"2026-01-31\"}",
                        "{\"at\":\"2026-05-01T09:05\"}",
                        "{\"at\":\"2026-03-02T09:00:01.250\"}",
                        "{\"at\":\"31 Feb 2026\"}");
    }

    @Test
    void amongSemicolonsAPointMayGroupThousands() throws IOException {
        assertThat(load("i.csv", "a;n\nx;1.200\n").messages()).contains("i.csv:2: ", "--decimal");
        assertThat(load("i.csv", "a;n\nx;1.200\n", "--decimal", "comma").sources())
                .containsExactly("{\"a\":\"x\",\"n\":1200}");
    }

    @Test
    void aTimeFieldThatBecameTextIsPointedOut() throws IOException {
        assertThat(load("j.ndjson", "{\"@timestamp\":\"2026-03-02 09:00:00\"}").messages())
                .contains("[@timestamp] is text and not a date");
        assertThat(load("j.ndjson", "{\"@timestamp\":\"2026-03-02T09:00:00\"}").messages())
                .doesNotContain("is text");
    }

    @Test
    void anotherEncodingIsNamedNotGuessed() throws IOException {
        Path file = Files.writeString(folder.resolve("f.log"), "fine\ncafé\n", StandardCharsets.ISO_8859_1);
        assertThat(load(file).messages()).contains("f.log:2: ", "--encoding");
        assertThat(load(file, "--encoding", "windows-1252").sources()).contains("{\"message\":\"café\"}");
    }

    private static Result load(String name, String text, String... options) throws IOException {
        Path file = folder.resolve(name);
        try (OutputStream raw = Files.newOutputStream(file);
                OutputStream out = name.matches("(?i).*\\.gz") ? new GZIPOutputStream(raw) : raw) {
            out.write(text.getBytes(StandardCharsets.UTF_8));
        }
        return load(file, options);
    }

    private static Result load(Path file, String... options) throws IOException {
        String index = "import-" + RUNS.incrementAndGet();
        var arguments = new ArrayList<>(List.of("import", file.toString(), "--index", index, "--url=" + gateway.url()));
        arguments.addAll(List.of(options));
        var messages = new StringWriter();
        int exit = Main.commandLine()
                .setOut(new PrintWriter(messages))
                .setErr(new PrintWriter(messages))
                .execute(arguments.toArray(String[]::new));
        URI search = gateway.url().resolve("/" + index + "/_search?sort=_doc&ignore_unavailable=true");
        try (InputStream reply = search.toURL().openStream()) {
            List<JsonNode> sources = Json.MAPPER.readTree(reply).findValues("_source");
            return new Result(
                    exit,
                    messages.toString(),
                    sources.stream().map(JsonNode::toString).toList());
        }
    }
}
