package dev.logbridge.compat.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A process that writes to a log, and is killed when this JVM ends at the latest. */
public final class Child implements AutoCloseable {
    private final Process process;
    private final Path log;

    public Child(List<String> command, Path log) throws IOException {
        this.log = log;
        Files.createDirectories(log.toAbsolutePath().resolveSibling("."));
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    }

    public ProcessHandle process() {
        return process.toHandle();
    }

    public String output() {
        try {
            return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void awaitOutput(String text) {
        Await.until("[" + text + "] in " + log, () -> {
            boolean alive = process.isAlive();
            if (output().contains(text)) {
                return true;
            }
            if (!alive) {
                throw new IllegalStateException("The process ended:\n" + output());
            }
            return false;
        });
    }

    public int awaitExit() {
        return process.onExit().orTimeout(3, TimeUnit.MINUTES).join().exitValue();
    }

    /** As {@code kill -9} does. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().completeOnTimeout(process, 30, TimeUnit.SECONDS).join();
        kill();
    }
}
