package dev.logbridge.platform.clickhouse;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.insert.InsertSettings;
import com.clickhouse.client.api.query.QueryResponse;
import com.clickhouse.client.api.query.QuerySettings;
import com.clickhouse.data.ClickHouseFormat;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.PlatformSettings;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.sql.Select;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.sql.SqlRenderer;
import dev.logbridge.platform.tenant.Headroom;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends statements to one database of a ClickHouse server. Failures are {@link PlatformException}s. */
public final class ClickHouse implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ClickHouse.class);
    private static final int MAX_STATEMENT_BYTES = 64 << 20;

    /** What the platform's statements rely on, whatever the server's own defaults are. */
    private static final Map<String, String> QUERY_SETTINGS = Map.ofEntries(
            Map.entry("max_query_size", Integer.toString(MAX_STATEMENT_BYTES)),
            Map.entry("max_ast_elements", "5000000"),
            Map.entry("max_expanded_ast_elements", "5000000"),
            Map.entry("enable_positional_arguments", "0"),
            Map.entry("use_skip_indexes", "1"),
            // The rewritten form misses empty strings in dictionary-coded arrays.
            Map.entry("optimize_rewrite_array_exists_to_has", "0"),
            // Buffering on the server turns an error half-way through a result into a plain error reply.
            Map.entry("wait_end_of_query", "1"),
            Map.entry("buffer_size", Integer.toString(64 << 20)),
            // Dashboards read the same recent columns again and again, and most of a scan is decompression.
            Map.entry("use_uncompressed_cache", "1"),
            Map.entry("merge_tree_max_rows_to_use_cache", "20000000"),
            Map.entry("merge_tree_max_bytes_to_use_cache", Long.toString(200L << 30)),
            // Each of these costs a short statement more than it can save.
            Map.entry("local_filesystem_read_method", "pread"),
            Map.entry("compile_expressions", "0"),
            Map.entry("compile_aggregate_expressions", "0"),
            Map.entry("compile_sort_description", "0"),
            Map.entry("optimize_use_projections", "0"),
            Map.entry("use_statistics", "0"),
            Map.entry("optimize_extract_common_expressions", "0"),
            Map.entry("optimize_and_compare_chain", "0"),
            Map.entry("log_processors_profiles", "0"),
            Map.entry("use_query_condition_cache", "0"));

    private final PlatformSettings access;
    private final Map<URI, Client> clients = new ConcurrentHashMap<>();
    private final String database;
    private volatile URI server;
    private volatile @Nullable String insertsForbidden;
    private volatile @Nullable String insertGuard;
    private volatile Map<String, String> extraSettings = Map.of();
    private volatile Runnable precondition = () -> {};
    private volatile CompletableFuture<Void> insertsMayBegin = CompletableFuture.completedFuture(null);
    private volatile boolean closed;

    /** Writes an insert's body. It may be called again, and must then write the same. */
    @FunctionalInterface
    public interface Body {
        void writeTo(OutputStream out) throws IOException;
    }

    public ClickHouse(PlatformSettings settings) {
        database = new Sql.Name(settings.database()).name();
        access = settings;
        server = settings.server();
    }

    private Client client() {
        if (closed) {
            throw new PlatformException(PlatformException.Kind.UNAVAILABLE, "the store has been closed");
        }
        precondition.run();
        return clients.computeIfAbsent(server, this::connect);
    }

    private Client connect(URI address) {
        return new Client.Builder()
                .addEndpoint(address.toString())
                .setUsername(access.user())
                .setPassword(access.password())
                .setDefaultDatabase(database)
                .compressServerResponse(false)
                .compressClientRequest(false)
                .useAsyncRequests(false)
                .setMaxRetries(0)
                .setMaxConnections(64)
                .setKeepAliveTimeout(2, ChronoUnit.SECONDS)
                .setConnectionRequestTimeout(2, ChronoUnit.MINUTES)
                .setConnectTimeout(5, ChronoUnit.SECONDS)
                .setSocketTimeout(10, ChronoUnit.MINUTES)
                .setSocketTcpNodelay(true)
                .setClientNetworkBufferSize(16 << 10)
                .build();
    }

    public String database() {
        return database;
    }

    /** Later statements go to this server. Those under way finish where they are. */
    public void moveTo(URI address) {
        server = address;
    }

    /** @param check runs before each later statement, and may refuse it */
    public void prepareStatements(Map<String, String> settings, Runnable check) {
        extraSettings = Map.copyOf(settings);
        precondition = check;
    }

    /** Later inserts take place only under this condition, which the server judges and which throws if it fails. */
    public void guardInserts(String condition) {
        insertGuard = condition;
    }

    /** Breaks off the statements under way. */
    public void disconnect() {
        clients.keySet().stream().map(clients::remove).filter(Objects::nonNull).forEach(Client::close);
    }

    /** For what needs no database. */
    public void executeOnServer(String template, Object... parts) {
        send(SqlRenderer.statement(template, parts), new QuerySettings().setDatabase("system"));
    }

    public void createDatabase() {
        executeOnServer("CREATE DATABASE IF NOT EXISTS %s", new Sql.Name(database));
    }

    /** Runs one of the platform's own upkeep statements. See {@link SqlRenderer#statement}. */
    public void execute(String template, Object... parts) {
        send(SqlRenderer.statement(template, parts), settings(Map.of()));
    }

    /** Runs a statement under a fixed id for as long as it lasts, or the connection does. */
    void occupy(String id, String statement) {
        Map<String, String> endsWithConnection =
                Map.of("readonly", "2", "cancel_http_readonly_queries_on_client_close", "1");
        send(statement, settings(endsWithConnection).setDatabase("system").setQueryId(id));
    }

    /** Runs some work while new inserts into these servers wait. One caller at a time. */
    public static void withoutNewInserts(List<ClickHouse> servers, Runnable work) {
        var gate = new CompletableFuture<Void>();
        servers.forEach(server -> server.insertsMayBegin = gate);
        try {
            work.run();
        } finally {
            gate.complete(null);
        }
    }

    public void forbidInserts(String reason) {
        insertsForbidden = reason;
    }

    /** For system tables, before the database exists. */
    public List<List<Value>> serverRows(Select select) {
        return decode(SqlRenderer.render(select), settings(Map.of()).setDatabase("system"));
    }

    public List<List<Value>> rows(Select select) {
        return rows(SqlRenderer.render(select), Map.of());
    }

    public List<List<Value>> rows(String statement, Map<String, String> settings) {
        return decode(statement, settings(settings));
    }

    private List<List<Value>> decode(String statement, QuerySettings settings) {
        return ResultDecoder.decode(send(statement, settings.setFormat(ClickHouseFormat.RowBinaryWithNamesAndTypes)));
    }

    /** The result as {@code RowBinary}, for callers that read bytes which are not text. */
    public ByteReader binary(Select select, Map<String, String> settings) {
        return send(SqlRenderer.render(select), settings(settings).setFormat(ClickHouseFormat.RowBinary));
    }

    /** Inserts {@code RowBinary} into all of a table's columns. Sending the same rows again must be harmless. */
    public void insertRows(Sql.Name table, Bytes rows) {
        insert(
                table,
                List.of(),
                ClickHouseFormat.RowBinary,
                insertSettings(),
                out -> out.write(rows.array(), 0, rows.size()));
    }

    /** Inserts {@code Native} blocks as one part. A second insert with the same token is dropped by the server. */
    public void insertBlocks(Sql.Name table, List<Sql.Name> columns, String token, Body blocks) {
        insert(table, columns, ClickHouseFormat.Native, insertSettings().setDeduplicationToken(token), blocks);
    }

    /** Copies rows inside the server. It is fenced and ended as other inserts are. */
    public void insertSelected(Sql.Name table, List<Sql.Name> columns, Select rows) {
        String statement = "INSERT INTO %s (%s) SELECT * FROM (%s) WHERE %s"
                .formatted(
                        SqlRenderer.render(table),
                        String.join(
                                ", ", columns.stream().map(SqlRenderer::render).toList()),
                        SqlRenderer.render(rows),
                        Objects.requireNonNullElse(insertGuard, "1"));
        send(statement, settings(Map.of("async_insert", "0")).setQueryId(insertPrefix(table) + UUID.randomUUID()));
    }

    /** As {@link #insertBlocks}, into all columns, but refused while the disk has less than so many bytes free. */
    public void insertBlocksLeaving(long freeBytes, Sql.Name table, String token, Body blocks) {
        InsertSettings settings = insertSettings()
                .serverSetting("min_free_disk_bytes_to_perform_insert", Long.toString(freeBytes))
                .setDeduplicationToken(token);
        insert(table, List.of(), ClickHouseFormat.Native, settings, blocks);
    }

    /** Ends the inserts that were sent to a table, or with null to any table, and waits until they are gone. */
    public void stopInserts(Sql.@Nullable Name table) {
        execute("KILL QUERY WHERE startsWith(query_id, %s) SYNC", Sql.of(insertPrefix(table)));
    }

    private InsertSettings insertSettings() {
        return new InsertSettings()
                .serverSetting("async_insert", "0")
                .serverSetting("min_insert_block_size_rows", "100000000")
                .serverSetting("min_insert_block_size_bytes", "8000000000")
                .serverSetting("max_insert_block_size", "100000000")
                .serverSetting("max_insert_threads", "1")
                .serverSetting("input_format_parallel_parsing", "0");
    }

    private void insert(
            Sql.Name table, List<Sql.Name> columns, ClickHouseFormat format, InsertSettings settings, Body body) {
        insertsMayBegin.join();
        String refusal = insertsForbidden;
        if (refusal != null) {
            throw new PlatformException(PlatformException.Kind.STORE_REFUSED, refusal);
        }
        settings.setQueryId(insertPrefix(table) + UUID.randomUUID());
        extraSettings.forEach(settings::serverSetting);
        List<String> names = columns.stream().map(Sql.Name::name).toList();
        String guard = insertGuard;
        // The client puts the format after whatever it is given as the table.
        String target = guard == null
                ? table.name()
                : "%s %s SELECT * FROM input() WHERE %s"
                        .formatted(table.name(), names.isEmpty() ? "" : "(" + String.join(", ", names) + ")", guard);
        try {
            client().insert(target, guard == null ? names : List.of(), body::writeTo, format, settings)
                    .join()
                    .close();
        } catch (RuntimeException e) {
            PlatformException failure = Failures.of(e);
            throw failure.kind() == PlatformException.Kind.EVALUATION_FAILED
                    ? new PlatformException(PlatformException.Kind.UNAVAILABLE, String.valueOf(failure.getMessage()), e)
                    : failure;
        }
    }

    private String insertPrefix(Sql.@Nullable Name table) {
        return "logbridge-insert-" + database + "-" + (table == null ? "" : table.name() + "-");
    }

    private QuerySettings settings(Map<String, String> extra) {
        var settings = new QuerySettings();
        QUERY_SETTINGS.forEach(settings::serverSetting);
        extraSettings.forEach(settings::serverSetting);
        extra.forEach(settings::serverSetting);
        return settings;
    }

    @SuppressWarnings("try") // The client declares that closing a response may throw anything.
    private ByteReader send(String statement, QuerySettings settings) {
        if (statement.length() > MAX_STATEMENT_BYTES / 3) {
            throw new PlatformException(PlatformException.Kind.TOO_LARGE, "the request needs too large a statement");
        }
        long start = System.nanoTime();
        try (QueryResponse response = client().query(statement, settings).join()) {
            return new ByteReader(readAll(response.getInputStream()));
        } catch (Exception e) {
            throw Failures.of(e);
        } finally {
            LOG.debug("{} us: {}", (System.nanoTime() - start) / 1000, statement);
        }
    }

    private static byte[] readAll(InputStream in) throws IOException {
        byte[] bytes = in.readNBytes(Headroom.STEP);
        int length = bytes.length;
        while (length >= Headroom.STEP && length == bytes.length) {
            int capacity = (int) Math.min(2L * length, Integer.MAX_VALUE - 8);
            Headroom.require(capacity == length ? Long.MAX_VALUE / 2 : capacity);
            bytes = Arrays.copyOf(bytes, capacity);
            length += in.readNBytes(bytes, length, capacity - length);
        }
        return length == bytes.length ? bytes : Arrays.copyOf(bytes, length);
    }

    @Override
    public void close() {
        closed = true;
        disconnect();
    }
}
