package dev.logbridge.platform.store;

import dev.logbridge.platform.Metadata;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.store.Catalog.Tenant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The books of moving namespaces from one table to another, by which a move that is cut short can be cleared away. */
public final class Moves {
    /** By table: the namespaces whose logs it holds only copies of, because of a move that is over or was cut short. */
    private static final String LEFTOVERS = "platform.leftovers";

    private final Catalog catalog;

    Moves(Catalog catalog) {
        this.catalog = catalog;
    }

    /** A new table to copy logs to. It counts as left over until {@link #move} says otherwise. */
    public LogTable reserve(LogTable from, String label) {
        String name = from.successorName(label);
        catalog.metadata().put(LEFTOVERS, name, "");
        return catalog.table(name);
    }

    /**
     * Makes a table that has all of these namespaces' logs their home.
     *
     * @param ready runs once that is stored, and before anything can use the table
     */
    public void move(List<Tenant> namespaces, LogTable from, LogTable to, long checkpoint, Runnable ready) {
        var changes = new ArrayList<>(from.phrasebooks().copiesFor(to.phrasebooks()));
        var left = new TreeSet<>(leftovers().getOrDefault(from, List.of()));
        for (Tenant tenant : namespaces) {
            Namespace namespace = tenant.namespace();
            left.add(namespace.id());
            changes.add(new Metadata.Change(
                    Catalog.NAMESPACES, Integer.toString(namespace.id()), to.name() + " " + namespace.name()));
        }
        changes.add(
                new Metadata.Change(Catalog.CHECKPOINTS, to.name(), to.isCreated() ? Long.toString(checkpoint) : null));
        changes.add(new Metadata.Change(LEFTOVERS, to.name(), null));
        changes.add(new Metadata.Change(
                LEFTOVERS, from.name(), left.stream().map(String::valueOf).collect(Collectors.joining(" "))));
        changes.add(Layout.EXTENDED_FORMAT);
        catalog.cluster().insistOn(() -> catalog.metadata().apply(changes));
        to.phrasebooks().findNewest();
        namespaces.forEach(tenant -> to.tenants().add(tenant.namespace().id()));
        from.timeKey().ifPresent(to::orderBy);
        ready.run();
        namespaces.forEach(tenant -> tenant.moveTo(to));
    }

    public Map<LogTable, List<Integer>> leftovers() {
        var leftovers = new HashMap<LogTable, List<Integer>>();
        catalog.metadata()
                .list(LEFTOVERS)
                .forEach((table, ids) -> leftovers.put(
                        catalog.table(table),
                        ids.isEmpty()
                                ? List.of()
                                : Stream.of(ids.split(" "))
                                        .map(Integer::valueOf)
                                        .toList()));
        return leftovers;
    }

    /** Forgets leftovers that are gone from disk. */
    public void cleared(LogTable table, List<Integer> ids) {
        catalog.forget(
                Map.of(table, ids), new ArrayList<>(List.of(new Metadata.Change(LEFTOVERS, table.name(), null))));
    }
}
