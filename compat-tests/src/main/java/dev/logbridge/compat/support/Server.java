package dev.logbridge.compat.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A server in a process of its own, on loopback. It is stopped when this JVM ends, at the latest. */
public final class Server implements AutoCloseable {
    private static final Duration START_LIMIT = Duration.ofMinutes(3);
    private static final Duration STOP_LIMIT = Duration.ofSeconds(60);

    private final Process process;
    private final Backend backend;
    private final Duration startUp;

    private Server(Process process, Backend backend, Duration startUp) {
        this.process = process;
        this.backend = backend;
        this.startUp = startUp;
    }

    public static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    static Server start(ProcessBuilder command, int port, Path log) throws IOException, InterruptedException {
        var backend = new Backend(URI.create("http://127.0.0.1:" + port));
        long started = System.nanoTime();
        Process process =
                command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(process)));
        while (!isReady(backend)) {
            if (!process.isAlive() || System.nanoTime() - started > START_LIMIT.toNanos()) {
                stop(process);
                throw new IOException("The server did not start:\n" + Files.readString(log));
            }
            Thread.sleep(50);
        }
        return new Server(process, backend, Duration.ofNanos(System.nanoTime() - started));
    }

    private static boolean isReady(Backend backend) {
        try {
            return backend.send("GET", "/_cluster/health?wait_for_status=yellow")
                    .succeeded();
        } catch (UncheckedIOException notListeningYet) {
            return false;
        }
    }

    public Backend backend() {
        return backend;
    }

    public ProcessHandle process() {
        return process.toHandle();
    }

    /** From launch to the first healthy reply. */
    public Duration startUp() {
        return startUp;
    }

    /** The CPU time so far of the process and its children, such as the engine. */
    public Duration cpuTime() {
        return family(process).stream()
                .map(member -> member.info().totalCpuDuration().orElse(Duration.ZERO))
                .reduce(Duration.ZERO, Duration::plus);
    }

    /** The most that the process and each of its children have had resident, added up. */
    public double peakMebibytes() {
        double kibibytes = 0;
        for (ProcessHandle member : family(process)) {
            try (Stream<String> status = Files.lines(Path.of("/proc", String.valueOf(member.pid()), "status"))) {
                kibibytes += status.filter(line -> line.startsWith("VmHWM:"))
                        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                        .sum();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return kibibytes / 1024;
    }

    /** Ends the process and its children with no chance to clean up, as {@code kill -9} does. */
    public void kill() {
        List<ProcessHandle> family = family(process);
        family.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }

    @Override
    public void close() {
        stop(process);
    }

    private static void stop(Process process) {
        List<ProcessHandle> family = family(process);
        process.destroy();
        process.onExit()
                .completeOnTimeout(process, STOP_LIMIT.toSeconds(), TimeUnit.SECONDS)
                .join();
        family.forEach(ProcessHandle::destroyForcibly);
    }

    private static List<ProcessHandle> family(Process process) {
        return Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .toList();
    }
}
