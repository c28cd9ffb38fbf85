package dev.logbridge.gateway.importer;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** Gathers one file's logs into batches. The next is read while one is on its way, and they arrive in order. */
final class Batcher implements Sink, AutoCloseable {
    private static final int BATCH_BYTES = 8 << 20;
    private static final int BATCH_LINES = 50_000;

    private final String file;
    private final BulkClient client;
    private final Progress progress;
    private final DoubleSupplier fractionRead;
    private final List<BulkClient.Item> items = new ArrayList<>();
    private long bytes;
    private @Nullable Flight inFlight;

    private record Flight(long firstLine, int size, CompletableFuture<List<BulkClient.Rejection>> rejections) {}

    Batcher(String file, BulkClient client, Progress progress, DoubleSupplier fractionRead) {
        this.file = file;
        this.client = client;
        this.progress = progress;
        this.fractionRead = fractionRead;
    }

    @Override
    public void action(long line, String lines) {
        var item = new BulkClient.Item(line, lines.getBytes(StandardCharsets.UTF_8));
        items.add(item);
        bytes += item.bytes().length;
        if (bytes >= BATCH_BYTES || items.size() >= BATCH_LINES) {
            send();
        }
    }

    @Override
    public void bad(long line, String problem) {
        progress.problem(file + ":" + line, problem);
    }

    private void send() {
        List<BulkClient.Item> batch = List.copyOf(items);
        items.clear();
        bytes = 0;
        await();
        if (!batch.isEmpty()) {
            inFlight = new Flight(
                    batch.getFirst().line(),
                    batch.size(),
                    CompletableFuture.supplyAsync(() -> client.send(batch), Thread::startVirtualThread));
        }
    }

    private void await() {
        Flight flight = inFlight;
        inFlight = null;
        if (flight == null) {
            return;
        }
        try {
            List<BulkClient.Rejection> rejections = flight.rejections().join();
            rejections.forEach(rejection -> bad(rejection.line(), rejection.reason()));
            progress.advance(flight.size() - rejections.size(), fractionRead.getAsDouble());
        } catch (CompletionException e) {
            if (e.getCause() instanceof ImportException cause) {
                throw new ImportException("stopped at line " + flight.firstLine() + ": " + cause.getMessage());
            }
            throw e;
        }
    }

    /** Sends what is left, also when the file turned out to be cut short. */
    @Override
    public void close() {
        send();
        await();
    }
}
