package dev.logbridge.platform.ingest;

import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.cluster.Cluster;
import dev.logbridge.platform.cluster.Destination;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.store.Layout;
import java.util.UUID;
import java.util.function.BiConsumer;

/** An insert that is stored at most once, however often its reply is lost. It is all in one part, or not at all. */
final class OnceOnlyInsert {
    private final Cluster cluster;
    private final Sql.Name table;
    private final long first;
    private final long last;
    private final BiConsumer<ClickHouse, String> send;
    private Destination destination;
    private String token = UUID.randomUUID().toString();
    private boolean attempted;

    /**
     * @param first the least sequence number among the rows; the table has no other row from it to {@code last}
     * @param send sends the rows to a shard, with the given deduplication token
     */
    OnceOnlyInsert(Cluster cluster, Sql.Name table, long first, long last, BiConsumer<ClickHouse, String> send) {
        this.cluster = cluster;
        this.table = table;
        this.first = first;
        this.last = last;
        this.send = send;
        destination = cluster.destination(table, first, last);
    }

    /** Returns once the rows are stored. After a failure it may be called again. */
    void run() {
        while (true) {
            boolean isFirst = !attempted;
            try {
                attempt();
                return;
            } catch (PlatformException e) {
                if (isFirst && destination.passOver(e)) {
                    startAgain();
                } else {
                    leaveShard(e);
                }
            }
        }
    }

    /**
     * Gives up, and returns whether the rows are stored all the same. The answer is final: an attempt that is still on
     * its way to a stalled server finds its token used.
     *
     * @param sendFiller stores something harmless, in the same partition, with the given token
     */
    boolean abandon(BiConsumer<ClickHouse, String> sendFiller) {
        try {
            if (isStored()) {
                return true;
            }
            sendFiller.accept(destination.server(), token);
            return isStored();
        } catch (PlatformException e) {
            leaveShard(e);
            return false;
        }
    }

    private void attempt() {
        if (!attempted) {
            attempted = true;
            send.accept(destination.server(), token);
        } else if (!isStored()) {
            // The token covers an earlier attempt that the server has not begun to read.
            send.accept(destination.server(), token);
            // A server that crashed can remember a token and yet have lost its part.
            if (!isStored()) {
                send.accept(destination.server(), UUID.randomUUID().toString());
            }
        }
    }

    private void leaveShard(PlatformException failure) {
        if (!destination.leave(failure)) {
            throw failure;
        }
        startAgain();
    }

    private void startAgain() {
        destination = cluster.destination(table, first, last);
        token = UUID.randomUUID().toString();
        attempted = false;
    }

    private boolean isStored() {
        ClickHouse shard = destination.server();
        shard.stopInserts(table);
        boolean found = !shard.rows(SelectBuilder.from(table)
                        .select(Layout.SEQUENCE)
                        .where(Fn.equals.of(Layout.SEQUENCE, Sql.of(first)))
                        .limit(1)
                        .build())
                .isEmpty();
        destination.requireOwnership();
        return found;
    }
}
