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
import dev.logbridge.platform.store.Sequences;
import dev.logbridge.platform.store.Slot;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Ends the life of logs. One expires when both its own time and its arrival are past its namespace's retention, so
 * history that has just been loaded is not lost at once. It goes by whole days, which is how tables are partitioned.
 */
final class Retention {
    /** Expired logs are retired as if by the first write, which hides them from views that are already open too. */
    private static final long EXPIRED = 1;

    private static final Sql ARRIVAL_DAY = Fn.bitShiftRight.of(Layout.SEQUENCE, Sql.of(Sequences.DAY_SHIFT));

    private final Catalog catalog;
    private final Ingest ingest;
    private final Reader reader;
    private final Sweeper sweeper;

    /** For each namespace that has a retention, the start of the first day that it keeps. */
    private final Map<Catalog.Tenant, Instant> limits = new HashMap<>();

    Retention(Catalog catalog, Ingest ingest, Reader reader, Instant now) {
        this.catalog = catalog;
        this.ingest = ingest;
        this.reader = reader;
        sweeper = new Sweeper(catalog.cluster());
        for (Catalog.Tenant tenant : catalog.tenants()) {
            catalog.retention(tenant.namespace())
                    .filter(_ -> tenant.table().isCreated())
                    .ifPresent(time -> limits.put(tenant, now.minus(time).truncatedTo(ChronoUnit.DAYS)));
        }
    }

    /** Drops the days that hold nothing else, which needs no free space, and retires the expired logs of the others. */
    void expireLogs() {
        Map<LogTable, List<Catalog.Tenant>> byTable =
                limits.keySet().stream().collect(Collectors.groupingBy(Catalog.Tenant::table));
        Sweeper.tryEach(
                byTable.values(), tenants -> expireLogs(tenants.getFirst().table(), tenants));
    }

    private void expireLogs(LogTable table, List<Catalog.Tenant> tenants) {
        Flusher flusher = ingest.flusher(table);
        long checkpoint = catalog.checkpoint(table);
        // Recovery would bring back whatever lies past the checkpoint.
        long settledBefore = flusher.hasWritesAfter(checkpoint) ? Sequences.partition(checkpoint) : Long.MAX_VALUE;
        Sql expired = expired(tenants, checkpoint);
        var days = new TreeSet<>(sweeper.numbers(SelectBuilder.from(table.rows())
                .select(ARRIVAL_DAY)
                .where(expired)
                .groupBy(List.of(ARRIVAL_DAY))
                .build()));
        boolean changing = !days.isEmpty();
        days.addAll(daysOfSourcesAlone(table, tenants));
        try {
            boolean mixed = false;
            for (long day : days) {
                if (day < settledBefore && !sweeper.holds(table.rows(), Sql.and(arrivedOn(day), Sql.not(expired)))) {
                    drop(table, day);
                } else {
                    mixed = true;
                }
            }
            if (mixed) {
                catalog.cluster()
                        .retire(SelectBuilder.from(table.rows())
                                .select(Layout.NAMESPACE, Layout.SEQUENCE, Sql.of(EXPIRED))
                                .where(expired)
                                .build());
                flusher.noteRetirement(EXPIRED);
            }
        } finally {
            // A statement whose reply was lost may have had its effect.
            if (changing) {
                flusher.changeLog().noteExpiry();
                Set<Namespace> namespaces =
                        tenants.stream().map(Catalog.Tenant::namespace).collect(Collectors.toSet());
                reader.rollups().forget(namespaces);
                reader.columnCache().forget(namespaces);
                tenants.forEach(tenant -> reader.sourceCache().forget(tenant.table()));
            }
        }
    }

    private Sql expired(List<Catalog.Tenant> tenants, long checkpoint) {
        Map<Instant, List<Namespace>> byLimit = tenants.stream()
                .collect(Collectors.groupingBy(
                        this::limit, Collectors.mapping(Catalog.Tenant::namespace, Collectors.toList())));
        return Sql.or(byLimit.entrySet().stream()
                .map(alike -> Sql.and(
                        Layout.inNamespaces(alike.getValue()),
                        Fn.less.of(Layout.TIME, Sql.of(alike.getKey().toEpochMilli())),
                        Fn.less.of(
                                Layout.SEQUENCE,
                                Sql.of(Math.min(Sequences.firstOfDay(alike.getKey()), checkpoint + 1)))))
                .toList());
    }

