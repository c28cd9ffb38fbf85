package dev.logbridge.gateway.sql;

import dev.logbridge.platform.SqlViews;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.sql.IndexViews;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the SQL views up to date in the background, where no write and no request waits for it. */
public final class ViewKeeper implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ViewKeeper.class);
    private static final Duration PAUSE = Duration.ofSeconds(1);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(10);

    private final Thread thread;

    /** @param enabled if not, it removes the views of an earlier run, which would go stale */
    public ViewKeeper(IndexCatalog catalog, SqlViews views, boolean enabled) {
        Runnable round = enabled ? new IndexViews(catalog, views)::update : () -> views.show(List.of());
        thread = Thread.ofVirtual()
                .name("sql-views")
                .inheritInheritableThreadLocals(false)
                .start(() -> {
                    try {
                        while (true) {
                            boolean done = succeeds(round);
                            if (done && !enabled) {
                                return;
                            }
                            Thread.sleep(done ? PAUSE : PAUSE_AFTER_FAILURE);
                        }
                    } catch (InterruptedException _) {
                        LOG.debug("No longer keeping the SQL views");
                    }
                });
    }

    private static boolean succeeds(Runnable round) {
        try {
            round.run();
            return true;
        } catch (RuntimeException e) {
            if (!Thread.currentThread().isInterrupted()) {
                LOG.warn("The SQL views are not up to date, and will be tried again: {}", e.toString());
            }
            return false;
        }
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
