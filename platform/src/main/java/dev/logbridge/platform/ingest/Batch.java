package dev.logbridge.platform.ingest;

import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.clickhouse.Parallel;
import dev.logbridge.platform.store.Catalog;
import dev.logbridge.platform.store.LogTable;
import dev.logbridge.platform.write.Indexer;
import dev.logbridge.platform.write.Origin;
import dev.logbridge.platform.write.Precondition;
import dev.logbridge.platform.write.Source;
import dev.logbridge.platform.write.WriteBatch;
import dev.logbridge.platform.write.WriteResult;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One thread's writes, indexed as they are added and handed to their tables' writers on commit. */
final class Batch implements WriteBatch {
    private static final Source NO_SOURCE = Source.of(new byte[0]);

    private final Ingest ingest;
    private final Catalog catalog;
    private final List<PendingWrite> writes = new ArrayList<>();
    private final Map<Namespace, RowBlock> blocks = new HashMap<>();
    private final Set<Origin.Stream> streams = new HashSet<>();
    private long reservedBytes;

    Batch(Ingest ingest, Catalog catalog, long reservedBytes) {
        this.ingest = ingest;
        this.catalog = catalog;
        this.reservedBytes = reservedBytes;
    }

    @Override
    public void put(
            Namespace namespace,
            @Nullable String id,
            String routing,
            Precondition precondition,
            Source source,
            Indexer indexer) {
        RowBlock block = blocks.computeIfAbsent(namespace, first -> new RowBlock(catalog.tenant(first)));
        String checkedId = id == null ? "" : checked(id);
        writes.add(new PendingWrite(
                block.tenant, checkedId, routing, precondition, source, block, block.add(source, indexer), null));
    }

    @Override
    public void cameFrom(Origin origin) {
        writes.add(writes.removeLast().from(origin));
        streams.add(origin.stream());
    }

    @Override
    public void delete(Namespace namespace, String id, Precondition precondition) {
        writes.add(
                new PendingWrite(catalog.tenant(namespace), checked(id), "", precondition, NO_SOURCE, null, 0, null));
    }

    @Override
    public List<WriteResult> commit() {
        return catalog.whileNothingMoves(this::commitToTables);
    }

    private List<WriteResult> commitToTables() {
        try {
            blocks.values().forEach(RowBlock::seal);
            ingest.awaitRoom();
            Map<LogTable, List<PendingWrite>> byTable = writes.stream()
                    .collect(Collectors.groupingBy(write -> write.tenant().table()));
            List<LogTable> tables = List.copyOf(byTable.keySet());
            List<List<WriteResult>> committed = ingest.ledger()
                    .exclusively(
                            streams,
                            tables.stream().map(ingest::writer).toList(),
                            () -> Parallel.map(
                                    tables,
                                    table -> ingest.writer(table).commit(byTable.getOrDefault(table, List.of()))));
            if (committed.size() == 1) {
                return committed.getFirst();
            }
            var results = new HashMap<LogTable, Iterator<WriteResult>>();
            for (int i = 0; i < tables.size(); i++) {
                results.put(tables.get(i), committed.get(i).iterator());
            }
            return writes.stream()
                    .map(write -> Objects.requireNonNull(
                                    results.get(write.tenant().table()))
                            .next())
                    .toList();
        } finally {
            writes.clear();
            blocks.clear();
            streams.clear();
        }
    }

    @Override
    public void close() {
        ingest.release(reservedBytes);
        reservedBytes = 0;
    }

    private static String checked(String id) {
        if (id.isEmpty()) {
            throw new IllegalArgumentException("an id must not be empty");
        }
        return id;
    }
}
