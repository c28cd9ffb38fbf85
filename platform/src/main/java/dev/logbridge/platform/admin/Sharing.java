package dev.logbridge.platform.admin;

import dev.logbridge.platform.store.Catalog;
import dev.logbridge.platform.store.LogTable;
import java.util.Collections;
import java.util.List;

/** Columns and tiers belong to a table, so the tenants that share one must agree on them. */
final class Sharing {
    private Sharing() {}

    /** As it will be once the state is reached. */
    static boolean inOneTable(Catalog catalog, Declaration.Tenant one, Declaration.Tenant other) {
        return one == other || !Collections.disjoint(labels(catalog, one), labels(catalog, other));
    }

    private static List<String> labels(Catalog catalog, Declaration.Tenant tenant) {
        String table = tenant.table();
        return table != null
                ? List.of(table)
                : catalog.tablesOf(tenant.name()).stream().map(LogTable::label).toList();
    }
}
