package dev.logbridge.platform.admin;

import dev.logbridge.platform.ingest.Ingest;
import dev.logbridge.platform.store.Catalog;
import dev.logbridge.platform.store.LogTable;
import dev.logbridge.platform.store.Slot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiPredicate;

/** Promoting a field to a column, and sending one back to the overflow. Neither changes an answer. */
record ColumnSteps(Catalog catalog, Ingest ingest) {
    /** For the statements that were planned with a column to reach the server. */
    private static final Duration GRACE = Duration.ofSeconds(2);

    void check(Declaration wanted) {
        for (Declaration.Tenant tenant : wanted.tenants()) {
            for (Declaration.Tenant other : wanted.tenants()) {
                for (String field : tenant.overflow()) {
                    if (other.pinned().contains(field) && Sharing.inOneTable(catalog, tenant, other)) {
                        throw new DeclarationException(
                                "the field [%s] is pinned for [%s] and in the overflow for [%s], in one table"
                                        .formatted(field, other.name(), tenant.name()));
                    }
                }
            }
        }
    }

    /** Keeps ingest and tuning from giving the overflow fields columns again. */
    void forbid(Declaration wanted) {
        var forbidden = new HashMap<LogTable, Set<String>>();
        wanted.tenants()
                .forEach(tenant -> catalog.tablesOf(tenant.name())
                        .forEach(table -> forbidden
                                .computeIfAbsent(table, _ -> new HashSet<>())
                                .addAll(tenant.overflow())));
        catalog.tables().forEach(table -> table.keepInOverflow(forbidden.getOrDefault(table, Set.of())));
    }

    List<Work> work(Declaration wanted) {
        var work = new ArrayList<Work>();
        for (Declaration.Tenant tenant : wanted.tenants()) {
            slots(tenant, tenant.pinned(), (table, slot) -> table.column(slot).isEmpty())
                    .forEach((table, slots) -> work.add(Work.of(
                            "promote " + fields(slots) + " of [" + tenant.name() + "] to columns",
                            () -> slots.forEach(table::promote))));
            slots(tenant, tenant.overflow(), LogTable::storesColumn)
                    .forEach((table, slots) -> work.add(Work.of(
                            "drop the columns of " + fields(slots) + " of [" + tenant.name()
                                    + "]; their values go to the overflow",
                            () -> demote(table, slots))));
        }
        return work;
    }

    private Map<LogTable, Set<Slot>> slots(
            Declaration.Tenant tenant, Set<String> fields, BiPredicate<LogTable, Slot> wanted) {
        var slots = new HashMap<LogTable, Set<Slot>>();
        for (Catalog.Tenant namespace : catalog.namespacesOf(tenant.name())) {
            LogTable table = namespace.table();
            fields.stream()
                    .flatMap(field -> namespace.schema().slots(field).stream())
                    .filter(Slot::canHaveColumn)
                    .filter(slot -> wanted.test(table, slot))
                    .forEach(slot ->
                            slots.computeIfAbsent(table, _ -> new HashSet<>()).add(slot));
        }
        return slots;
    }

    private static List<String> fields(Set<Slot> slots) {
        return slots.stream().map(Slot::field).distinct().sorted().toList();
    }

    /** A column stays right until it is dropped, so a crash at any point loses nothing. */
    private void demote(LogTable table, Set<Slot> slots) {
        long copied = ingest.flusher(table).progress().visible();
        slots.forEach(slot -> table.copyToOverflow(slot, 0));
        ingest.flusher(table).whilePaused(() -> {
            slots.forEach(slot -> table.copyToOverflow(slot, copied));
            slots.forEach(table::hideColumn);
        });
        LockSupport.parkNanos(GRACE.toNanos());
        slots.forEach(table::dropColumn);
    }
}
