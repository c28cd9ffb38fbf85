package dev.logbridge.compat.support;

import dev.logbridge.gateway.engine.EngineLibrary;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** The embedded engine as a server of its own, with the native port that a cluster needs. It ends with this JVM. */
public final class EngineNode implements AutoCloseable {
    public static final String USER = "logbridge";

    private static final String SERVER = """
            <clickhouse>
              <listen_host>127.0.0.1</listen_host>
              <http_port>%d</http_port>
              <tcp_port>%d</tcp_port>
              <users_config>users.xml</users_config>
              <timezone>UTC</timezone>
              <logger><console>1</console><level>warning</level><async>0</async></logger>
              <send_crash_reports><enabled>false</enabled></send_crash_reports>
              <keep_alive_timeout>120</keep_alive_timeout>
              <mark_cache_size>134217728</mark_cache_size>
              <uncompressed_cache_size>536870912</uncompressed_cache_size>
              <background_schedule_pool_size>16</background_schedule_pool_size>
              <database_atomic_delay_before_drop_table_sec>0</database_atomic_delay_before_drop_table_sec>
              %s
            </clickhouse>
            """;

    private static final String USERS = """
            <clickhouse>
              <profiles><default>
                <query_profiler_real_time_period_ns>0</query_profiler_real_time_period_ns>
                <query_profiler_cpu_time_period_ns>0</query_profiler_cpu_time_period_ns>
              </default></profiles>
              <users>
                <default>
                  <password></password><networks><ip>127.0.0.1</ip></networks><profile>default</profile>
                  <grants><query>GRANT SYSTEM LISTEN ON *.*</query></grants>
                </default>
                <%1$s>
                  <password>%2$s</password><networks><ip>127.0.0.1</ip></networks><profile>default</profile>
                </%1$s>
              </users>
            </clickhouse>
            """;

    private static final String START_UP = "SYSTEM START LISTEN TCP; SYSTEM START LISTEN HTTP;"
            + " SELECT sleepEachRow(3) FROM numbers(1000000000000)"
            + " SETTINGS max_block_size = 1, max_threads = 1, use_concurrency_control = 0 FORMAT Null";

    private final Path folder;
    private final String password;
    private final int httpPort = Server.freePort();
    private final int tcpPort = Server.freePort();
    private volatile Process process;
    private volatile boolean answered;
    private boolean stopped;

    /** @param settings further elements of the server's configuration */
    public EngineNode(Path folder, String password, String settings) throws IOException {
        this.folder = Files.createDirectories(folder).toAbsolutePath();
        this.password = password;
        Files.writeString(folder.resolve("config.xml"), SERVER.formatted(httpPort, tcpPort, settings));
        Files.writeString(folder.resolve("users.xml"), USERS.formatted(USER, password));
        process = spawn();
    }

    private Process spawn() throws IOException {
        List<String> command =
                Launch.java(List.of("-Xint", "-Xrs", "-Xmx16m", "-Xss16m"), System.getProperty("java.class.path"));
        command.addAll(List.of(
                "dev.logbridge.gateway.engine.EngineMain",
                EngineLibrary.locate().toString(),
                "engine.lock",
                "clickhouse",
                "--path=" + folder.resolve("store"),
                "--config-file=config.xml",
                "--log-level=warning",
                "--query=" + START_UP));
        var builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log().toFile()));
        builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        Process started = builder.start();
        started.onExit().thenRun(() -> revive(started));
        return started;
    }

    /** Unlike ClickHouse's server, the embedded engine can abort when a native connection is reset. */
    private synchronized void revive(Process ended) {
        try {
            if (!stopped && ended == process && answered) {
                process = spawn();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public EngineNode awaitReady() {
        Await.until("the engine in " + folder, () -> {
            if (!process.isAlive()) {
                throw new IllegalStateException("The engine ended; see " + log());
            }
            try {
                return new Backend(url()).send("GET", "/ping").succeeded();
            } catch (UncheckedIOException notListeningYet) {
                return false;
            }
        });
        answered = true;
        return this;
    }

    public URI url() {
        return URI.create("http://127.0.0.1:" + httpPort);
    }

    public String tcp() {
        return "127.0.0.1:" + tcpPort;
    }

    public Path store() {
        return folder.resolve("store");
    }

    public ProcessHandle process() {
        return process.toHandle();
    }

    /** The result, or the error, as text. */
    public String sql(String statement) {
        return sql(url(), USER, password, statement);
    }

    public static String sql(URI server, String user, String password, String statement) {
        String signIn = Base64.getEncoder().encodeToString((user + ":" + password).getBytes(StandardCharsets.UTF_8));
        byte[] reply = new Backend(server)
                .exchange(
                        "POST",
                        "/",
                        Map.of("Authorization", "Basic " + signIn),
                        statement.getBytes(StandardCharsets.UTF_8))
                .body();
        return new String(reply, StandardCharsets.UTF_8).strip();
    }

    public void restart() throws IOException {
        close();
        synchronized (this) {
            stopped = false;
            process = spawn();
        }
        awaitReady();
    }

    private Path log() {
        return folder.resolve("engine.log");
    }

    /** As {@code kill -9} does. */
    @Override
    public void close() {
        synchronized (this) {
            stopped = true;
        }
        process.destroyForcibly().onExit().join();
    }
}
