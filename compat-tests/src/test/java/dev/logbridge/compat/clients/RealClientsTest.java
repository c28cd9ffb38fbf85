package dev.logbridge.compat.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logbridge.compat.support.Launch;
import dev.logbridge.compat.support.Project;
import dev.logbridge.compat.support.Server;
import dev.logbridge.compat.support.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each client library runs the same errand in a process of its own, and prints what it understood of the replies. */
class RealClientsTest {
    private static final Path CLIENTS = Project.root().resolve("compat-tests/clients");
    private static final Path BUILD = CLIENTS.resolve("target");
    private static final Map<String, Server> GATEWAYS = new HashMap<>();
    private static final String EXPECTED = """
            bulk errors false
            web 10 14.5
            db 5 22.0
            scrolled 25
            404 index_not_found_exception
            """;

    private static Path folder;

    @BeforeAll
    static void prepare(@TempDir Path temporary) throws IOException {
        folder = temporary;
        Files.createDirectories(BUILD);
    }

    @AfterAll
    static void stop() {
        GATEWAYS.values().forEach(Server::close);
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
            run(
                    CLIENTS,
                    "mvn",
                    "-q",
                    "-B",
                    "-P" + profile,
                    "dependency:build-classpath",
                    "-Dmdep.outputFile=" + classPath);
        }
        String output = run(
                CLIENTS,
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                Files.readString(classPath),
                program,
                gateway(version),
                Servers.uniqueName());
        assertThat(output).isEqualTo(EXPECTED);
    }

    @Test
    void javaScript() throws Exception {
        for (String file : List.of("package.json", "client.js")) {
            Files.writeString(BUILD.resolve(file), Files.readString(CLIENTS.resolve(file)));
        }
        if (isStale(BUILD.resolve("package-lock.json"), "package.json")) {
            run(BUILD, "npm", "install", "--ignore-scripts", "--no-audit", "--no-fund");
        }
        assertThat(run(BUILD, "node", "client.js", gateway("8.17.0"), Servers.uniqueName()))
                .isEqualTo(EXPECTED);
    }

    private static boolean isStale(Path result, String source) {
        return result.toFile().lastModified() < CLIENTS.resolve(source).toFile().lastModified();
    }

    private static String gateway(String version) throws IOException, InterruptedException {
        if (version.equals("7.10.2")) {
            return Servers.logbridge().url().toString();
        }
        if (!GATEWAYS.containsKey(version)) {
            GATEWAYS.put(
                    version, Launch.logbridge(folder.resolve(version), Launch.LIGHT_JVM, "es_version: " + version));
        }
        return GATEWAYS.get(version).backend().url().toString();
    }

    private static String run(Path directory, String... command) throws IOException, InterruptedException {
        Path out = folder.resolve("out");
        Path err = folder.resolve("err");
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        process.waitFor(10, TimeUnit.MINUTES);
        assertThat(process.destroyForcibly().waitFor())
                .withFailMessage("%s failed:%n%s%s", command[0], Files.readString(out), Files.readString(err))
                .isZero();
        return Files.readString(out);
    }
}
