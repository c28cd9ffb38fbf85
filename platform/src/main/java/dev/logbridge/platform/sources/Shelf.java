package dev.logbridge.platform.sources;

import com.github.luben.zstd.ZstdDecompressCtx;
import dev.logbridge.platform.clickhouse.Bytes;
import dev.logbridge.platform.store.Entry;
import dev.logbridge.platform.store.LogTable;
import dev.logbridge.platform.store.SourceStore;
import dev.logbridge.platform.store.SourceStore.Row;
import dev.logbridge.platform.tenant.Headroom;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The cached runs of one table. They never overlap, and may have gaps between them. */
final class Shelf {
    private final LogTable table;
    private final NavigableMap<Long, Run> runs = new TreeMap<>();

    /** A run's memory is freed as it goes, so none goes while one is read. */
    private final ReadWriteLock lock = new ReentrantReadWriteLock();

    private volatile long bytes;

    /** Sequence numbers that no run covers, both inclusive. */
    record Gap(long from, long to) {}

    Shelf(LogTable table) {
        this.table = table;
    }

    long bytes() {
        return bytes;
    }

    /** Adds the entries that it has, and returns the other sequence numbers. They come, and go, in ascending order. */
    List<Long> read(List<Long> sequences, Map<Long, Entry> into) {
        if (bytes == 0) {
            return sequences;
        }
        var missing = new ArrayList<Long>();
        var scratch = new Bytes(4096);
        var memory = new Headroom.Tally();
        lock.readLock().lock();
        try (ZstdDecompressCtx context = Codec.newContext()) {
            List<Row> block = List.of();
            for (Long sequence : sequences) {
                if (block.isEmpty() || block.getLast().sequence() < sequence) {
                    Map.Entry<Long, Run> run = runs.floorEntry(sequence);
                    block = run != null && sequence <= run.getValue().to()
                            ? run.getValue().rowsAround(sequence, context)
                            : List.of();
                }
                Row row = find(block, sequence);
                if (row == null) {
                    missing.add(sequence);
                } else {
                    Entry entry = SourceStore.decode(table, row, scratch);
                    memory.add(entry.source().length());
                    into.put(sequence, entry);
                }
            }
        } finally {
            lock.readLock().unlock();
        }
        return missing;
    }

    private static @Nullable Row find(List<Row> block, long sequence) {
        for (Row row : block) {
            if (row.sequence() == sequence) {
                return row;
            }
        }
        return null;
    }

    /** The last gap up to a sequence number. */
    Optional<Gap> newestGap(long newest) {
        return changing(() -> {
            long to = newest;
            for (Run run : runs.headMap(newest, true).descendingMap().values()) {
                if (run.to() < to) {
                    return Optional.of(new Gap(run.to() + 1, to));
                }
                to = run.from() - 1;
            }
            return to < 0 ? Optional.empty() : Optional.of(new Gap(0, to));
        });
    }

    void add(Run run) {
        changing(() -> {
            bytes += run.bytes();
            return runs.put(run.from(), run) == null;
        });
    }

    /** Returns the last sequence number of the run that went, or -1 if there was none. */
    long dropOldest() {
        return changing(() -> {
            Map.Entry<Long, Run> oldest = runs.pollFirstEntry();
            if (oldest == null) {
                return -1L;
            }
            try (Run run = oldest.getValue()) {
                bytes -= run.bytes();
                return run.to();
            }
        });
    }

    private <T> T changing(Supplier<T> change) {
        lock.writeLock().lock();
        try {
            return change.get();
        } finally {
            lock.writeLock().unlock();
        }
    }
}
