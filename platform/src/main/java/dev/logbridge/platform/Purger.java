package dev.logbridge.platform;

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
import dev.logbridge.platform.store.Sequences;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Removes from disk what no view can see: deleted namespaces, replaced and deleted logs, and logs past retention. */
final class Purger {
    private static final String DELETE = "ALTER TABLE %s DELETE WHERE %s SETTINGS mutations_sync = 1";

    /** Expired logs are retired as if by the first write, which hides them from views that are already open too. */
    private static final long EXPIRED = 1;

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
        applyRetention(clock.instant());
        purgeRetiredLogs();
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

    /**
     * A log expires when both its own time and its arrival are past the retention, so history that has just been loaded
     * is not lost at once. It goes by whole days, so that a table is rewritten at most once a day.
     */
    private void applyRetention(Instant now) {
        for (Catalog.Tenant tenant : catalog.tenants()) {
            LogTable table = tenant.table();
            Optional<Duration> retention = catalog.retention(tenant.namespace());
            if (retention.isEmpty() || !table.isCreated()) {
                continue;
            }
            Instant limit = now.minus(retention.get()).truncatedTo(ChronoUnit.DAYS);
            long arrivedBefore = Math.min(Sequences.firstOfDay(limit), catalog.checkpoint(table) + 1);
            Sql expired = Sql.and(
                    Layout.inNamespaces(List.of(tenant.namespace())),
                    Fn.less.of(Layout.TIME, Sql.of(limit.toEpochMilli())),
                    Fn.less.of(Layout.SEQUENCE, Sql.of(arrivedBefore)));
            if (holds(table.rows(), expired)) {
                catalog.cluster()
                        .retire(SelectBuilder.from(table.rows())
                                .select(Layout.NAMESPACE, Layout.SEQUENCE, Sql.of(EXPIRED))
                                .where(expired)
                                .build());
                ingest.flusher(table).noteRetirement(EXPIRED);
            }
        }
    }

    private static Select sequences(Sql.Name table, Sql condition) {
        return SelectBuilder.from(table)
                .select(Layout.SEQUENCE)
                .where(condition)
                .build();
    }

    private boolean holds(Sql.Name table, Sql condition) {
        return !clickHouse
                .rows(SelectBuilder.from(table)
                        .select(Sql.TRUE)
                        .where(condition)
                        .limit(1)
                        .build())
                .isEmpty();
    }

    private void deleteFrom(List<Sql.Name> tables, Sql condition) {
        tables.stream()
                .filter(table -> holds(table, condition))
                .forEach(table -> catalog.cluster().mutate(DELETE, table, condition));
    }
}
