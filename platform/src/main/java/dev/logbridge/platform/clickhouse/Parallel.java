package dev.logbridge.platform.clickhouse;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;

/** Runs independent statements together. */
public final class Parallel {
    private static final int WIDTH = 16;

    private Parallel() {}

    /** Waits for every task, also when one fails, and then throws the first failure. */
    public static <T, R> List<R> map(List<T> inputs, Function<T, R> task) {
        if (inputs.size() <= 1) {
            return inputs.stream().map(task).toList();
        }
        var running = new ArrayList<Future<R>>();
        try (ExecutorService threads =
                Executors.newFixedThreadPool(WIDTH, Thread.ofVirtual().factory())) {
            inputs.forEach(input -> running.add(threads.submit(() -> task.apply(input))));
        }
        return running.stream()
                .map(future -> {
                    if (future.state() == Future.State.FAILED) {
                        Throwable failure = future.exceptionNow();
                        throw failure instanceof RuntimeException known ? known : new IllegalStateException(failure);
                    }
                    return future.resultNow();
                })
                .toList();
    }
}
