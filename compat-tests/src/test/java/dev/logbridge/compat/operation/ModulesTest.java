package dev.logbridge.compat.operation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logbridge.compat.support.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds each module to its one job: what it may depend on, and what it must never see. */
class ModulesTest {
    private static final Pattern OWN_DEPENDENCY =
            Pattern.compile("<dependency>\\s*<groupId>dev\\.logbridge</groupId>\\s*<artifactId>([^<]+)<");

    @ParameterizedTest
    @CsvSource({"es-dsl,''", "platform,''", "translator,es-dsl platform", "gateway,translator", "compat-tests,gateway"})
    void dependsOnlyOn(String module, String allowed) throws IOException {
        String pom = Files.readString(Project.root().resolve(module).resolve("pom.xml"));
        assertThat(OWN_DEPENDENCY
                        .matcher(pom)
                        .results()
                        .map(found -> found.group(1))
                        .sorted()
                        .collect(Collectors.joining(" ")))
                .isEqualTo(allowed);
    }

    @ParameterizedTest
    @CsvSource({
        "es-dsl,io.netty|com.clickhouse|java.sql|java.net.http",
        "platform,io.netty",
        "translator,io.netty|com.clickhouse|java.sql|java.net.http|dev.logbridge.platform.(sql|plan|clickhouse)",
        "gateway,com.clickhouse|java.sql|dev.logbridge.platform.(sql|plan|clickhouse)",
        "compat-tests,com.clickhouse|dev.logbridge.(platform|translator)"
    })
    void neverSees(String module, String packages) throws IOException {
        Pattern forbidden = Pattern.compile("\\b(" + packages + ")\\.");
        try (Stream<Path> files = Files.walk(Project.root().resolve(module).resolve("src/main/java"))) {
            List<Path> sources = files.filter(Files::isRegularFile).toList();
            assertThat(sources).isNotEmpty();
            for (Path source : sources) {
                assertThat(Files.readAllLines(source).stream().filter(forbidden.asPredicate()))
                        .as(source.toString())
                        .isEmpty();
            }
        }
    }
}
