package dev.logbridge.platform.ingest;

import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.store.Catalog;
import dev.logbridge.platform.store.Sequences;
import dev.logbridge.platform.store.SourceStore;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** What the writers of all tables share. */
record IngestContext(
        ClickHouse clickHouse,
        Catalog catalog,
        SourceStore sources,
        ColumnPolicy columnPolicy,
        Sequences sequences,
        Ledger ledger,
        WrittenIds writtenIds,
        Clock clock,
        AtomicLong unflushedBytes) {

    static void pause(Duration time) {
        LockSupport.parkNanos(time.toNanos());
    }
}
