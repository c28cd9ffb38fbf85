package dev.logbridge.gateway.engine;

import dev.logbridge.gateway.StartupException;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The engine's files, in a folder that only their owner can enter and only one gateway can hold. */
final class EngineFolder implements AutoCloseable {
    /** Closing any channel to a file drops this process's lock on it, so a second holder must never open one. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rwx------");

    private static final String SERVER = """
            <clickhouse>
              <listen_host>127.0.0.1</listen_host>
              <http_port>%d</http_port>
              <users_config>users.xml</users_config>
              <timezone>UTC</timezone>
              <logger><console>1</console><level>warning</level><async>0</async></logger>
              <keep_alive_timeout>120</keep_alive_timeout>
              <max_keep_alive_requests>1000000</max_keep_alive_requests>
              <max_server_memory_usage_to_ram_ratio>0.6</max_server_memory_usage_to_ram_ratio>
              <mark_cache_size>536870912</mark_cache_size>
              <uncompressed_cache_size>2147483648</uncompressed_cache_size>
              <cache_size_to_ram_max_ratio>0.15</cache_size_to_ram_max_ratio>
              <background_schedule_pool_size>16</background_schedule_pool_size>
              <!-- Each table would poll for streaming queries several times a second, and none is ever sent. -->
              <background_streaming_processing_pool_thread_sleep_seconds_if_nothing_to_do>600</background_streaming_processing_pool_thread_sleep_seconds_if_nothing_to_do>
              <background_streaming_processing_pool_task_sleep_seconds_when_no_work_max>86400</background_streaming_processing_pool_task_sleep_seconds_when_no_work_max>
              <background_streaming_processing_pool_task_sleep_seconds_when_no_work_random_part>600</background_streaming_processing_pool_task_sleep_seconds_when_no_work_random_part>
              <max_table_size_to_drop>0</max_table_size_to_drop>
              <max_partition_size_to_drop>0</max_partition_size_to_drop>
              <database_atomic_delay_before_drop_table_sec>0</database_atomic_delay_before_drop_table_sec>
              <backups><allowed_path>%s</allowed_path></backups>
              %s
            </clickhouse>
            """;

    private static final String SYSTEM_LOGS = """
            <query_log><database>system</database><table>query_log</table></query_log>
            <part_log><database>system</database><table>part_log</table></part_log>
            """;

    /** Start-up statements run as "default", which can have no password. So it may do nothing but listen, and those two statements use up its quota. */
    private static final String USERS = """
            <clickhouse>
              <profiles>
                <default>
                  <async_insert>0</async_insert>
                  <query_profiler_real_time_period_ns>0</query_profiler_real_time_period_ns>
                  <query_profiler_cpu_time_period_ns>0</query_profiler_cpu_time_period_ns>
                  <memory_profiler_step>0</memory_profiler_step>
                </default>
                %3$s
              </profiles>
              <quotas>
                <default/>
                <start_up><interval><duration>2000000000</duration><queries>2</queries></interval></start_up>
              </quotas>
              <users>
                <default>
                  <password></password>
                  <networks><ip>127.0.0.1</ip></networks>
                  <profile>default</profile>
                  <quota>start_up</quota>
                  <grants><query>GRANT SYSTEM LISTEN ON *.*</query></grants>
                </default>
                <%1$s>
                  <password_sha256_hex>%2$s</password_sha256_hex>
                  <networks><ip>127.0.0.1</ip></networks>
                  <profile>default</profile>
                  <quota>default</quota>
                </%1$s>
                %4$s
              </users>
            </clickhouse>
            """;

    private final Path root;
    private final FileChannel lock;

    private EngineFolder(Path root, FileChannel lock) {
        this.root = root;
        this.lock = lock;
    }

    static EngineFolder acquire(Path data) throws IOException {
        Path root = Files.createDirectories(data.resolve("engine")).toRealPath();
        Files.setPosixFilePermissions(root, OWNER_ONLY);
        if (!HELD.add(root)) {
            throw inUse(data);
        }
        try {
            var lock =
                    FileChannel.open(root.resolve("gateway.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (lock.tryLock() == null) {
                lock.close();
                throw inUse(data);
            }
            Files.deleteIfExists(root.resolve("engine.log"));
            return new EngineFolder(root, lock);
        } catch (IOException | OverlappingFileLockException | StartupException e) {
            HELD.remove(root);
            throw e;
        }
    }

    private static StartupException inUse(Path data) {
        return new StartupException("The data folder " + data
                + " is in use by another Logbridge. Stop that one, or choose another --data.");
    }

    void configure(URI url, String user, String password, boolean systemLogs, Path backups, Visitors visitors)
            throws IOException {
        if (!Files.isDirectory(backups)) {
            Files.setPosixFilePermissions(Files.createDirectories(backups), OWNER_ONLY);
        }
        String escaped = backups.toRealPath()
                .toString()
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
        Files.writeString(
                root.resolve("config.xml"), SERVER.formatted(url.getPort(), escaped, systemLogs ? SYSTEM_LOGS : ""));
        Files.writeString(
                root.resolve("users.xml"), USERS.formatted(user, sha256(password), Visitors.PROFILE, visitors.users()));
        Files.writeString(root.resolve("curlrc"), "url = %s%nuser = %s:%s%nsilent%n".formatted(url, user, password));
    }

    private static String sha256(String text) {
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    Path root() {
        return root;
    }

    Path log() {
        return root.resolve("engine.log");
    }

    @Override
    public void close() throws IOException {
        lock.close();
        HELD.remove(root);
    }
}
