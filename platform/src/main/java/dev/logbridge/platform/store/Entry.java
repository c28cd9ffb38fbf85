package dev.logbridge.platform.store;

import dev.logbridge.platform.StoredLog;
import dev.logbridge.platform.write.Source;

/**
 * One write, as the table of sources keeps it. That table is also the write-ahead log: everything else can be rebuilt
 * from it.
 *
 * @param id empty if it was generated
 * @param replaces the sequence number of the log that this write retires, or 0
 */
public record Entry(
        long sequence,
        int namespace,
        String id,
        String routing,
        long version,
        long operation,
        long replaces,
        boolean deleted,
        Source source) {

    public StoredLog toLog(LogTable table) {
        return new StoredLog(
                id.isEmpty() ? table.generatedId(sequence) : id, version, operation, routing, source.bytes());
    }
}
