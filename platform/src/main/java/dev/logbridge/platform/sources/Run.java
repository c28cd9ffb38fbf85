package dev.logbridge.platform.sources;

import com.github.luben.zstd.ZstdDecompressCtx;
import dev.logbridge.platform.clickhouse.ByteReader;
import dev.logbridge.platform.clickhouse.Bytes;
import dev.logbridge.platform.store.SourceStore.Row;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table's entries between two sequence numbers, outside the heap, in compressed blocks of a few each. */
final class Run implements AutoCloseable {
    /** A hit costs the decompression of its whole block. */
    private static final int BLOCK_BYTES = 700;

    /** A block's first sequence number, its size when decompressed, and where it ends. */
    private static final int HEADER_BYTES = Long.BYTES + 2 * Integer.BYTES;

    private static final int OVERHEAD_BYTES = 500;

    private final long from;
    private final long to;
    private final int blockCount;
    private final Codec codec;
    private final Arena arena = Arena.ofShared();
    private final MemorySegment memory;

    /** @param codec the one to use, unless it is null or has yet to be trained */
    Run(long from, long to, List<Row> rows, @Nullable Codec codec) {
        this.from = from;
        this.to = to;
        var firsts = new ArrayList<Long>();
        var blocks = new ArrayList<byte[]>();
        var block = new Bytes(2 * BLOCK_BYTES);
        for (int i = 0; i < rows.size(); i++) {
            Row row = rows.get(i);
            if (block.size() == 0) {
                firsts.add(row.sequence());
            }
            block.varint(row.sequence() - firsts.getLast());
            block.varint(row.namespace());
            block.string(row.entry(), 0, row.entry().length);
            if (block.size() >= BLOCK_BYTES || i == rows.size() - 1) {
                blocks.add(block.toArray());
                block.truncate(0);
            }
        }
        this.codec = codec != null && codec.isTrained() ? codec : Codec.learn(blocks);
        blockCount = blocks.size();
        List<byte[]> compressed = this.codec.compress(blocks);
        int end = blockCount * HEADER_BYTES;
        memory = arena.allocate(
                end + compressed.stream().mapToLong(bytes -> bytes.length).sum(), Long.BYTES);
        for (int i = 0; i < blockCount; i++) {
            byte[] bytes = compressed.get(i);
            MemorySegment.copy(bytes, 0, memory, ValueLayout.JAVA_BYTE, end, bytes.length);
            end += bytes.length;
            long header = (long) i * HEADER_BYTES;
            memory.set(ValueLayout.JAVA_LONG, header, firsts.get(i));
            memory.set(ValueLayout.JAVA_INT, header + Long.BYTES, blocks.get(i).length);
            memory.set(ValueLayout.JAVA_INT, header + Long.BYTES + Integer.BYTES, end);
        }
    }

    long from() {
        return from;
    }

    long to() {
        return to;
    }

    Codec codec() {
        return codec;
    }

    long bytes() {
        return memory.byteSize() + OVERHEAD_BYTES;
    }

    /** The entries of the block that holds a sequence number, if any does. */
    List<Row> rowsAround(long sequence, ZstdDecompressCtx context) {
        int low = 0;
        int high = blockCount;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (first(middle) <= sequence) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low == 0 ? List.of() : rows(low - 1, context);
    }

    private List<Row> rows(int block, ZstdDecompressCtx context) {
        int start = block == 0 ? blockCount * HEADER_BYTES : end(block - 1);
        byte[] compressed = new byte[end(block) - start];
        MemorySegment.copy(memory, ValueLayout.JAVA_BYTE, start, compressed, 0, compressed.length);
        int size = memory.get(ValueLayout.JAVA_INT, (long) block * HEADER_BYTES + Long.BYTES);
        var rows = new ArrayList<Row>();
        for (var in = new ByteReader(codec.decompress(context, compressed, size)); in.hasMore(); ) {
            rows.add(new Row(first(block) + in.varint(), (int) in.varint(), in.bytes((int) in.varint())));
        }
        return rows;
    }

    private long first(int block) {
        return memory.get(ValueLayout.JAVA_LONG, (long) block * HEADER_BYTES);
    }

    private int end(int block) {
        return memory.get(ValueLayout.JAVA_INT, (long) block * HEADER_BYTES + Long.BYTES + Integer.BYTES);
    }

    @Override
    public void close() {
        arena.close();
    }
}
