package dev.logbridge.platform.sources;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdDictDecompress;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Compresses blocks of a few sources, with a dictionary that stands in for what so small a block cannot teach. */
final class Codec {
    private static final int DICTIONARY_BYTES = 32 << 10;
    private static final int SAMPLE_BYTES = 20 * DICTIONARY_BYTES;
    private static final int LEVEL = 1;
    private static final Codec BLANK = new Codec(new byte[Long.BYTES]);

    private final byte[] dictionary;
    private final ZstdDictDecompress digested;

    private Codec(byte[] dictionary) {
        this.dictionary = dictionary;
        digested = new ZstdDictDecompress(dictionary);
    }

    /** With too little to learn from, the dictionary is blank. */
    static Codec learn(List<byte[]> blocks) {
        long bytes = blocks.stream().mapToLong(block -> block.length).sum();
        if (bytes >= SAMPLE_BYTES) {
            int step = (int) (bytes / SAMPLE_BYTES);
            byte[][] samples = IntStream.iterate(0, i -> i < blocks.size(), i -> i + step)
                    .mapToObj(blocks::get)
                    .toArray(byte[][]::new);
            byte[] dictionary = new byte[DICTIONARY_BYTES];
            long size = samples.length > 100 ? Zstd.trainFromBuffer(samples, dictionary, false, LEVEL) : -1;
            if (!Zstd.isError(size)) {
                return new Codec(Arrays.copyOf(dictionary, (int) size));
            }
        }
        return BLANK;
    }

    boolean isTrained() {
        return this != BLANK;
    }

    List<byte[]> compress(List<byte[]> blocks) {
        try (var context = new ZstdCompressCtx()) {
            context.setLevel(LEVEL)
                    .setMagicless(true)
                    .setContentSize(false)
                    .setDictID(false)
                    .loadDict(dictionary);
            return blocks.stream().map(context::compress).toList();
        }
    }

    /** @param context from {@link #newContext}, which can serve one codec after another */
    byte[] decompress(ZstdDecompressCtx context, byte[] block, int size) {
        return context.loadDict(digested).decompress(block, size);
    }

    static ZstdDecompressCtx newContext() {
        return new ZstdDecompressCtx().setMagicless(true);
    }
}
