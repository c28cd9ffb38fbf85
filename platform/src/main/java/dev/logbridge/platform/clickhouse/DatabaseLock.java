package dev.logbridge.platform.clickhouse;

import com.clickhouse.client.api.ServerException;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.sql.SqlRenderer;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps a second gateway out of a database, because ids and sequence numbers have one owner. The lock is a statement
 * that never ends: ClickHouse runs only one with a given id, and ends it when its connection closes, as at a crash.
 */
public final class DatabaseLock implements AutoCloseable {
    private static final int SAME_ID_IS_RUNNING = 216;
    /** Long enough for the server to notice that the last holder has died. */
    private static final Duration PATIENCE = Duration.ofSeconds(4);

    private final ClickHouse clickHouse;
    private final String id;
    private final Sql holder = Sql.of(UUID.randomUUID().toString());
    private volatile boolean closed;

    private DatabaseLock(ClickHouse clickHouse) {
        this.clickHouse = clickHouse;
        id = "logbridge-lock-" + clickHouse.database();
    }

    public static DatabaseLock acquire(ClickHouse clickHouse) {
        var lock = new DatabaseLock(clickHouse);
        Thread.ofVirtual().name("database lock").start(lock::hold);
        try {
            for (long deadline = System.nanoTime() + PATIENCE.toNanos(); !lock.isHeld(); pause(10)) {
                if (System.nanoTime() > deadline) {
                    throw new PlatformException(
                            PlatformException.Kind.STORE_REFUSED,
                            "another Logbridge is using the database " + clickHouse.database()
                                    + "; stop it, or choose another database");
                }
            }
        } catch (RuntimeException e) {
            lock.closed = true;
            throw e;
        }
        return lock;
    }

    /** Takes the lock again whenever the server restarts. If another gateway got there first, writes stop for good. */
    private void hold() {
        String statement = SqlRenderer.statement(
                "SELECT %s FROM numbers(300) WHERE sleepEachRow(1) SETTINGS max_block_size = 1", holder);
        boolean everHeld = false;
        while (!closed) {
            try {
                clickHouse.occupy(id, statement);
                everHeld = true;
            } catch (PlatformException e) {
                if (!(e.getCause() instanceof ServerException server && server.getCode() == SAME_ID_IS_RUNNING)) {
                    everHeld = true;
                } else if (everHeld && isHeldByAnother()) {
                    clickHouse.forbidInserts("another Logbridge has taken over the database " + clickHouse.database());
                    return;
                }
                pause(100);
            }
        }
    }

    private boolean isHeldByAnother() {
        try {
            return isRunning(Sql.not(isOurs()));
        } catch (PlatformException _) {
            return false;
        }
    }

    private boolean isHeld() {
        return isRunning(isOurs());
    }

    private Sql isOurs() {
        return Fn.greater.of(Fn.position.of(new Sql.Name("query"), holder), Sql.of(0));
    }

    private boolean isRunning(Sql condition) {
        return !clickHouse
                .serverRows(SelectBuilder.fromSystem("processes")
                        .select(Sql.TRUE)
                        .where(Sql.and(Fn.equals.of(new Sql.Name("query_id"), Sql.of(id)), condition))
                        .build())
                .isEmpty();
    }

    private static void pause(long millis) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
    }

    @Override
    public void close() {
        closed = true;
        try {
            clickHouse.execute("KILL QUERY WHERE query_id = %s AND %s ASYNC", Sql.of(id), isOurs());
        } catch (PlatformException _) {
            // A server that cannot be reached ends the statement by itself.
        }
    }
}
