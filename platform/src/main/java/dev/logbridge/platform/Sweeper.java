package dev.logbridge.platform;

import dev.logbridge.platform.cluster.Cluster;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Select;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The statements that find and remove stored rows, on every shard. */
record Sweeper(Cluster cluster) {
    /** Goes on after a failure, and throws it at the end: on a full disk, a later step may be the one that frees space. */
    static <T> void tryEach(Collection<T> items, Consumer<T> step) {
        PlatformException first = null;
        for (T item : items) {
            try {
                step.accept(item);
            } catch (PlatformException e) {
                first = first == null ? e : first;
            }
        }
        if (first != null) {
            throw first;
        }
    }

    boolean holds(Sql.Name table, Sql condition) {
        return !numbers(SelectBuilder.from(table)
                        .select(Sql.of(1))
                        .where(condition)
                        .limit(1)
                        .build())
                .isEmpty();
    }

    List<Long> numbers(Select oneColumn) {
        return cluster.queries().rows(oneColumn).stream()
                .map(row -> row.getFirst().asLong())
                .toList();
    }

    /** Rewrites the parts that hold such rows. */
    void delete(List<Sql.Name> tables, Sql condition) {
        tables.stream()
                .filter(table -> holds(table, condition))
                .forEach(table ->
                        cluster.mutate("ALTER TABLE %s DELETE WHERE %s SETTINGS mutations_sync = 1", table, condition));
    }

    Set<Long> partitions(Sql.Name table) {
        var partition = new Sql.Name("partition");
        Select parts = SelectBuilder.fromSystem("parts")
                .select(partition)
                .where(Fn.equals.of(new Sql.Name("database"), Fn.currentDatabase.of()))
                .where(Fn.equals.of(new Sql.Name("table"), Sql.of(table.name())))
                .where(new Sql.Name("active"))
                .where(Fn.greater.of(new Sql.Name("rows"), Sql.of(0)))
                .groupBy(List.of(partition))
                .build();
        return cluster.rowsOfEachShard(parts).stream()
                .map(row -> Long.valueOf(row.getFirst().asText()))
                .collect(Collectors.toCollection(HashSet::new));
    }

    /** A server refuses to drop over 50 GB at once unless it is told otherwise. */
    void dropPartition(Sql.Name table, long partition) {
        cluster.mutate(
                "ALTER TABLE %s DROP PARTITION ID %s SETTINGS max_partition_size_to_drop = 0",
                table, Sql.of(Long.toString(partition)));
    }
}
