package dev.logbridge.gateway.engine;

import dev.logbridge.gateway.StartupException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Finds chDB's shared library. */
public final class EngineLibrary {
    /** The launcher fetches this release into a folder of this name. */
    private static final String CACHE_FOLDER = "logbridge/chdb-26.7.3-stable.1";

    private static final String VARIABLE = "LOGBRIDGE_ENGINE_LIBRARY";

    private EngineLibrary() {}

    /** The file that {@code LOGBRIDGE_ENGINE_LIBRARY} names, or else the copy in the user's cache. */
    public static Path locate() {
        return variable(VARIABLE)
                .orElseGet(() -> variable("XDG_CACHE_HOME")
                        .orElseGet(() -> variable("HOME")
                                .orElseGet(() -> Path.of(System.getProperty("user.home")))
                                .resolve(".cache"))
                        .resolve(CACHE_FOLDER)
                        .resolve("libchdb.so"));
    }

    static Path require(Path library) {
        if (!Files.isRegularFile(library)) {
            throw new StartupException("The embedded engine is not at " + library + ". Fetch it with"
                    + " `./logbridge engine`, set " + VARIABLE + " to a libchdb.so, or use --clickhouse URL.");
        }
        return library.toAbsolutePath();
    }

    private static Optional<Path> variable(String name) {
        return Optional.ofNullable(System.getenv(name))
                .filter(value -> !value.isEmpty())
                .map(Path::of);
    }
}
