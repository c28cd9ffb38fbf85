package dev.logbridge.gateway.metrics;

import dev.logbridge.dsl.Json;
import dev.logbridge.platform.tenant.TenantObserver;
import dev.logbridge.translator.access.Clearance;
import java.time.Duration;
import java.util.Locale;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs each slow statement as JSON, so that no text in it can start a line of its own. */
record SlowQueryLog(Duration threshold) {
    private static final Logger LOG = LoggerFactory.getLogger("slow_query");
    private static final int MAX_STATEMENT_CHARS = 16 << 10;

    void note(TenantObserver.Statement query) {
        if (threshold.isNegative() || query.ran().compareTo(threshold) < 0) {
            return;
        }
        String statement = query.text();
        LOG.warn(
                "{}",
                Json.MAPPER
                        .createObjectNode()
                        .put("tenant", query.tenant())
                        .put("user", Clearance.current().caller().name())
                        .put("took_ms", query.ran().toMillis())
                        .put("waited_ms", query.waited().toMillis())
                        .put("outcome", query.outcome().name().toLowerCase(Locale.ROOT))
                        .put(
                                "sql",
                                statement.length() <= MAX_STATEMENT_CHARS
                                        ? statement
                                        : statement.substring(0, MAX_STATEMENT_CHARS) + "..."));
    }
}
