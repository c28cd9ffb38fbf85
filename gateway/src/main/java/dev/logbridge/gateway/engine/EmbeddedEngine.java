package dev.logbridge.gateway.engine;

import dev.logbridge.gateway.StartupException;
import dev.logbridge.gateway.config.Config;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A ClickHouse server in a child process. It is restarted on the same address if it dies or hangs, and dies with its parent. */
public final class EmbeddedEngine implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EmbeddedEngine.class);
    static final String USER = "logbridge";
    private static final Duration START_TIMEOUT = Duration.ofMinutes(10);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    private static final Duration PING_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration STALL_LIMIT = Duration.ofSeconds(60);

    /** The server lives as long as its start-up statements, so the second never ends. It needs no grant. */
    private static final String START_UP = "SYSTEM START LISTEN HTTP;"
            + " SELECT sleepEachRow(3) FROM numbers(1000000000000)"
            + " SETTINGS max_block_size = 1, max_threads = 1, use_concurrency_control = 0 FORMAT Null";

    private final EngineFolder folder;
    private final Path library;
    private final URI url;
    private final String password;
    private final Thread supervisor =
            Thread.ofPlatform().daemon().name("engine").unstarted(this::supervise);
    private volatile Process process;
    private volatile Duration stallLimit = STALL_LIMIT;

    private EmbeddedEngine(EngineFolder folder, Path library, Config.Engine settings, Path backups, Visitors visitors)
            throws IOException {
        this.folder = folder;
        this.library = library;
        this.url = URI.create("http://127.0.0.1:" + freePort(visitors.port()));
        byte[] secret = new byte[24];
        new SecureRandom().nextBytes(secret);
        this.password = HexFormat.of().formatHex(secret);
        folder.configure(url, USER, password, settings.systemLogs(), backups, visitors);
        this.process = spawn();
    }

    public static EmbeddedEngine start(Path data) {
        return start(data, new Config.Engine(null, false, null));
    }

    public static EmbeddedEngine start(Path data, Config.Engine settings) {
        return start(data, settings, Visitors.NONE);
    }

    /** Returns once the engine answers. */
    public static EmbeddedEngine start(Path data, Config.Engine settings, Visitors visitors) {
        Path file = EngineLibrary.require(Objects.requireNonNullElseGet(settings.library(), EngineLibrary::locate));
        Path backups = Objects.requireNonNullElse(settings.backups(), data.resolve("backups"));
        if (!WriteGuard.isAvailable()) {
            LOG.warn("On this platform a full disk can damage the embedded engine's data. Prefer --clickhouse URL.");
        }
        try {
            EngineFolder folder = EngineFolder.acquire(data);
            EmbeddedEngine engine = null;
            try {
                engine = new EmbeddedEngine(folder, file, settings, backups, visitors);
                engine.awaitReady();
                engine.supervisor.start();
                return engine;
            } catch (IOException | InterruptedException | RuntimeException e) {
                if (engine != null) {
                    engine.stopProcess();
                }
                folder.close();
                throw e;
            }
        } catch (IOException e) {
            throw new StartupException("Cannot use the data folder " + data + ": " + e, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StartupException("Interrupted while the engine was starting", e);
        }
    }

    public URI url() {
        return url;
    }

    public String user() {
        return USER;
    }

    /** New at every start of the gateway. */
    public String password() {
        return password;
    }

    /** The current child, for measuring it. */
    public ProcessHandle process() {
        return process.toHandle();
    }

    /** How long the engine may leave every ping unanswered before it is restarted. */
    public void setStallLimit(Duration limit) {
        stallLimit = limit;
    }

    /** A port that is asked for is tried too, or whatever has it would be taken for the engine and sent its password. */
    private static int freePort(int wanted) throws IOException {
        try (var socket = new ServerSocket(wanted, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (BindException e) {
            throw new StartupException(
                    "The engine cannot listen on port " + wanted + " (" + e.getMessage()
                            + "). Choose another sql_views.port.",
                    e);
        }
    }

    private Process spawn() throws IOException {
        Path root = folder.root();
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xint",
                        "-Xrs",
                        "-Xmx16m",
                        "-Xss16m",
                        "-XX:+UseSerialGC",
                        "-XX:-UsePerfData",
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        ownClassPath(),
                        EngineMain.class.getName(),
                        library.toString(),
                        "engine.lock",
                        "clickhouse",
                        "--path=" + root.resolve("store"),
                        "--config-file=config.xml",
                        "--log-level=warning",
                        "--query=" + START_UP)
                .directory(root.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.log().toFile()))
                .start();
    }

    private static String ownClassPath() {
        try {
            return Path.of(EngineMain.class
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString();
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    private void awaitReady() throws IOException, InterruptedException {
        long deadline = System.nanoTime() + START_TIMEOUT.toNanos();
        while (!answers()) {
            if (process.waitFor(20, TimeUnit.MILLISECONDS) || System.nanoTime() > deadline) {
                String log = new String(Files.readAllBytes(folder.log()), StandardCharsets.UTF_8).strip();
                throw new StartupException("The embedded engine did not start. The end of " + folder.log() + ":\n"
                        + log.substring(Math.max(0, log.length() - 2000)));
            }
        }
    }

    private boolean answers() {
        try {
            var connection = (HttpURLConnection) url.resolve("/ping").toURL().openConnection(Proxy.NO_PROXY);
            connection.setConnectTimeout(1000);
            connection.setReadTimeout((int) PING_TIMEOUT.toMillis());
            try (var reply = connection.getInputStream()) {
                return reply.readAllBytes().length > 0;
            } finally {
                connection.disconnect();
            }
        } catch (IOException _) {
            return false;
        }
    }

    private void supervise() {
        Duration pause = Duration.ZERO;
        try {
            while (true) {
                LOG.error("The engine exited with status {}; restarting it. See {}", awaitDeathOrStall(), folder.log());
                Thread.sleep(pause);
                try {
                    process = spawn();
                    awaitReady();
                    pause = Duration.ofMillis(200);
                } catch (IOException | StartupException e) {
                    LOG.error("The engine did not restart: {}", e.getMessage());
                    process.destroyForcibly();
                    pause = Collections.min(List.of(pause.multipliedBy(2).plusSeconds(1), LONGEST_PAUSE));
                }
            }
        } catch (InterruptedException _) {
            LOG.debug("No longer watching the engine");
        }
    }

    /** Counts pings and not time, so that a machine that was suspended does not look like a stalled engine. */
    private int awaitDeathOrStall() throws InterruptedException {
        int missed = 0;
        while (!process.waitFor(1, TimeUnit.SECONDS)) {
            missed = answers() ? 0 : missed + 1;
            if (PING_TIMEOUT.plusSeconds(1).multipliedBy(missed).compareTo(stallLimit) >= 0) {
                LOG.error("The engine has not answered {} pings in a row; ending it", missed);
                process.destroyForcibly();
            }
        }
        return process.exitValue();
    }

    private void stopProcess() throws IOException {
        process.getOutputStream().close();
        process.onExit().completeOnTimeout(process, 10, TimeUnit.SECONDS).join();
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        supervisor.interrupt();
        try (folder) {
            try {
                supervisor.join();
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
            stopProcess();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
