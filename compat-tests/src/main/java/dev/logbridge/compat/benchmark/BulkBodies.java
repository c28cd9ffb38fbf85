package dev.logbridge.compat.benchmark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** The corpus as one file per bulk request, made once, so that the client costs little while a system is timed. */
record BulkBodies(List<Batch> batches) {
    static final int BATCH_SIZE = 5000;

    record Batch(Path file, int logs) {
        byte[] read() {
            try {
                return Files.readAllBytes(file);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    static BulkBodies prepare(Corpus corpus, Path folder) throws IOException {
        Files.createDirectories(folder);
        return new BulkBodies(IntStream.range(0, Math.ceilDiv(corpus.size(), BATCH_SIZE))
                .parallel()
                .mapToObj(number -> batch(corpus, folder.resolve("%05d.ndjson".formatted(number)), number * BATCH_SIZE))
                .toList());
    }

    private static Batch batch(Corpus corpus, Path file, int first) {
        int logs = Math.min(BATCH_SIZE, corpus.size() - first);
        if (!Files.exists(file)) {
            try {
                Path partial = file.resolveSibling(file.getFileName() + ".partial");
                Files.move(Files.write(partial, corpus.bulk(first, logs)), file);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return new Batch(file, logs);
    }
}
