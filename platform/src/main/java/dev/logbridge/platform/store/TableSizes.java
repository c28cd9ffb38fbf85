package dev.logbridge.platform.store;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.cluster.Cluster;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Select;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import java.time.Duration;
import java.util.List;

/** How large each table is. */
public final class TableSizes {
    private final Cluster cluster;
    private final LoadingCache<LogTable, Size> recent = Caffeine.newBuilder()
            .expireAfterWrite(Duration.ofMinutes(1))
            .refreshAfterWrite(Duration.ofSeconds(5))
            .executor(Thread::startVirtualThread)
            .build(this::measure);

    /** @param bytes on disk, with the sources */
    public record Size(long rows, long bytes) {}

    public TableSizes(Cluster cluster) {
        this.cluster = cluster;
    }

    /** As it was a few seconds before the table was last asked about. */
    public Size of(LogTable table) {
        return recent.get(table);
    }

    public Size measure(LogTable table) {
        var name = new Sql.Name("table");
        Select parts = SelectBuilder.fromSystem("parts")
                .select(
                        Fn.sum.of(Fn.multiply.of(
                                new Sql.Name("rows"),
                                Fn.equals.of(name, Sql.of(table.rows().name())))),
                        Fn.sum.of(new Sql.Name("bytes_on_disk")))
                .where(Fn.equals.of(new Sql.Name("database"), Fn.currentDatabase.of()))
                .where(new Sql.In(
                        name,
                        List.of(
                                Sql.of(table.rows().name()),
                                Sql.of(table.sources().name()))))
                .where(new Sql.Name("active"))
                .build();
        List<List<Value>> shards = cluster.rowsOfEachShard(parts);
        return new Size(
                shards.stream().mapToLong(shard -> shard.get(0).asLong()).sum(),
                shards.stream().mapToLong(shard -> shard.get(1).asLong()).sum());
    }
}