    /** Old days without rows: they are left with deletes and receipts, or their drop was cut short. */
    private Set<Long> daysOfSourcesAlone(LogTable table, List<Catalog.Tenant> tenants) {
        Instant limit =
                tenants.stream().map(this::limit).max(Instant::compareTo).orElseThrow();
        Set<Long> days = sweeper.partitions(table.sources());
        days.removeIf(day -> day >= Sequences.partition(Sequences.firstOfDay(limit)));
        if (!days.isEmpty()) {
            days.removeAll(sweeper.partitions(table.rows()));
        }
        return days;
    }

    /** Sources go last, so that a log that can be found can be fetched. */
    private void drop(LogTable table, long day) {
        sweeper.dropPartition(table.rows(), day);
        sweeper.delete(
                List.of(Layout.IDS),
                Sql.and(
                        Layout.inNamespaces(catalog.tenantsOf(table).stream()
                                .map(Catalog.Tenant::namespace)
                                .toList()),
                        arrivedOn(day),
                        Sql.not(new Sql.Name("deleted"))));
        sweeper.dropPartition(table.sources(), day);
    }

    /** Forgets each field and type that no log on disk can have any more. */
    void clearStaleFields() {
        limits.forEach((tenant, limit) ->
                ingest.flusher(tenant.table()).betweenFlushes(() -> clearStaleFields(tenant, limit)));
    }

    private void clearStaleFields(Catalog.Tenant tenant, Instant limit) {
        Sql its = Layout.inNamespaces(List.of(tenant.namespace()));
        var stale = new ArrayList<Slot>();
        long firstKept = limit.atZone(ZoneOffset.UTC).toLocalDate().toEpochDay();
        for (Map.Entry<Long, List<Slot>> seen :
                tenant.schema().byLastSeenDay().headMap(firstKept).entrySet()) {
            Instant nextDay = Instant.EPOCH.plus(seen.getKey() + 1, ChronoUnit.DAYS);
            Sql byThen = Fn.less.of(Layout.SEQUENCE, Sql.of(Sequences.firstOfDay(nextDay)));
            if (sweeper.holds(tenant.table().rows(), Sql.and(its, byThen))) {
                break;
            }
            stale.addAll(seen.getValue());
        }
        if (stale.isEmpty()) {
            return;
        }
        // Memory first: a slot that it lacks is recorded again when it is next seen.
        stale.forEach(tenant.schema()::forget);
        Sql named = Sql.or(stale.stream()
                .collect(Collectors.groupingBy(
                        slot -> Sql.and(
                                is("scope", slot.scope()),
                                is("type", slot.type().name())),
                        Collectors.mapping(slot -> Sql.of(slot.field()), Collectors.toList())))
                .entrySet()
                .stream()
                .map(fields -> Sql.and(fields.getKey(), new Sql.In(new Sql.Name("field"), fields.getValue())))
                .toList());
        sweeper.delete(
                List.of(Layout.FIELDS),
                Sql.and(its, named, Fn.less.of(new Sql.Name("last_seen_day"), Sql.of(firstKept))));
    }

    private Instant limit(Catalog.Tenant tenant) {
        return Objects.requireNonNull(limits.get(tenant));
    }

    private static Sql is(String column, String value) {
        return Fn.equals.of(new Sql.Name(column), Sql.of(value));
    }

    private static Sql arrivedOn(long day) {
        return Sql.and(
                Fn.greaterOrEquals.of(Layout.SEQUENCE, Sql.of(day << Sequences.DAY_SHIFT)),
                Fn.less.of(Layout.SEQUENCE, Sql.of((day + 1) << Sequences.DAY_SHIFT)));
    }
}
