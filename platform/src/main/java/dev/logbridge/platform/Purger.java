package dev.logbridge.platform;

import java.time.Clock;
import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.ingest.Flusher;
import dev.logbridge.platform.ingest.Ingest;
import dev.logbridge.platform.read.Reader;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Select;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.store.Catalog;
import dev.logbridge.platform.store.Layout;
import dev.logbridge.platform.store.LogTable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Removes from disk what no view can see: deleted namespaces, replaced and deleted logs, and logs past retention. */
final class Purger {
    private static final String DELETE = "ALTER TABLE %s DELETE WHERE %s SETTINGS mutations_sync = 1";

    private final ClickHouse clickHouse;
    private final Catalog catalog;
    private final Ingest ingest;
    private final Reader reader;
    private final Clock clock;

    Purger(ClickHouse clickHouse, Catalog catalog, Ingest ingest, Reader reader, Clock clock) {
        this.clock = clock;
        this.clickHouse = clickHouse;
        this.catalog = catalog;
        this.ingest = ingest;
        this.reader = reader;
    }

    synchronized void purgeLogs() {
        purgeRetiredLogs();
        applyRetention(clock.instant());
    }

    synchronized void purgeDeletedNamespaces() {
        Map<LogTable, List<Integer>> deleted = catalog.deleted();
        if (deleted.isEmpty()) {
            return;
        }
        deleted.forEach((table, ids) -> {
            if (ids.containsAll(table.tenants())) {
                ingest.forget(table);
                table.drop();
            } else if (table.isCreated()) {
                ingest.flusher(table).flush();
                deleteFrom(List.of(table.rows(), table.sources()), Layout.isOneOf(Layout.NAMESPACE, ids));
            }
        });
        List<Integer> ids = deleted.values().stream().flatMap(List::stream).toList();
        deleteFrom(List.of(Layout.IDS, Layout.RETIRED, Layout.FIELDS), Layout.isOneOf(Layout.NAMESPACE, ids));
        catalog.purged(deleted);
    }

    /** Stays behind the checkpoint, so that recovery cannot bring a purged log back. */
    private void purgeRetiredLogs() {
        for (LogTable table : catalog.tables()) {
            Flusher flusher = ingest.flusher(table);
            if (flusher.progress().lastRetirement() == 0) {
                continue;
            }
            long horizon = Math.min(reader.oldestVisible(table), catalog.checkpoint(table));
            Sql ours = Layout.isOneOf(Layout.NAMESPACE, List.copyOf(table.tenants()));
            Sql settled = Sql.and(ours, Fn.lessOrEquals.of(Layout.RETIRED_AT, Sql.of(horizon)));
            Sql retired = new Sql.InSelect(Layout.SEQUENCE, sequences(Layout.RETIRED, settled));
            deleteFrom(List.of(table.rows(), table.sources(), Layout.IDS), retired);
            flusher.purgedUpTo(horizon);
            deleteFrom(List.of(Layout.RETIRED), settled);
        }
    }

    /** A log with no time never expires. */
    private void applyRetention(Instant now) {
        for (Catalog.Tenant tenant : catalog.tenants()) {
            LogTable table = tenant.table();
            Optional<Duration> retention = catalog.retention(tenant.namespace());
            if (retention.isEmpty() || !table.isCreated()) {
                continue;
            }
            Sql expired = Sql.and(
                    Layout.inNamespaces(List.of(tenant.namespace())),
                    Fn.greater.of(Layout.TIME, Sql.of(Layout.NO_TIME)),
                    Fn.less.of(Layout.TIME, Sql.of(now.minus(retention.get()).toEpochMilli())),
                    Fn.lessOrEquals.of(Layout.SEQUENCE, Sql.of(catalog.checkpoint(table))));
            if (holds(table.rows(), expired)) {
                // The rows go last: they are the only record of which sources have expired.
                deleteFrom(List.of(Layout.IDS, table.sources()), new Sql.InSelect(Layout.SEQUENCE, sequences(table.rows(), expired)));
                deleteFrom(List.of(table.rows()), expired);
                ingest.flusher(table).changeLog().noteExpiry();
            }
        }
    }

    private static Select sequences(Sql.Name table, Sql condition) {
        return SelectBuilder.from(table).select(Layout.SEQUENCE).where(condition).build();
    }

    private boolean holds(Sql.Name table, Sql condition) {
        return !clickHouse.rows(SelectBuilder.from(table).select(Sql.TRUE).where(condition).limit(1).build()).isEmpty();
    }

    private void deleteFrom(List<Sql.Name> tables, Sql condition) {
        tables.stream().filter(table -> holds(table, condition)).forEach(table -> clickHouse.execute(DELETE, table, condition));
    }
}
