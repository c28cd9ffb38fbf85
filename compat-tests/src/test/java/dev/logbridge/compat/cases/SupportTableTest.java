package dev.logbridge.compat.cases;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.compat.support.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Each feature in the support table must be used by a case of the kind that its row claims. */
class SupportTableTest {
    private static final Pattern FEATURE = Pattern.compile("`([^`]+)`");

    @TestFactory
    Stream<DynamicTest> everyRowHasItsCases() throws IOException {
        Map<String, CaseFile> files = CaseFile.all().stream().collect(Collectors.toMap(CaseFile::name, file -> file));
        List<String[]> rows = Files.readAllLines(Project.root().resolve("docs/support.md")).stream()
                .filter(line -> line.startsWith("| "))
                .skip(2)
                .map(line -> line.substring(2).split(" \\| ?"))
                .toList();
        assertThat(rows).isNotEmpty();
        return rows.stream()
                .map(row -> DynamicTest.dynamicTest(row[0] + ": " + row[1], () -> {
                    assertThat(files).containsKey(row[4]);
                    assertThat(row[2])
                            .isIn(row[3].equals("refusal") ? List.of("refused") : List.of("supported", "differs"));
                    check(files.get(row[4]), row[3], row[1], row[0].equals("Field type"));
                }));
    }

    private static void check(CaseFile file, String check, String features, boolean inMappings) {
        List<JsonNode> steps = file.cases()
                .valueStream()
                .flatMap(example -> example.has("steps") ? example.get("steps").valueStream() : Stream.of(example))
                .filter(step -> checkOf(file, step).equals(check))
                .toList();
        assertThat(steps)
                .as("cases in %s checked against %s", file.name(), check)
                .isNotEmpty();
        String used = steps.stream()
                        .map(step -> step.path("path") + " " + step.path("body"))
                        .collect(Collectors.joining())
                + (inMappings ? file.datasets().values() : "");
        assertThat(FEATURE.matcher(features).results().map(found -> found.group(1)))
                .filteredOn(feature -> !Pattern.compile("[\"/?&]" + Pattern.quote(feature) + "[\"/?=&]")
                        .matcher(used)
                        .find())
                .as("features that no such case in %s uses", file.name())
                .isEmpty();
    }

    private static String checkOf(CaseFile file, JsonNode step) {
        if (step.has("refused")) {
            return "refusal";
        }
        if (step.has("expect") || step.has("status") || !file.hasReference()) {
            return "expected values";
        }
        return step.has("reference") ? "an equivalent request" : "7.10.2";
    }
}
