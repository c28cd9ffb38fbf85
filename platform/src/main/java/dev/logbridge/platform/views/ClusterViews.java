package dev.logbridge.platform.views;

import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.SqlViews;
import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.store.Catalog;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps the views on every server that sees all logs, and off the others, where one shard would pass for the whole. */
public final class ClusterViews implements SqlViews {
    private static final String KIND = "platform.views";

    private final Catalog catalog;
    private final Map<ClickHouse, ViewDatabase> servers = new HashMap<>();

    public ClusterViews(Catalog catalog) {
        this.catalog = catalog;
    }

    @Override
    public String family(String name) {
        return Catalog.family(name);
    }

    @Override
    public synchronized void show(Collection<Definition> views) {
        if (catalog.metadata().get(KIND, "made").isEmpty()) {
            if (views.isEmpty()) {
                return;
            }
            catalog.metadata().put(KIND, "made", "");
        }
        Map<ClickHouse, Boolean> seesAll = catalog.cluster().serversSeeingAll();
        servers.keySet().retainAll(seesAll.keySet());
        PlatformException failure = null;
        for (Map.Entry<ClickHouse, Boolean> server : seesAll.entrySet()) {
            try {
                servers.computeIfAbsent(server.getKey(), connection -> new ViewDatabase(connection, catalog))
                        .show(server.getValue() ? views : List.of());
            } catch (PlatformException e) {
                failure = e;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }
}
