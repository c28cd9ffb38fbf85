package dev.logbridge.compat.documents;

import dev.logbridge.gateway.compare.Answer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Sends requests at the same moment. */
final class Race {
    static final int WRITERS = 8;

    private Race() {}

    static List<Answer> of(IntFunction<Answer> write) {
        var start = new CompletableFuture<Void>();
        List<CompletableFuture<Answer>> writers = IntStream.range(0, WRITERS)
                .mapToObj(writer -> start.thenApplyAsync(_ -> write.apply(writer), Thread::startVirtualThread))
                .toList();
        start.complete(null);
        return writers.stream().map(CompletableFuture::join).toList();
    }
}
