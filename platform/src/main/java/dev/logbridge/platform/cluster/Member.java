package dev.logbridge.platform.cluster;

import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.sql.SqlRenderer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One server. Its table {@code owner} says what the server is for and whose inserts it takes: each insert names a token,
 * and fails unless that is the greatest there. Tokens are only ever added, so a former owner cannot undo its fencing.
 */
final class Member {
    static final Sql.Name OWNER = new Sql.Name("owner");
    private static final Logger LOG = LoggerFactory.getLogger(Member.class);

    private final ClickHouse connection;
    private volatile Topology.Node node;
    private volatile boolean admitted;
    private volatile boolean warned;
    private volatile String trouble = "it has not been reached yet";

    /** @param role the cluster and the shard that the server belongs to, or empty before a topology is declared */
    record Mark(String token, String role) {}

    Member(Topology.Node node, ClickHouse connection) {
        this.node = node;
        this.connection = connection;
    }

    ClickHouse connection() {
        return connection;
    }

    Topology.Node node() {
        return node;
    }

    void describeAs(Topology.Node declared) {
        node = declared;
        connection.moveTo(declared.url());
    }

    /** Whether it is fenced, has every table, and has missed no change since. */
    boolean isAdmitted() {
        return admitted;
    }

    void admit() {
        admitted = true;
    }

    /** Also breaks off the statements that wait for it. */
    void markDown(String reason) {
        if (admitted || !warned) {
            LOG.warn("The node [{}] is out of service: {}", node.name(), reason);
        }
        warned = true;
        trouble = reason;
        if (admitted) {
            admitted = false;
            connection.disconnect();
        }
    }

    String trouble() {
        return "the node [" + node.name() + "] is out of service: " + trouble;
    }

    Optional<Mark> mark() {
        return Tables.on(connection).engine(OWNER).isEmpty() ? Optional.empty() : readMark();
    }

    /** Fails if the server has no such table. */
    Optional<Mark> readMark() {
        String select = SqlRenderer.render(SelectBuilder.from(OWNER)
                .allColumns()
                .orderBy(new Sql.Name("token"), true, false)
                .orderBy(new Sql.Name("role"), true, false)
                .limit(1)
                .build());
        return connection.rows(select, Map.of("max_threads", "1")).stream()
                .map(row -> new Mark(row.get(0).asText(), row.get(1).asText()))
                .findFirst();
    }

    /** From here on the server takes no insert with a lesser token, and runs none. */
    void fence(Mark mark) {
        take(mark);
        // An insert checks its token only once it is listed as running, so it is either refused or ended here.
        connection.stopInserts(null);
    }

    void take(Mark mark) {
        connection.createDatabase();
        connection.execute("""
                CREATE TABLE IF NOT EXISTS %s (token String, role String) ENGINE = MergeTree ORDER BY token
                SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1\
                """, OWNER);
        connection.execute(
                "INSERT INTO %s SETTINGS async_insert = 0 VALUES (%s, %s)",
                OWNER, Sql.of(mark.token()), Sql.of(mark.role()));
        connection.guardInserts(SqlRenderer.statement(
                "throwIf((SELECT max(token) FROM %s) != %s, 'this gateway has lost its hold on the server') = 0",
                OWNER, Sql.of(mark.token())));
    }

    /** Tells servers apart, whichever addresses they are called by. */
    Optional<String> databaseId() {
        return connection
                .serverRows(SelectBuilder.fromSystem("databases")
                        .select(Fn.toString.of(new Sql.Name("uuid")))
                        .where(Fn.equals.of(new Sql.Name("name"), Sql.of(connection.database())))
                        .build())
                .stream()
                .map(List::getFirst)
                .map(Value::asText)
                .findFirst();
    }

    PlatformException refusal(String reason) {
        return new PlatformException(
                PlatformException.Kind.STORE_REFUSED, "the node [" + node.name() + "] at " + node.url() + " " + reason);
    }
}
