package dev.logbridge.gateway.cli;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** A bar that is redrawn on a terminal, and printed now and then elsewhere. */
final class ProgressBar {
    private static final int WIDTH = 30;
    private static final Duration BETWEEN_LINES = Duration.ofSeconds(5);

    private final PrintWriter err;
    private final boolean terminal;
    private final Map<String, Long> furthest = new HashMap<>();
    private long advances;
    private long printedAt = System.nanoTime() - BETWEEN_LINES.toNanos();

    ProgressBar(PrintWriter err, boolean terminal) {
        this.err = err;
        this.terminal = terminal;
    }

    void show(long done, long total, String task) {
        if (done > furthest.getOrDefault(task, -1L)) {
            furthest.put(task, done);
            advances++;
        }
        int filled = total == 0 ? WIDTH : (int) (done * WIDTH / Math.max(done, total));
        String bar = String.format(
                Locale.ROOT,
                "[%s%s] %,d of %,d logs, %s",
                "#".repeat(filled),
                "-".repeat(WIDTH - filled),
                done,
                total,
                task);
        if (terminal) {
            err.print("\r\033[K" + bar);
        } else if (System.nanoTime() - printedAt >= BETWEEN_LINES.toNanos()) {
            printedAt = System.nanoTime();
            err.println(bar);
        }
        err.flush();
    }

    /** How often any task has got further than it had been before. */
    long advances() {
        return advances;
    }

    void note(String message) {
        clear();
        err.println(BothSides.printable(message));
        err.flush();
    }

    void clear() {
        if (terminal) {
            err.print("\r\033[K");
            err.flush();
        }
    }
}
