package dev.logbridge.platform.ingest;

import dev.logbridge.platform.Metadata;
import dev.logbridge.platform.Optimisation;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.PlatformSettings;
import dev.logbridge.platform.StoredLog;
import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.clickhouse.Parallel;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Select;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.store.Catalog;
import dev.logbridge.platform.store.Layout;
import dev.logbridge.platform.store.LogTable;
import dev.logbridge.platform.store.Sequences;
import dev.logbridge.platform.store.SourceStore;
import dev.logbridge.platform.write.Indexer;
import dev.logbridge.platform.write.WriteBatch;
import java.time.Clock;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The write side: a writer for each table, and the bounds on what they hold in memory together. */
public final class Ingest {
    static final long MAX_UNFLUSHED_BYTES = 192 << 20;

    private final IngestContext context;
    private final long queueBytes;
    private final @Nullable RecentGets recentGets;
    private final AtomicLong reservedBytes = new AtomicLong();
    private final Map<LogTable, TableWriter> writers = new ConcurrentHashMap<>();

    public Ingest(ClickHouse clickHouse, Catalog catalog, SourceStore sources, PlatformSettings settings, Clock clock) {
        context = new IngestContext(
                clickHouse,
                catalog,
                sources,
                new ColumnPolicy(settings.columnBudget()),
                new Sequences(),
                new Ledger(),
                new WrittenIds(),
                clock,
                new AtomicLong());
        queueBytes = settings.queueBytes();
        recentGets = settings.optimisations().contains(Optimisation.SHARED_RESULTS) ? new RecentGets() : null;
    }

    public void recover(Indexer.Recovery indexers) {
        // The inserts of a gateway that died must not land after its logs have been counted.
        context.catalog().cluster().home().stopInserts(null);
        var retirements = new HashMap<Integer, Long>();
        Select newest = SelectBuilder.from(Layout.RETIRED)
                .select(Layout.NAMESPACE, Fn.max.of(Layout.RETIRED_AT))
                .groupBy(List.of(Layout.NAMESPACE))
                .build();
        context.clickHouse()
                .rows(newest)
                .forEach(row ->
                        retirements.put((int) row.get(0).asLong(), row.get(1).asLong()));
        context.ledger().load(context.catalog().metadata());
        var recovery = new Recovery(context, indexers);
        Map<LogTable, List<Integer>> deleted = context.catalog().deleted();
        Parallel.map(context.catalog().tables(), table -> {
            long retirement = table.tenants().stream()
                    .mapToLong(id -> retirements.getOrDefault(id, 0L))
                    .max()
                    .orElse(0);
            var writer = new TableWriter(
                    context, table, new Progress(context.catalog().checkpoint(table), retirement));
            writers.put(table, writer);
            if (table.isCreated() && !deleted.getOrDefault(table, List.of()).containsAll(table.tenants())) {
                recovery.replay(table, writer);
            }
            return writer;
        });
        if (context.catalog().cluster().tenure().hasBegun()) {
            context.sequences().leaveGap(context.clock().instant());
        }
        checkpoint();
    }

    public void created(Catalog.Tenant tenant) {
        writer(tenant.table()).startEmpty(tenant.namespace());
    }

    /** A batch that is larger than the whole queue is still taken when it is alone. */
    public WriteBatch newBatch(long sourceBytes) {
        long before = reservedBytes.getAndAdd(sourceBytes);
        if (before > 0 && before + sourceBytes > queueBytes) {
            release(sourceBytes);
            throw new PlatformException(
                    PlatformException.Kind.OVERLOADED,
                    "the ingest queue holds %d of its %d bytes, and has no room for %d more"
                            .formatted(before, queueBytes, sourceBytes));
        }
        return new Batch(this, context.catalog(), sourceBytes);
    }

    public Map<String, StoredLog> get(Catalog.Tenant tenant, Collection<String> ids) {
        return context.catalog().whileNothingMoves(() -> {
            TableWriter writer = writer(tenant.table());
            return recentGets == null
                    ? writer.get(tenant.namespace(), ids)
                    : recentGets.get(writer, tenant.namespace(), ids);
        });
    }

    public Flusher flusher(LogTable table) {
        return writer(table).flusher();
    }

    public void flushWhatIsDue() {
        writers.values().forEach(writer -> writer.flusher().flushIfDue());
    }

    public void flush(Collection<LogTable> tables) {
        List<Flusher> behind = tables.stream()
                .map(this::flusher)
                .filter(flusher -> flusher.hasWritesAfter(flusher.progress().visible()))
                .toList();
        Parallel.map(behind, flusher -> {
            flusher.flush();
            return flusher;
        });
    }

    /** Saves how far each table has come, which bounds the work of the next start. */
    public synchronized void checkpoint() {
        var checkpoints = new HashMap<LogTable, Long>();
        writers.forEach((table, writer) ->
                checkpoints.put(table, writer.flusher().progress().visible()));
        // Read after the checkpoints and saved before them, the ledger has every receipt that recovery will pass over.
        Metadata metadata = context.catalog().metadata();
        metadata.apply(context.ledger().unsaved(metadata));
        context.catalog().saveCheckpoints(checkpoints);
    }

    /** Makes all that a table holds searchable. The caller keeps writes out. */
    public Progress complete(LogTable table) {
        writer(table).settle();
        flusher(table).flush();
        return flusher(table).progress();
    }

    /** Starts writing to a table that has been filled with copies of logs. */
    public void resume(LogTable table, Progress progress) {
        writers.put(table, new TableWriter(context, table, progress));
    }

    public void forget(LogTable table) {
        TableWriter writer = writers.remove(table);
        if (writer != null) {
            writer.discard();
        }
    }

    TableWriter writer(LogTable table) {
        return writers.computeIfAbsent(table, _ -> new TableWriter(context, table, new Progress(0, 0)));
    }

    Ledger ledger() {
        return context.ledger();
    }

    void release(long bytes) {
        reservedBytes.addAndGet(-bytes);
    }

    /** Slows writers to the pace of the flushes. While they wait they keep their room, so the queue fills. */
    void awaitRoom() {
        if (context.unflushedBytes().get() > MAX_UNFLUSHED_BYTES) {
            writers.values().stream()
                    .map(TableWriter::flusher)
                    .max(Comparator.comparingLong(Flusher::waitingBytes))
                    .ifPresent(Flusher::flush);
        }
    }
}
