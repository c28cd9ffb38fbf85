package dev.logbridge.compat.cases;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs the case files. The properties {@code cases} and {@code case} are patterns that pick files and cases. */
class CasesTest {
    private static final Pattern FILES = Pattern.compile(System.getProperty("cases", ""));
    private static final Pattern CASES = Pattern.compile(System.getProperty("case", ""));

    @TestFactory
    Stream<DynamicNode> answersLikeElasticsearch() throws IOException {
        List<CaseFile> files = CaseFile.all().stream()
                .filter(file -> FILES.matcher(file.name()).find())
                .toList();
        assertThat(files).as("case files that match [%s]", FILES).isNotEmpty();
        return files.stream().map(file -> DynamicContainer.dynamicContainer(file.name(), tests(file)));
    }

    private static Stream<DynamicTest> tests(CaseFile file) {
        return Stream.of(file)
                .flatMap(lazily -> lazily.cases().propertyStream())
                .map(Map.Entry::getKey)
                .filter(name -> CASES.matcher(name).find())
                .map(name -> DynamicTest.dynamicTest(name, () -> file.run(name)))
                .onClose(file::unload);
    }
}
