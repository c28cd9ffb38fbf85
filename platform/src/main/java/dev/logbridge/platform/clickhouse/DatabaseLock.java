package dev.logbridge.platform.clickhouse;

import com.clickhouse.client.api.ServerException;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.sql.SqlRenderer;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a second gateway out of a database, because ids and sequence numbers have one owner. The lock is a statement
 * that never ends: ClickHouse runs only one with a given id, and ends it when its connection closes, as at a crash.
 * A holder that other gateways stand by for names its address there, and shows that it is alive by short statements.
 */
public final class DatabaseLock implements AutoCloseable {
    private static final int SAME_ID_IS_RUNNING = 216;
    private static final Sql.Name QUERY_ID = new Sql.Name("query_id");
    private static final Sql.Name QUERY = new Sql.Name("query");
    private static final Pattern HOLDER = Pattern.compile("'([0-9a-f-]{36})(?: (\\S+))?'");

    /** Long enough for the server to notice that the last holder has died. */
    private static final Duration PATIENCE = Duration.ofSeconds(4);

    /** A server that is busy, or loading many tables, may be slow to start the statement. */
    private static final Duration SLOW_SERVER = Duration.ofMinutes(1);

    private final List<ClickHouse> servers;
    private final ClickHouse server;
    private final String name = UUID.randomUUID().toString();
    private final Sql text;
    private volatile boolean closed;

    /**
     * @param address null if it lets no gateway stand by
     * @param beating whether it showed a sign of life just now
     */
    public record Holder(String name, @Nullable URI address, boolean beating) {}

    private DatabaseLock(List<ClickHouse> servers, @Nullable URI address) {
        this.servers = servers;
        server = firstThatAnswers(servers);
        text = Sql.of(address == null ? name : name + " " + address);
    }

    /**
     * @param servers replicas of one database; the first that answers decides, and the others are held too
     * @param lost is told if another gateway got the lock while the server restarted, or took it away
     */
    public static DatabaseLock acquire(List<ClickHouse> servers, @Nullable URI address, Consumer<String> lost) {
        var lock = new DatabaseLock(servers, address);
        lock.keep(lock.server, address != null, lost);
        try {
            for (long deadline = System.nanoTime() + PATIENCE.toNanos(); !lock.isHeld(); pause(10)) {
                long late = System.nanoTime() - deadline;
                if (late > 0 && lock.isHeldByAnother(lock.server)) {
                    throw taken(lock.server);
                }
                if (late > SLOW_SERVER.toNanos()) {
                    throw new PlatformException(
                            PlatformException.Kind.UNAVAILABLE,
                            "ClickHouse does not run the statement that locks the database");
                }
            }
        } catch (RuntimeException e) {
            lock.close();
            throw e;
        }
        servers.stream()
                .filter(other -> other != lock.server)
                .forEach(other -> lock.keep(other, address != null, lost));
        return lock;
    }

    public static PlatformException taken(ClickHouse server) {
        return new PlatformException(
                PlatformException.Kind.STORE_REFUSED,
                "another Logbridge is using the database " + server.database()
                        + "; stop it, choose another database, or give both a cluster.address");
    }

    public static Optional<Holder> holder(ClickHouse server) {
        Sql ours = Sql.or(
                Fn.equals.of(QUERY_ID, Sql.of(lockId(server))), Fn.startsWith.of(QUERY_ID, Sql.of(beatId(server, ""))));
        var running = server.serverRows(SelectBuilder.fromSystem("processes")
                .select(QUERY_ID, QUERY)
                .where(ours)
                .build());
        return running.stream()
                .filter(row -> row.getFirst().asText().equals(lockId(server)))
                .map(row -> HOLDER.matcher(row.getLast().asText()))
                .filter(Matcher::find)
                .findFirst()
                .map(text -> new Holder(
                        text.group(1),
                        text.group(2) == null ? null : URI.create(text.group(2)),
                        running.stream()
                                .anyMatch(row -> row.getFirst().asText().startsWith(beatId(server, text.group(1))))));
    }

    /** Frees the lock if that holder has it. Whoever takes it next must fence the holder, which may only be stalled. */
    public static void evict(ClickHouse server, String holder) {
        server.executeOnServer(
                "KILL QUERY WHERE query_id = %s AND position(query, %s) > 0 ASYNC",
                Sql.of(lockId(server)), Sql.of(holder));
    }

    /** The one whose lock was won. */
    public ClickHouse server() {
        return server;
    }

    private static ClickHouse firstThatAnswers(List<ClickHouse> servers) {
        for (ClickHouse candidate : servers.subList(0, servers.size() - 1)) {
            try {
                holder(candidate);
                return candidate;
            } catch (PlatformException _) {
                // The next replica will do.
            }
        }
        return servers.getLast();
    }

    private void keep(ClickHouse on, boolean beats, Consumer<String> lost) {
        Thread.ofVirtual().name("database lock").start(() -> hold(on, lost));
        if (beats) {
            Thread.ofVirtual().name("heartbeat").start(() -> beat(on));
        }
    }

    /** Takes the lock again whenever the server restarts. If another gateway got there first, it is lost for good. */
    private void hold(ClickHouse on, Consumer<String> lost) {
        String statement = SqlRenderer.statement(
                "SELECT %s FROM numbers(300) WHERE sleepEachRow(1) SETTINGS max_block_size = 1", text);
        boolean everHeld = on != server;
        while (!closed) {
            try {
                on.occupy(lockId(on), statement);
                everHeld = true;
            } catch (PlatformException e) {
                if (!(e.getCause() instanceof ServerException refusal && refusal.getCode() == SAME_ID_IS_RUNNING)) {
                    everHeld = true;
                } else if (everHeld && isHeldByAnother(on)) {
                    lost.accept("another Logbridge has taken over the database " + on.database());
                    return;
                }
                pause(100);
            }
        }
    }

    private void beat(ClickHouse on) {
        // The server may still list a statement that it has answered, so each has an id of its own.
        for (long beat = 0; !closed; beat++) {
            try {
                on.occupy(beatId(on, name) + "-" + beat, "SELECT sleep(0.5)");
            } catch (PlatformException _) {
                pause(100);
            }
        }
    }

    private boolean isHeldByAnother(ClickHouse on) {
        try {
            return holder(on).filter(holder -> !holder.name().equals(name)).isPresent();
        } catch (PlatformException _) {
            return false;
        }
    }

    private boolean isHeld() {
        return holder(server).filter(holder -> holder.name().equals(name)).isPresent();
    }

    private static String lockId(ClickHouse server) {
        return "logbridge-lock-" + server.database();
    }

    private static String beatId(ClickHouse server, String holder) {
        return "logbridge-beat-" + server.database() + "-" + holder;
    }

    private static void pause(long millis) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
    }

    @Override
    public void close() {
        closed = true;
        for (ClickHouse on : servers) {
            try {
                evict(on, name);
            } catch (PlatformException _) {
                // A server that cannot be reached ends the statement by itself.
            }
        }
    }
}
