package dev.logbridge.compat.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Project;
import dev.logbridge.compat.support.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** No input to our parsers gives a 5xx or a hang. */
class FuzzTest {
    /** Jazzer's detectors would take the gateway's own engine, and users' regular expressions, for attacks. */
    private static final String DETECTORS = Stream.of(
                    "ServerSideRequestForgery",
                    "RegexInjection",
                    "RegexRoadblocks",
                    "ReflectiveCall",
                    "OsCommandInjection",
                    "FilePathTraversal",
                    "UnsafeSanitizer")
            .map(name -> "com.code_intelligence.jazzer.sanitizers." + name)
            .collect(Collectors.joining(":"));

    private static Stream<byte[]> randomInputs() {
        var random = new Random(Long.getLong("seed", 1));
        return Stream.generate(() -> {
            byte[] input = new byte[5 + random.nextInt(20)];
            random.nextBytes(input);
            return input;
        });
    }

    @Test
    void seededInputsFindNoFault() throws IOException {
        Backend backend = Servers.logbridge();
        String index = Servers.uniqueName();
        try {
            var requests = new FuzzedRequests(backend, index, 8);
            assertThat(randomInputs()
                            .limit(Integer.getInteger("requests", 500))
                            .flatMap(input -> requests.attempt(input).stream()))
                    .isEmpty();
        } finally {
            backend.send("DELETE", "/" + index + "*");
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "fuzz", matches = "\\d+")
    void jazzerFindsNoFault() throws IOException, InterruptedException {
        Path folder = Project.root().resolve("compat-tests/target/fuzz");
        Project.deleteTree(folder.resolve("data"));
        Files.createDirectories(folder.resolve("corpus"));
        for (byte[] input : randomInputs().limit(100).toList()) {
            Files.write(folder.resolve("corpus/" + HexFormat.of().formatHex(input)), input);
        }
        Path findings = Files.writeString(folder.resolve(JazzerTarget.FINDINGS), "");
        Path log = folder.resolve("jazzer.log");
        Process jazzer = new ProcessBuilder(List.of(
                        System.getProperty("java.home") + "/bin/java",
                        "-Xmx1g",
                        "-XX:+UseSerialGC",
                        "-XX:-OmitStackTraceInFastThrow",
                        "-XX:+EnableDynamicAgentLoading",
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + JazzerTarget.class.getName(),
                        "--instrumentation_includes=dev.logbridge.dsl.**:dev.logbridge.translator.**",
                        "--custom_hook_includes=dev.logbridge.dsl.**:dev.logbridge.translator.**",
                        "--disabled_hooks=" + DETECTORS,
                        "-max_total_time=" + System.getProperty("fuzz"),
                        "-timeout=60",
                        "-report_slow_units=5",
                        "-max_len=64",
                        "corpus"))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        int status = jazzer.waitFor();
        assertThat(Files.readString(findings)).isEmpty();
        assertThat(status).as("Jazzer's exit status; see " + log).isZero();
    }
}
