package dev.logbridge.platform.read;

import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.ingest.Flusher;
import dev.logbridge.platform.ingest.Progress;
import dev.logbridge.platform.plan.FieldUse;
import dev.logbridge.platform.plan.TableScope;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Select;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.store.Catalog;
import dev.logbridge.platform.store.Layout;
import dev.logbridge.platform.store.LogTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** One table at one moment, and those of its namespaces that are being read. */
record TableView(LogTable table, Flusher flusher, Progress progress, List<Catalog.Tenant> tenants) {

    TableView only(Set<Namespace> namespaces) {
        return new TableView(
                table,
                flusher,
                progress,
                tenants.stream()
                        .filter(tenant -> namespaces.contains(tenant.namespace()))
                        .toList());
    }

    /** Whether later rows may arrive while a statement runs. Leaving them out costs reading a column. */
    boolean isMoving() {
        return flusher.hasWritesAfter(progress.visible());
    }

    boolean hasLostANamespace() {
        return tenants.stream().anyMatch(tenant -> tenant.table() != table);
    }

    boolean hasMoved() {
        return flusher.mayHoldRowsAfter(progress.visible());
    }

    TableScope scope(boolean excludeLaterRows, Consumer<FieldUse> uses) {
        List<Namespace> namespaces =
                tenants.stream().map(Catalog.Tenant::namespace).toList();
        Sql visible = Sql.of(progress.visible());
        var conditions = new ArrayList<Sql>();
        if (namespaces.size() < table.tenants().size()) {
            conditions.add(Layout.inNamespaces(namespaces));
        }
        if (excludeLaterRows) {
            conditions.add(Fn.lessOrEquals.of(Layout.SEQUENCE, visible));
        }
        if (progress.lastRetirement() != 0) {
            Select retired = SelectBuilder.from(Layout.RETIRED)
                    .select(Layout.SEQUENCE)
                    .where(Sql.and(Layout.inNamespaces(namespaces), Fn.lessOrEquals.of(Layout.RETIRED_AT, visible)))
                    .build();
            conditions.add(Sql.not(new Sql.InSelect(Layout.SEQUENCE, retired)));
        }
        return new TableScope(table, tenants, Sql.and(conditions), uses);
    }
}
