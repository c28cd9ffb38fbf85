package dev.logbridge.gateway.importer;

import java.io.PrintWriter;

/** Counts, reports bad lines, and keeps a progress bar below them when there is a terminal. */
final class Progress {
    private static final int WIDTH = 30;

    private final PrintWriter err;
    private final boolean terminal;
    private long loaded;
    private long problems;

    Progress(PrintWriter err, boolean terminal) {
        this.err = err;
        this.terminal = terminal;
    }

    void problem(String place, String message) {
        problems++;
        note(place, message);
    }

    /** Messages quote the file, which must not get to drive the terminal. */
    void note(String place, String message) {
        clear();
        err.println((place + ": " + message).replaceAll("\\p{Cc}", " "));
    }

    void advance(long logs, double fraction) {
        loaded += logs;
        if (terminal) {
            int filled = (int) (Math.clamp(fraction, 0, 1) * WIDTH);
            err.printf(
                    "\r[%s%s] %3d%% %,d logs",
                    "#".repeat(filled), "-".repeat(WIDTH - filled), filled * 100 / WIDTH, loaded);
            err.flush();
        }
    }

    void clear() {
        if (terminal) {
            err.print("\r\033[K");
            err.flush();
        }
    }

    Importer.Outcome outcome() {
        return new Importer.Outcome(loaded, problems);
    }
}
