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
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs client programs, and keeps a gateway for each version that they want. */
final class Programs implements AutoCloseable {
    static final Path CLIENTS = Project.root().resolve("compat-tests/clients");

    /** What each library's program prints of the replies to the same errand. */
    static final String ERRAND = """
            bulk errors false
            web 10 14.5
            db 5 22.0
            scrolled 25
            404 index_not_found_exception
            """;

    private final Path folder;
    private final Map<String, Server> gateways = new HashMap<>();

    Programs(Path folder) {
        this.folder = folder;
    }

    String gateway(String version) throws IOException, InterruptedException {
        if (version.equals("7.10.2")) {
            return Servers.logbridge().url().toString();
        }
        if (!gateways.containsKey(version)) {
            gateways.put(
                    version, Launch.logbridge(folder.resolve(version), Launch.LIGHT_JVM, "es_version: " + version));
        }
        return gateways.get(version).backend().url().toString();
    }

    String run(Path directory, String... command) throws IOException, InterruptedException {
        return run(new ProcessBuilder(command).directory(directory.toFile()));
    }

    /** Returns what the program printed, once it has succeeded. */
    String run(ProcessBuilder command) throws IOException, InterruptedException {
        Path out = folder.resolve("out");
        Path err = folder.resolve("err");
        Process process =
                command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
        process.waitFor(10, TimeUnit.MINUTES);
        assertThat(process.destroyForcibly().waitFor())
                .withFailMessage(
                        "%s failed:%n%s%s", command.command().getFirst(), Files.readString(out), Files.readString(err))
                .isZero();
        return Files.readString(out);
    }

    @Override
    public void close() {
        gateways.values().forEach(Server::close);
    }
}
