package dev.logbridge.gateway.capnp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.logbridge.dsl.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The messages are encoded by Cap'n Proto's own tool. */
class CapnpDecoderTest {
    private static final String FULL = """
            (time = -1, flag = false, i8 = -128, i16 = 7, i32 = -5, u8 = 255, u16 = 65535, u32 = 4294967295,
             u64 = 18446744073709551615, f32 = 0.1, f64 = -inf, text = "caf\\xc3\\xa9 \\"\\n", greeting = "", data = 0x"00ff",
             level = info, http = (status = 503), reason = "why", bits = [true, false, true], shorts = [-1, 2],
             levels = [warn, info], rows = [["a", "b"], []], tree = (n = 1, children = [(n = 2), (children = [])]))""";

    private static Path schema;

    @BeforeAll
    static void findSchema() throws URISyntaxException {
        schema = Path.of(
                CapnpDecoderTest.class.getResource("/capnp/everything.capnp").toURI());
        try {
            capnp("", "--version");
        } catch (IOException _) {
            Assumptions.abort("the capnp tool is not installed");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"--segment-size=1000", "--packed", "--segment-size=1"})
    void everyTypeBecomesJson(String option) throws IOException {
        assertThat(json("Everything", option.equals("--packed"), encode("Everything", FULL, option)))
                .isEqualTo("""
                        {'@timestamp':-1,'flag':false,'i8':-128,'i16':7,'i32':-5,'u8':255,'u16':65535,'u32':4294967295,\
                        'u64':18446744073709551615,'f32':0.1,'f64':'-Infinity','text':'café \\'\\n','greeting':'','data':'AP8=',\
                        'level':'INFO','http':{'status':503},'reason':'why','bits':[true,false,true],'shorts':[-1,2],\
                        'levels':['warn','INFO'],'rows':[['a','b'],[]],\
                        'tree':{'n':1,'children':[{'n':2},{'n':0,'children':[]}]}}""");
    }

    @Test
    void whatIsNotSetHasItsDefault() throws IOException {
        assertThat(json("Everything", false, encode("Everything", "()", "--quiet")))
                .isEqualTo("""
                {'@timestamp':0,'flag':true,'i8':-3,'i16':-300,'i32':70000,'u8':0,'u16':0,'u32':0,'u64':5,'f32':1.5,\
                'f64':0.1,'greeting':'hello','level':'warn','http':{'status':0},'nothing':true}""");
    }

    @Test
    void olderAndNewerWritersAreRead() throws IOException {
        assertThat(json("Tree", false, encode("Leaf", "(n = 4)", "--quiet"))).isEqualTo("{'n':4}");
        assertThat(json("Leaf", false, encode("Tree", "(n = 4, children = [()])", "--quiet")))
                .isEqualTo("{'n':4}");
    }

    @Test
    void aCompiledSchemaServesAsWell(@TempDir Path folder) throws IOException {
        Path compiled = Files.write(folder.resolve("schema.bin"), capnp("", "compile", "-o-", schema.toString()));
        assertThat(CapnpDecoder.of(compiled, "Leaf", false).toJson(encode("Leaf", "(n = 4)", "--quiet")))
                .asString()
                .isEqualTo("{\"n\":4}");
    }

    @Test
    void aSchemaThatCannotServeIsRefusedWithItsCause(@TempDir Path folder) throws IOException {
        assertThatThrownBy(() -> CapnpDecoder.of(schema, "Absent", false))
                .hasMessageContainingAll("no struct [Absent]", "Tree");
        assertThatThrownBy(() -> CapnpDecoder.of(schema, "Opaque", false)).hasMessageContaining("Opaque.anything");
        Path broken =
                Files.writeString(folder.resolve("broken.capnp"), "@0xb7e2f0a94c6d1358;\nstruct A { n @0 :Number; }");
        assertThatThrownBy(() -> CapnpDecoder.of(broken, "A", false)).hasMessageContaining("broken.capnp:2");
        Path text = Files.copy(schema, folder.resolve("schema.txt"));
        assertThatThrownBy(() -> CapnpDecoder.of(text, "Tree", false)).hasMessageContaining("not the output of");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aDamagedMessageGivesJsonOrAReason(boolean packed) throws IOException {
        var decoder = CapnpDecoder.of(schema, "Everything", packed);
        byte[] whole = encode("Everything", FULL, packed ? "--packed" : "--quiet");
        for (int length = 0; length < whole.length + 9; length++) {
            byte[] resized = Arrays.copyOf(whole, length);
            if (length != whole.length) {
                assertThatThrownBy(() -> decoder.toJson(resized)).isInstanceOf(IOException.class);
            }
        }
        var random = new Random(1);
        for (int round = 0; round < 3000; round++) {
            byte[] damaged = whole.clone();
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            byte[] json;
            try {
                json = decoder.toJson(damaged);
            } catch (IOException e) {
                assertThat(e.getMessage()).isNotBlank();
                continue;
            }
            assertThat(Json.parse(json).isObject()).isTrue();
        }
    }

    private static String json(String struct, boolean packed, byte[] message) throws IOException {
        return new String(CapnpDecoder.of(schema, struct, packed).toJson(message), StandardCharsets.UTF_8)
                .replace('"', '\'');
    }

    private static byte[] encode(String struct, String text, String option) throws IOException {
        return capnp(
                text,
                "convert",
                option.equals("--packed") ? "text:packed" : "text:binary",
                option.equals("--packed") ? "--quiet" : option,
                schema.toString(),
                struct);
    }

    private static byte[] capnp(String input, String... arguments) throws IOException {
        Process tool = new ProcessBuilder(
                        Stream.concat(Stream.of("capnp"), Stream.of(arguments)).toList())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try (OutputStream in = tool.getOutputStream()) {
            in.write(input.getBytes(StandardCharsets.UTF_8));
        }
        byte[] output = tool.getInputStream().readAllBytes();
        assertThat(tool.onExit().join().exitValue()).isZero();
        return output;
    }
}
