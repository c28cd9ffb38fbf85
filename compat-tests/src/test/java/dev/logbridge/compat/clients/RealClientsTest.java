package dev.logbridge.compat.clients;

import static dev.logbridge.compat.clients.Programs.CLIENTS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logbridge.compat.support.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each client library runs the same errand in a process of its own, and prints what it understood of the replies. */
class RealClientsTest {
    private static final Path BUILD = CLIENTS.resolve("target");

    private static Programs programs;

    @BeforeAll
    static void prepare(@TempDir Path temporary) throws IOException {
        programs = new Programs(temporary);
        Files.createDirectories(BUILD);
    }

    @AfterAll
    static void stop() {
        programs.close();
    }

    @ParameterizedTest(name = "{0} against {2}")
    @CsvSource({
        "rest-high-level-6, HighLevel.java, 6.8.23",
        "rest-high-level-7, HighLevel.java, 7.10.2",
        "opensearch-java, OpenSearchApi.java, 7.10.2",
        "elasticsearch-java-8, JavaApi.java, 8.17.0",
        "elasticsearch-java-9, JavaApi.java, 9.0.0"
    })
    void java(String profile, String program, String version) throws Exception {
        Path classPath = BUILD.resolve(profile + ".classpath");
        if (isStale(classPath, "pom.xml")) {
            Files.deleteIfExists(classPath);
            programs.run(
                    CLIENTS,
                    "mvn",
                    "-q",
                    "-B",
                    "-P" + profile,
                    "dependency:build-classpath",
                    "-Dmdep.outputFile=" + classPath);
        }
        String output = programs.run(
                CLIENTS,
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                Files.readString(classPath),
                program,
                programs.gateway(version),
                Servers.uniqueName());
        assertThat(output).isEqualTo(Programs.ERRAND);
    }

    @Test
    void javaScript() throws Exception {
        for (String file : List.of("package.json", "client.js")) {
            Files.writeString(BUILD.resolve(file), Files.readString(CLIENTS.resolve(file)));
        }
        if (isStale(BUILD.resolve("package-lock.json"), "package.json")) {
            programs.run(BUILD, "npm", "install", "--ignore-scripts", "--no-audit", "--no-fund");
        }
        assertThat(programs.run(BUILD, "node", "client.js", programs.gateway("8.17.0"), Servers.uniqueName()))
                .isEqualTo(Programs.ERRAND);
    }

    private static boolean isStale(Path result, String source) {
        return result.toFile().lastModified() < CLIENTS.resolve(source).toFile().lastModified();
    }
}
