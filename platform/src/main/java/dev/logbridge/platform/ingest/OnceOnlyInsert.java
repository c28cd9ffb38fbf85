package dev.logbridge.platform.ingest;

import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.store.Layout;
import java.util.UUID;
import java.util.function.Consumer;

/** An insert that is stored at most once, however often its reply is lost. It is all in one part, or not at all. */
final class OnceOnlyInsert {
    private final ClickHouse clickHouse;
    private final Sql.Name table;
    private final long witness;
    private final Consumer<String> send;
    private final String token = UUID.randomUUID().toString();
    private boolean attempted;

    /**
     * @param witness the sequence number of one of the rows
     * @param send sends the rows with the given deduplication token
     */
    OnceOnlyInsert(ClickHouse clickHouse, Sql.Name table, long witness, Consumer<String> send) {
        this.clickHouse = clickHouse;
        this.table = table;
        this.witness = witness;
        this.send = send;
    }

    /** Returns once the rows are stored. After a failure it may be called again. */
    void run() {
        if (!attempted) {
            attempted = true;
            send.accept(token);
        } else if (!isStored()) {
            // The token covers an earlier attempt that the server has not begun to read.
            send.accept(token);
            // A server that crashed can remember a token and yet have lost its part.
            if (!isStored()) {
                send.accept(UUID.randomUUID().toString());
            }
        }
    }

    /**
     * Gives up, and returns whether the rows are stored all the same. The answer is final: an attempt that is still on
     * its way to a stalled server finds its token used.
     *
     * @param sendFiller stores something harmless, in the same partition, with the given token
     */
    boolean abandon(Consumer<String> sendFiller) {
        if (isStored()) {
            return true;
        }
        sendFiller.accept(token);
        return isStored();
    }

    private boolean isStored() {
        clickHouse.stopInserts(table);
        return !clickHouse
                .rows(SelectBuilder.from(table)
                        .select(Layout.SEQUENCE)
                        .where(Fn.equals.of(Layout.SEQUENCE, Sql.of(witness)))
                        .limit(1)
                        .build())
                .isEmpty();
    }
}
