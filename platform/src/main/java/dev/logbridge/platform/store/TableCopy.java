package dev.logbridge.platform.store;

import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.clickhouse.Parallel;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Copies namespaces from one pair of tables to another, inside each shard, and remembers how far it has come. */
public final class TableCopy {
    private final LogTable from;
    private final LogTable to;
    private final Map<Catalog.Tenant, Long> copied = new HashMap<>();

    public TableCopy(LogTable from, LogTable to) {
        this.from = from;
        this.to = to;
    }

    public LogTable to() {
        return to;
    }

    public Set<Catalog.Tenant> namespaces() {
        return Collections.unmodifiableSet(copied.keySet());
    }

    /** @param visible every write up to here is in both of the source's tables */
    public void upTo(long visible, List<Catalog.Tenant> namespaces) {
        if (!from.isCreated()) {
            return;
        }
        to.create();
        // A slot with no column in the source has its values in the overflow, which is copied as it is.
        Map<Slot, Coding> columns = namespaces.stream()
                .flatMap(namespace -> namespace.schema().slots().stream())
                .distinct()
                .filter(slot -> from.column(slot).isPresent())
                .collect(Collectors.toMap(
                        slot -> slot, slot -> from.isDictionary(slot) ? Coding.DICTIONARY : Coding.PLAIN));
        var missing = new HashMap<>(columns);
        missing.keySet().removeIf(slot -> to.column(slot).isPresent());
        to.addColumns(missing);
        var rowColumns = new ArrayList<>(List.of(Layout.TIME, Layout.SEQUENCE, Layout.NAMESPACE, Layout.ID));
        for (Overflow overflow : Overflow.values()) {
            rowColumns.addAll(List.of(overflow.keysColumn(), overflow.valuesColumn()));
        }
        columns.keySet().forEach(slot -> rowColumns.add(slot.columnName()));

        namespaces.stream()
                .collect(Collectors.groupingBy(
                        namespace -> copied.getOrDefault(namespace, 0L),
                        Collectors.mapping(Catalog.Tenant::namespace, Collectors.toList())))
                .forEach((after, group) -> {
                    Sql wanted = Sql.and(
                            Layout.inNamespaces(group),
                            Fn.greater.of(Layout.SEQUENCE, Sql.of(after)),
                            Fn.lessOrEquals.of(Layout.SEQUENCE, Sql.of(visible)));
                    if (after < visible) {
                        Parallel.map(from.cluster().shards(), shard -> {
                            copy(shard, from.sources(), to.sources(), Layout.SOURCE_COLUMNS, wanted);
                            copy(shard, from.rows(), to.rows(), rowColumns, wanted);
                            return shard;
                        });
                    }
                });
        namespaces.forEach(namespace -> copied.put(namespace, visible));
    }

    /** A day at a time, so that no statement outlasts its connection. */
    private static void copy(ClickHouse shard, Sql.Name from, Sql.Name to, List<Sql.Name> columns, Sql wanted) {
        Sql day = Fn.bitShiftRight.of(Layout.SEQUENCE, Sql.of(Sequences.DAY_SHIFT));
        var days = SelectBuilder.from(from).select(day).where(wanted).groupBy(List.of(day));
        for (var row : shard.rows(days.build())) {
            SelectBuilder rows = SelectBuilder.from(from)
                    .where(wanted)
                    .where(Fn.equals.of(day, Sql.of(row.getFirst().asLong())));
            columns.forEach(rows::select);
            shard.insertSelected(to, columns, rows.build());
        }
    }
}
