package dev.logbridge.compat.rest;

import dev.logbridge.compat.support.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A file in {@code fixtures/rest-tests} with one failing test a line: its name, a tab, and the reason. */
final class FailureList {
    /** Starts the reason of a test that passes or fails by timing. It stays listed when it happens to pass. */
    private static final String BY_TIMING = "By timing:";

    private final Path file;
    private final Map<String, String> reasons = new TreeMap<>();

    FailureList(String name) throws IOException {
        file = Project.root().resolve("fixtures/rest-tests").resolve(name);
        Files.readAllLines(file).stream()
                .map(line -> line.split("\t", 2))
                .forEach(line -> reasons.put(line[0], line[1]));
    }

    boolean contains(String test) {
        return reasons.containsKey(test);
    }

    /** Changes only the lines of the tests that ran. */
    void rewrite(Map<String, Optional<String>> outcomes) throws IOException {
        outcomes.forEach((test, failure) -> reasons.compute(
                test, (_, old) -> old != null && old.startsWith(BY_TIMING) ? old : failure.orElse(null)));
        Files.write(
                file,
                reasons.entrySet().stream()
                        .map(line -> line.getKey() + "\t" + line.getValue())
                        .toList());
    }
}
