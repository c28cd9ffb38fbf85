package dev.logbridge.platform;

import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.clickhouse.DatabaseLock;
import dev.logbridge.platform.cluster.Cluster;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Select;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.sql.SqlRenderer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** ClickHouse's own {@code BACKUP} and {@code RESTORE} of the database, in the folder that the server allows for them. */
public final class Backups {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,199}");

    /** The database's name inside a backup, so that it can be restored under any. */
    private static final Sql.Name INSIDE = new Sql.Name("logbridge");

    /** An empty table that is there for as long as a restore is incomplete. */
    private static final Sql.Name UNFINISHED = new Sql.Name("unfinished_restore");

    private static final Duration LONGEST_HOLD = Duration.ofMinutes(1);
    private static final Duration POLL = Duration.ofMillis(20);
    private static final Duration SLOW_POLL = Duration.ofMillis(250);

    private Backups() {}

    /** @param bytes those written, which leaves out what a base backup has */
    public record Summary(List<String> names, long bytes) {}

    /** One server's work, which goes on there by itself. */
    private record Job(ClickHouse server, String name, String id) {
        static Job start(ClickHouse server, String name, String statement) {
            String id = "logbridge-" + UUID.randomUUID();
            server.executeOnServer(statement.replace("%", "%%") + " id = %s ASYNC", Sql.of(id));
            return new Job(server, name, id);
        }

        /** Waits for the end, or only until a file has been copied, and gives the bytes so far. */
        long await(boolean toTheEnd) {
            Select progress = SelectBuilder.fromSystem("backups")
                    .select(
                            Fn.toString.of(new Sql.Name("status")),
                            new Sql.Name("error"),
                            new Sql.Name("num_files"),
                            new Sql.Name("uncompressed_size"))
                    .where(Fn.equals.of(new Sql.Name("id"), Sql.of(id)))
                    .build();
            long deadline = System.nanoTime() + LONGEST_HOLD.toNanos();
            while (true) {
                if (!toTheEnd && System.nanoTime() > deadline) {
                    throw refusal(
                            "ClickHouse copied nothing within a minute, and writes can wait no longer. Is the disk"
                                    + " for backups full? Do not use [" + name + "]");
                }
                List<Value> state = server.serverRows(progress).stream()
                        .findFirst()
                        .orElseThrow(() -> refusal("ClickHouse restarted during the work on [" + name + "]"));
                String status = state.get(0).asText();
                if (status.endsWith("FAILED") || status.endsWith("CANCELLED")) {
                    throw refusal(state.get(1).asText().lines().findFirst().orElse(status));
                }
                if (!status.endsWith("ING_BACKUP") && !status.equals("RESTORING")
                        || !toTheEnd && state.get(2).asLong() > 0) {
                    return state.get(3).asLong();
                }
                LockSupport.parkNanos((toTheEnd ? SLOW_POLL : POLL).toNanos());
            }
        }
    }

    /**
     * ClickHouse lists the parts of one table after another. No insert may begin meanwhile, and nothing may be purged;
     * the backup is then what a crash could have left, which start-up makes whole. Copying holds nothing up.
     */
    static Summary create(Cluster cluster, Purger purger, String name, @Nullable String base) {
        if (cluster.isReplicated()) {
            throw refusal("Logbridge does not support backups of a database with replicas");
        }
        List<ClickHouse> shards = cluster.shards();
        var jobs = new ArrayList<Job>();
        purger.suspended(() -> ClickHouse.withoutNewInserts(shards, () -> {
            for (ClickHouse shard : shards) {
                String suffix = shards.size() == 1 ? "" : "-shard" + (jobs.size() + 1);
                String statement = SqlRenderer.statement(
                        "BACKUP DATABASE %s AS %s TO File(%s) SETTINGS",
                        new Sql.Name(shard.database()), INSIDE, file(name + suffix));
                String onBase =
                        base == null ? "" : SqlRenderer.statement(" base_backup = File(%s),", file(base + suffix));
                jobs.add(Job.start(shard, name + suffix, statement + onBase));
            }
            jobs.forEach(job -> job.await(false));
        }));
        return new Summary(
                jobs.stream().map(Job::name).toList(),
                jobs.stream().mapToLong(job -> job.await(true)).sum());
    }

    /** Only into a database that is empty, or holds a restore that was cut short. No gateway may be using it. */
    public static void restore(PlatformSettings settings, String name) {
        Sql file = file(name);
        var database = new Sql.Name(settings.database());
        try (var server = new ClickHouse(settings);
                var _ = DatabaseLock.acquire(List.of(server), null, _ -> {})) {
            List<String> tables = tables(server);
            if (tables.contains(UNFINISHED.name())) {
                server.executeOnServer("DROP DATABASE %s SYNC SETTINGS max_table_size_to_drop = 0", database);
            } else if (!tables.isEmpty()) {
                throw refusal("the database " + database.name() + " is not empty, and a restore never overwrites");
            }
            server.createDatabase();
            server.execute("CREATE TABLE %s (name String) ENGINE = Null", UNFINISHED);
            String statement = SqlRenderer.statement(
                    "RESTORE DATABASE %s AS %s FROM File(%s) SETTINGS allow_different_database_def = 1,",
                    INSIDE, database, file);
            try {
                Job.start(server, name, statement).await(true);
            } catch (PlatformException e) {
                if (tables(server).size() == 1) {
                    server.execute("DROP TABLE %s", UNFINISHED);
                }
                throw e;
            }
            server.execute("DROP TABLE %s", UNFINISHED);
        }
    }

    static void requireWhole(ClickHouse server) {
        if (tables(server).contains(UNFINISHED.name())) {
            throw refusal("a restore into the database " + server.database() + " did not finish; run it again");
        }
    }

    private static List<String> tables(ClickHouse server) {
        Select names = SelectBuilder.fromSystem("tables")
                .select(new Sql.Name("name"))
                .where(Fn.equals.of(new Sql.Name("database"), Sql.of(server.database())))
                .build();
        return server.serverRows(names).stream()
                .map(row -> row.getFirst().asText())
                .toList();
    }

    private static Sql file(String name) {
        if (!NAME.matcher(name).matches()) {
            throw refusal(
                    "[" + name + "] is not the name of a backup: use letters, digits, '.', '_' and '-', and no path");
        }
        return Sql.of(name);
    }

    private static PlatformException refusal(String message) {
        return new PlatformException(PlatformException.Kind.STORE_REFUSED, message);
    }
}
