package dev.logbridge.compat.operation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logbridge.compat.support.Await;
import dev.logbridge.compat.support.Child;
import dev.logbridge.compat.support.EngineNode;
import dev.logbridge.compat.support.Launch;
import dev.logbridge.gateway.engine.EmbeddedEngine;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** An embedded engine in a process of its own, so that it outlives a gateway and can have a small disk to itself. */
final class EngineHost implements AutoCloseable {
    private static final String READY = "ready";

    private final Child host;
    private final Path disk;
    private final boolean hasOwnDisk;

    /** The disk is a tmpfs in a mount namespace of the host's own, where the system allows one. */
    EngineHost(Path folder) throws IOException {
        disk = Files.createDirectories(folder.resolve("disk"));
        List<String> onSmallDisk = List.of(
                "sh",
                "-c",
                "exec unshare -rm sh -c 'mount -t tmpfs -o size=512m tmpfs \"$0\" && exec \"$@\"' \"$0\" \"$@\"",
                disk.toString());
        Path log = folder.resolve("host.log");
        hasOwnDisk = new Child(joined(onSmallDisk, List.of("true")), log).awaitExit() == 0;
        List<String> java = Launch.javaCommand(EngineHost.class.getName(), disk.toString());
        host = new Child(hasOwnDisk ? joined(onSmallDisk, java) : java, log);
    }

    public static void main(String[] arguments) throws IOException {
        try (EmbeddedEngine engine = EmbeddedEngine.start(Path.of(arguments[0]))) {
            engine.setStallLimit(Duration.ofSeconds(12));
            System.out.println(engine.url().getPort() + " " + engine.password() + " " + READY);
            System.in.transferTo(OutputStream.nullOutputStream());
        }
    }

    int port() {
        return Integer.parseInt(announcement()[0]);
    }

    String password() {
        return announcement()[1];
    }

    private String[] announcement() {
        host.awaitOutput(READY);
        return host.output()
                .lines()
                .filter(line -> line.endsWith(READY))
                .findFirst()
                .orElseThrow()
                .split(" ");
    }

    String sql(String statement) {
        return EngineNode.sql(URI.create("http://127.0.0.1:" + port()), "logbridge", password(), statement);
    }

    ProcessHandle engine() {
        Await.until("an engine", () -> host.process().children().findAny().isPresent());
        return host.process().children().findAny().orElseThrow();
    }

    boolean hasOwnDisk() {
        return hasOwnDisk;
    }

    /** Takes all of the disk but so many bytes, and returns the file that has it. */
    Path fillDisk(long spared) throws IOException {
        assertThat(hasOwnDisk).as("the disk is the engine's own").isTrue();
        Path ballast = Path.of("/proc/" + host.process().pid() + "/root" + disk.toRealPath(), "ballast");
        try (FileChannel file = FileChannel.open(ballast, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            try {
                for (int mebibytes = 0; mebibytes <= 512; mebibytes++) {
                    file.write(ByteBuffer.allocate(1 << 20));
                }
                throw new IllegalStateException(ballast + " is not on the small disk");
            } catch (IOException _) {
                file.truncate(Math.max(0, file.size() - spared));
            }
        }
        return ballast;
    }

    private static List<String> joined(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    @Override
    public void close() {
        List<ProcessHandle> engines = host.process().children().toList();
        host.kill();
        engines.forEach(ProcessHandle::destroyForcibly);
    }
}
