package dev.logbridge.platform.cluster;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What one server's system tables say of the database's tables. */
record Tables(ClickHouse server) {
    private static final Sql.Name NAME = new Sql.Name("name");

    /** @param fallback the default's expression, or empty */
    record Column(String name, String type, String fallback, String codec) {}

    static Tables on(ClickHouse server) {
        return new Tables(server);
    }

    Optional<String> engine(Sql.Name table) {
        return rows("tables", Fn.equals.of(NAME, Sql.of(table.name())), "engine").stream()
                .map(row -> row.getFirst().asText())
                .findFirst();
    }

    boolean isEmpty() {
        return rows("tables", Sql.TRUE, "name").isEmpty();
    }

    /** The statement that would make each table that stores rows, but for the server's own {@code owner}. */
    Map<Sql.Name, String> definitions() {
        var definitions = new LinkedHashMap<Sql.Name, String>();
        for (List<Value> row : rows("tables", Sql.TRUE, "name", "engine", "create_table_query")) {
            if (row.get(1).asText().endsWith("MergeTree") && isOurs(row.get(0))) {
                definitions.put(new Sql.Name(row.get(0).asText()), row.get(2).asText());
            }
        }
        return definitions;
    }

    List<Sql.Name> distributed() {
        return rows("tables", Fn.equals.of(new Sql.Name("engine"), Sql.of("Distributed")), "name").stream()
                .map(List::getFirst)
                .filter(Tables::isOurs)
                .map(name -> new Sql.Name(name.asText()))
                .toList();
    }

    /** By table and then by name, in each table's own order. */
    Map<String, Map<String, Column>> columns() {
        var tables = new LinkedHashMap<String, Map<String, Column>>();
        for (List<Value> row :
                rows("columns", Sql.TRUE, "table", "name", "type", "default_expression", "compression_codec")) {
            var column = new Column(
                    row.get(1).asText(),
                    row.get(2).asText(),
                    row.get(3).asText(),
                    row.get(4).asText());
            tables.computeIfAbsent(row.get(0).asText(), _ -> new LinkedHashMap<>())
                    .put(column.name(), column);
        }
        return tables;
    }

    /** The most replicas that Keeper takes to be alive, of any table. */
    long activeReplicas() {
        return rows("replicas", Fn.equals.of(new Sql.Name("table"), Sql.of("retired")), "active_replicas").stream()
                .mapToLong(row -> row.getFirst().asLong())
                .max()
                .orElse(0);
    }

    List<Sql.Name> replicated() {
        return rows("replicas", Sql.TRUE, "table").stream()
                .map(row -> new Sql.Name(row.getFirst().asText()))
                .toList();
    }

    /** Operators may keep tables of their own in the database. Those are left alone. */
    private static boolean isOurs(Value name) {
        return name.asText().matches("metadata|fields|ids|retired|t_\\w+");
    }

    private List<List<Value>> rows(String systemTable, Sql condition, String... columns) {
        return server.serverRows(SelectBuilder.fromSystem(systemTable)
                .select(Arrays.stream(columns).map(Sql.Name::new).toArray(Sql[]::new))
                .where(Fn.equals.of(new Sql.Name("database"), Sql.of(server.database())))
                .where(condition)
                .build());
    }
}
