package dev.logbridge.platform.cluster;

import dev.logbridge.platform.PlatformSettings;
import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.clickhouse.Parallel;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.sql.SqlRenderer;
import dev.logbridge.platform.store.Layout;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Gives each server the tables that the first shard has, in the form that its role needs. It never drops data. */
public final class TableDefinitions {
    private static final Pattern ENGINE =
            Pattern.compile("ENGINE = (?:Replicated)?(\\w*MergeTree)(?:\\((?:'[^']*', '[^']*'(?:, )?)?(\\w*)\\))?");

    private final PlatformSettings settings;

    TableDefinitions(PlatformSettings settings) {
        this.settings = settings;
    }

    static boolean holdsLogs(Sql.Name table) {
        return table.name().startsWith("t_");
    }

    /** Logs are spread over the shards, each shard has all of {@code retired}, and the rest is on the first. */
    static boolean belongsOn(int shard, Sql.Name table) {
        return shard == 0 || holdsLogs(table) || table.equals(Layout.RETIRED);
    }

    /** A definition of a MergeTree table, or of another shard's replica, as a replica of this shard. */
    public static String asReplica(String definition, String database, int shard, Sql.Name table) {
        Matcher engine = ENGINE.matcher(definition);
        if (!engine.find()) {
            throw new IllegalArgumentException("not a MergeTree table: " + definition);
        }
        String version = engine.group(2) == null || engine.group(2).isEmpty() ? "" : ", " + engine.group(2);
        return engine.replaceFirst("ENGINE = Replicated%s('/logbridge/%s/%d/%s', '{replica}'%s)"
                .formatted(engine.group(1), database, shard, table.name(), version));
    }

    /** Makes the tables that a data node lacks. */
    void copyTables(ClickHouse from, ClickHouse to, int shard, boolean replicated) {
        Map<Sql.Name, String> wanted = Tables.on(from).definitions();
        wanted.keySet().removeAll(Tables.on(to).definitions().keySet());
        wanted.keySet().removeIf(table -> !belongsOn(shard, table));
        Parallel.map(List.copyOf(wanted.entrySet()), table -> {
            run(to, replicated ? asReplica(table.getValue(), to.database(), shard, table.getKey()) : table.getValue());
            return table;
        });
    }

    /** Makes the changes to columns that a shard has missed. */
    void copyColumns(ClickHouse from, ClickHouse to) {
        Map<String, Map<String, Tables.Column>> wanted = Tables.on(from).columns();
        Tables.on(to).columns().forEach((table, present) -> {
            var clauses = new ArrayList<String>();
            for (Tables.Column column : wanted.getOrDefault(table, Map.of()).values()) {
                Tables.Column ours = present.get(column.name());
                if (column.name().startsWith("f_")
                        && (ours == null || !ours.type().equals(column.type()))) {
                    clauses.add("%s COLUMN `%s` %s DEFAULT %s %s"
                            .formatted(
                                    ours == null ? "ADD" : "MODIFY",
                                    column.name(),
                                    column.type(),
                                    column.fallback(),
                                    column.codec()));
                }
            }
            if (!clauses.isEmpty()) {
                run(to, "ALTER TABLE `" + table + "` " + String.join(", ", clauses) + " SETTINGS alter_sync = 0");
            }
        });
    }

    /** Points every table of a query node at these servers, one of each shard. */
    void distributeAll(ClickHouse home, ClickHouse queryNode, List<Topology.Node> serving) {
        Map<String, Map<String, Tables.Column>> columns = Tables.on(home).columns();
        List<Sql.Name> tables = List.copyOf(Tables.on(home).definitions().keySet());
        Parallel.map(tables, table -> {
            distribute(
                    queryNode,
                    table,
                    columnList(columns.getOrDefault(table.name(), Map.of()).values()),
                    serving);
            return table;
        });
        Tables.on(queryNode).distributed().stream()
                .filter(table -> !tables.contains(table))
                .forEach(table -> queryNode.execute("DROP TABLE IF EXISTS %s", table));
    }

    /** @param columns empty takes them from the first shard */
    void distribute(ClickHouse queryNode, Sql.Name table, String columns, List<Topology.Node> serving) {
        // The Remote engine is a Distributed table that carries its own list of servers, so no server's files change.
        run(
                queryNode,
                "CREATE OR REPLACE TABLE `%s` %s ENGINE = Remote%s"
                        .formatted(
                                table.name(),
                                columns,
                                remote(holdsLogs(table) ? serving : serving.subList(0, 1), table)));
    }

    /** The end of the name of the engine or function that reads a table on these servers, and its arguments. */
    String remote(List<Topology.Node> nodes, Sql.Name table) {
        return (nodes.getFirst().secure() ? "Secure" : "")
                + SqlRenderer.statement(
                        "(%s, %s, %s, %s, %s)",
                        Sql.of(nodes.stream().map(Topology.Node::tcp).collect(Collectors.joining(","))),
                        Sql.of(settings.database()),
                        Sql.of(table.name()),
                        Sql.of(settings.user()),
                        Sql.of(settings.password()));
    }

    private static String columnList(Collection<Tables.Column> columns) {
        return columns.stream()
                .map(column -> "`" + column.name() + "` " + column.type())
                .collect(Collectors.joining(", ", "(", ")"));
    }

    /** Runs text that has been rendered already. */
    static void run(ClickHouse server, String statement) {
        server.execute(statement.replace("%", "%%"));
    }
}
