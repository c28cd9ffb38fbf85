package dev.logbridge.compat.support;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Stream;

/** Places in the source tree. */
public final class Project {
    private Project() {}

    /** Found from the compiled classes, so the working directory does not matter. */
    public static Path root() {
        Path classes = Path.of(URI.create(Project.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString()));
        return Stream.iterate(classes, Objects::nonNull, Path::getParent)
                .filter(folder -> Files.isDirectory(folder.resolve("compat-tests/reference")))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("No Logbridge source tree above " + classes));
    }

    /** Recorded requests and sample data that are kept beside the project, and may be absent. */
    public static Path shared() {
        return root().resolveSibling("shared");
    }

    public static void deleteTree(Path folder) throws IOException {
        if (Files.exists(folder)) {
            try (Stream<Path> paths = Files.walk(folder)) {
                for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        }
    }
}
