package dev.logbridge.platform.admin;

import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.ingest.Ingest;
import dev.logbridge.platform.ingest.Progress;
import dev.logbridge.platform.read.Reader;
import dev.logbridge.platform.store.Catalog;
import dev.logbridge.platform.store.LogTable;
import dev.logbridge.platform.store.TableCopy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Moves a tenant to a new table. Its logs are copied while it is in use, and writes wait only for the last few. Logs
 * keep their sequence numbers and ids. The old table keeps its copy for as long as a view from before reads it.
 */
record TenantMoves(Catalog catalog, Ingest ingest, Reader reader, Consumer<Runnable> withoutPurging) {
    /** Each copies what came in during the one before. */
    private static final int PASSES = 3;

    void check(Declaration wanted) {
        var taken = new HashSet<String>();
        catalog.tenants().forEach(namespace -> taken.add(namespace.table().label()));
        for (Declaration.Tenant tenant : wanted.tenants()) {
            String table = tenant.table();
            if (table != null && mustMove(tenant)) {
                source(tenant);
                if (!taken.add(table)) {
                    throw new DeclarationException("the tenant [" + tenant.name() + "] has indices, so it can move only"
                            + " to a new table, and [" + table + "] is another tenant's");
                }
            }
        }
    }

    List<Work> work(Declaration wanted) {
        var work = new ArrayList<Work>();
        for (Declaration.Tenant tenant : wanted.tenants()) {
            String table = tenant.table();
            if (table != null && mustMove(tenant)) {
                work.add(Work.of(
                        "move tenant [" + tenant.name() + "] to table [" + table + "]",
                        () -> withoutPurging.accept(() -> move(tenant, table))));
            }
        }
        return work;
    }

    /** Removes the copies that moves have left behind, finished or not. */
    void clearLeftovers() {
        catalog.moves().leftovers().forEach((table, namespaces) -> {
            if (!reader.isReading(table, namespaces)) {
                withoutPurging.accept(() -> {
                    if (namespaces.containsAll(table.tenants())) {
                        ingest.checkpoint();
                        ingest.forget(table);
                        table.drop();
                    } else {
                        table.delete(namespaces);
                    }
                    catalog.moves().cleared(table, namespaces);
                });
            }
        });
    }

    private boolean mustMove(Declaration.Tenant tenant) {
        return tenant.table() != null
                && catalog.namespacesOf(tenant.name()).stream()
                        .anyMatch(namespace -> !namespace.table().label().equals(tenant.table()));
    }

    private LogTable source(Declaration.Tenant tenant) {
        List<LogTable> tables = catalog.tablesOf(tenant.name());
        if (tables.size() != 1) {
            throw new DeclarationException("the tenant [" + tenant.name()
                    + "] is both a data stream and a series of indices, in two tables, and cannot be moved");
        }
        return tables.getFirst();
    }

    private void move(Declaration.Tenant tenant, String label) {
        LogTable from = source(tenant);
        var copy = new TableCopy(from, catalog.moves().reserve(from, label));
        for (int pass = 0; pass < PASSES; pass++) {
            ingest.flusher(from).flush();
            copy.upTo(ingest.flusher(from).progress().visible(), catalog.namespacesOf(tenant.name()));
        }
        catalog.whileNothingIsWritten(() -> {
            Progress end = ingest.complete(from);
            List<Catalog.Tenant> namespaces = catalog.namespacesOf(tenant.name());
            if (!Set.copyOf(namespaces).containsAll(copy.namespaces()) || source(tenant) != from) {
                throw new PlatformException(PlatformException.Kind.UNAVAILABLE, "an index was deleted meanwhile");
            }
            copy.upTo(end.visible(), namespaces);
            catalog.moves().move(namespaces, from, copy.to(), end.visible(), () -> ingest.resume(copy.to(), end));
        });
    }
}
