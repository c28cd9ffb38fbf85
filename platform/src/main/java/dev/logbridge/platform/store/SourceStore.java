package dev.logbridge.platform.store;

import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.clickhouse.ByteReader;
import dev.logbridge.platform.clickhouse.Bytes;
import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Select;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.tenant.Headroom;
import dev.logbridge.platform.write.Source;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes and reads the {@link Entry entries} of a table of sources. */
public final class SourceStore {
    private static final int DELETED = 1;
    private static final int HAS_DETAILS = 2;
    private static final int FLAG_BITS = 2;

    /** New logs stop short of a full disk, so that those already taken become searchable and indices can be deleted. */
    private static final long SPARED_DISK_BYTES = 128 << 20;

    private static final int CHUNK_BYTES = 256 << 10;
    /** More would not fit in the heap with its decoded form, so ClickHouse need not read it. */
    private static final String MAX_FETCH_BYTES =
            Long.toString(Runtime.getRuntime().maxMemory() / 6);

    /** The defaults suit scans: wide steps through the index, a megabyte of buffer a part, and caching each block. */
    private static final Map<String, String> SCATTERED = Map.of(
            "merge_tree_coarse_index_granularity",
            "2",
            "max_read_buffer_size_local_fs",
            "16384",
            "optimize_move_to_prewhere",
            "0",
            "use_uncompressed_cache",
            "0");

    private final ClickHouse clickHouse;

    /** An entry as it is stored. */
    public record Row(long sequence, int namespace, byte[] entry) {
        private static Row read(ByteReader in) {
            return new Row(in.int64(), in.int32(), in.bytes((int) in.varint()));
        }
    }

    public SourceStore(ClickHouse clickHouse) {
        this.clickHouse = clickHouse;
    }

    /** The entries lie in one partition, so all are stored or none. */
    public void append(ClickHouse shard, LogTable table, List<Entry> entries, String token) {
        int book = table.phrasebooks().chooseFor(entries);
        shard.insertBlocksLeaving(SPARED_DISK_BYTES, table.sources(), token, out -> {
            var block = new Bytes(CHUNK_BYTES);
            block.varint(3);
            block.varint(entries.size());
            block.string(Layout.SEQUENCE.name());
            block.string("Int64");
            entries.forEach(entry -> block.int64(entry.sequence()));
            block.string(Layout.NAMESPACE.name());
            block.string("Int32");
            entries.forEach(entry -> block.int32(entry.namespace()));
            block.string(Layout.ENTRY.name());
            block.string("String");
            var encoded = new Bytes(1024);
            for (Entry entry : entries) {
                encoded.truncate(0);
                encode(entry, table, book, encoded);
                block.string(encoded.array(), 0, encoded.size());
                if (block.size() > CHUNK_BYTES / 2) {
                    block.drainTo(out);
                }
            }
            block.drainTo(out);
        });
    }

    public Map<Long, Entry> read(LogTable table, Collection<Long> sequences) {
        return read(table, sequences, Map.of());
    }

    public Map<Long, Entry> read(LogTable table, Collection<Long> sequences, Map<String, String> settings) {
        var bounded = new HashMap<>(settings);
        bounded.putAll(SCATTERED);
        bounded.put("max_result_bytes", MAX_FETCH_BYTES);
        var found = new HashMap<Long, Entry>();
        if (!sequences.isEmpty() && table.isCreated()) {
            read(table, select(table).where(Layout.isOneOf(Layout.SEQUENCE, sequences)), bounded)
                    .forEach(entry -> found.put(entry.sequence(), entry));
        }
        return found;
    }

    public List<Entry> readAfter(LogTable table, long sequence, int limit) {
        return read(
                table,
                select(table)
                        .where(Fn.greater.of(Layout.SEQUENCE, Sql.of(sequence)))
                        .orderBy(Layout.SEQUENCE, false, false)
                        .limit(limit));
    }

    /** The newest entries between two sequence numbers, both inclusive, in ascending order and still encoded. */
    public List<Row> newestRows(LogTable table, long from, long to, int limit) {
        Select newest = select(table)
                .where(Fn.greaterOrEquals.of(Layout.SEQUENCE, Sql.of(from)))
                .where(Fn.lessOrEquals.of(Layout.SEQUENCE, Sql.of(to)))
                .orderBy(Layout.SEQUENCE, true, false)
                .limit(limit)
                .build();
        ByteReader in = clickHouse.binary(
                newest, Map.of("use_uncompressed_cache", "0", "max_threads", "1", "max_result_bytes", MAX_FETCH_BYTES));
        var rows = new ArrayList<Row>();
        while (in.hasMore()) {
            rows.add(Row.read(in));
        }
        return rows.reversed();
    }

    public Optional<Entry> newest(LogTable table, Namespace namespace) {
        return read(
                        table,
                        select(table)
                                .where(Layout.inNamespaces(List.of(namespace)))
                                .orderBy(Layout.SEQUENCE, true, false)
                                .limit(1))
                .stream()
                .findFirst();
    }

    private static SelectBuilder select(LogTable table) {
        return SelectBuilder.from(table.sources()).select(Layout.SEQUENCE, Layout.NAMESPACE, Layout.ENTRY);
    }

    private List<Entry> read(LogTable table, SelectBuilder select) {
        return read(table, select, Map.of());
    }

    private List<Entry> read(LogTable table, SelectBuilder select, Map<String, String> settings) {
        ByteReader rows = clickHouse.binary(select.build(), settings);
        var entries = new ArrayList<Entry>();
        var scratch = new Bytes(4096);
        var memory = new Headroom.Tally();
        while (rows.hasMore()) {
            entries.add(decode(table, Row.read(rows), scratch));
            memory.add(entries.getLast().source().length());
        }
        return entries;
    }

    private static void encode(Entry entry, LogTable table, int book, Bytes out) {
        boolean details = !entry.id().isEmpty() || !entry.routing().isEmpty() || entry.version() != 1;
        out.varint((long) book << FLAG_BITS | (entry.deleted() ? DELETED : 0) | (details ? HAS_DETAILS : 0));
        // The two rise together, so their difference repeats and compresses to nothing.
        out.varint(entry.sequence() - entry.operation());
        if (details) {
            out.varint(entry.version());
            out.varint(entry.replaces());
            out.string(entry.id());
            out.string(entry.routing());
        }
        if (book == 0) {
            out.raw(
                    entry.source().bytes(),
                    entry.source().offset(),
                    entry.source().length());
        } else {
            table.phrasebooks().get(book).encode(entry.source(), out);
        }
    }

    public static Entry decode(LogTable table, Row row, Bytes scratch) {
        long sequence = row.sequence();
        var in = new ByteReader(row.entry());
        long flags = in.varint();
        long operation = sequence - in.varint();
        boolean details = (flags & HAS_DETAILS) != 0;
        long version = details ? in.varint() : 1;
        long replaces = details ? in.varint() : 0;
        String id = details ? in.string() : "";
        String routing = details ? in.string() : "";
        int book = (int) (flags >> FLAG_BITS);
        scratch.truncate(0);
        if (book != 0) {
            table.phrasebooks().get(book).decode(in, scratch);
        }
        Source source = Source.of(book == 0 ? in.rest() : scratch.toArray());
        return new Entry(
                sequence, row.namespace(), id, routing, version, operation, replaces, (flags & DELETED) != 0, source);
    }
}
