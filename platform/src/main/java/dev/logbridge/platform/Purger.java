package dev.logbridge.platform;

import dev.logbridge.platform.ingest.Flusher;
import dev.logbridge.platform.ingest.Ingest;
import dev.logbridge.platform.read.Reader;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.store.Catalog;
import dev.logbridge.platform.store.Layout;
import dev.logbridge.platform.store.LogTable;
import java.time.Clock;
import java.util.List;
import java.util.Map;

/** Removes from disk what no view can see: deleted namespaces, replaced and deleted logs, and logs past retention. */
final class Purger {
    private final Sweeper sweeper;
    private final Catalog catalog;
    private final Ingest ingest;
    private final Reader reader;
    private final Clock clock;

    Purger(Catalog catalog, Ingest ingest, Reader reader, Clock clock) {
        this.clock = clock;
        sweeper = new Sweeper(catalog.cluster());
        this.catalog = catalog;
        this.ingest = ingest;
        this.reader = reader;
    }

    synchronized void purgeLogs() {
        var retention = new Retention(catalog, ingest, reader, clock.instant());
        Sweeper.tryEach(
                List.of(retention::expireLogs, this::purgeRetiredLogs, retention::clearStaleFields), Runnable::run);
    }

    /** Runs some work while nothing is purged. */
    synchronized void suspended(Runnable work) {
        work.run();
    }

    synchronized void purgeDeletedNamespaces() {
        Map<LogTable, List<Integer>> deleted = catalog.deleted();
        if (deleted.isEmpty()) {
            return;
        }
        // The receipts in a table that is dropped must be in the saved ledger.
        ingest.checkpoint();
        deleted.forEach((table, ids) -> {
            reader.sourceCache().forget(table);
            if (ids.containsAll(table.tenants())) {
                ingest.forget(table);
                table.drop();
            } else if (table.isCreated()) {
                ingest.flusher(table).flush();
                sweeper.delete(List.of(table.rows(), table.sources()), Layout.isOneOf(Layout.NAMESPACE, ids));
            }
        });
        List<Integer> ids = deleted.values().stream().flatMap(List::stream).toList();
        sweeper.delete(List.of(Layout.IDS, Layout.RETIRED, Layout.FIELDS), Layout.isOneOf(Layout.NAMESPACE, ids));
        catalog.purged(deleted);
    }

    /** Stays behind the checkpoint, so that recovery cannot bring a purged log back. */
    private void purgeRetiredLogs() {
        Sweeper.tryEach(catalog.tables(), table -> {
            Flusher flusher = ingest.flusher(table);
            if (flusher.progress().lastRetirement() == 0) {
                return;
            }
            long horizon = Math.min(reader.oldestVisible(table), catalog.checkpoint(table));
            Sql ours = Layout.isOneOf(Layout.NAMESPACE, List.copyOf(table.tenants()));
            Sql settled = Sql.and(ours, Fn.lessOrEquals.of(Layout.RETIRED_AT, Sql.of(horizon)));
            Sql retired = new Sql.InSelect(
                    Layout.SEQUENCE,
                    SelectBuilder.from(Layout.RETIRED)
                            .select(Layout.SEQUENCE)
                            .where(settled)
                            .build());
            sweeper.delete(List.of(table.rows(), table.sources(), Layout.IDS), retired);
            flusher.purgedUpTo(horizon);
            sweeper.delete(List.of(Layout.RETIRED), settled);
        });
    }
}
