package dev.logbridge.platform.read;

import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.QueryListener;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.plan.Statement;
import dev.logbridge.platform.plan.TableScope;
import dev.logbridge.platform.query.PlatformQuery;
import dev.logbridge.platform.sql.Select;
import dev.logbridge.platform.sql.SqlRenderer;
import dev.logbridge.platform.store.Catalog;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sends the statements of one caller, within that caller's time. */
record StatementRunner(ClickHouse clickHouse, Catalog catalog, @Nullable Instant deadline, QueryListener listener) {

    /** Plans against the tables as they are, and again with a guard if rows arrived while the statement ran. */
    <T> List<T> run(PlatformQuery query, List<TableView> tables, Function<List<TableScope>, Statement<T>> planner) {
        Set<TableView> guarded = tables.stream().filter(TableView::isMoving).collect(Collectors.toSet());
        Statement<T> statement = planner.apply(tables.stream().map(table -> table.scope(guarded.contains(table))).toList());
        List<List<Value>> rows = send(query, statement.select());
        if (tables.stream().anyMatch(table -> !guarded.contains(table) && table.hasMoved())) {
            statement = planner.apply(tables.stream().map(table -> table.scope(true)).toList());
            rows = send(query, statement.select());
        }
        return rows.stream().map(statement.decode()).toList();
    }

    private List<List<Value>> send(PlatformQuery query, Select select) {
        String text = SqlRenderer.render(select);
        listener.onStatement(query, text);
        try {
            return clickHouse.rows(text, settings());
        } finally {
            // A namespace that was deleted meanwhile may have lost rows, or its whole table.
            query.namespaces().forEach(catalog::tenant);
        }
    }

    private Map<String, String> settings() {
        if (deadline == null) {
            return Map.of();
        }
        long millis = Duration.between(Instant.now(), deadline).toMillis();
        if (millis <= 0) {
            throw new PlatformException(PlatformException.Kind.TIMED_OUT, "the query ran out of time");
        }
        return Map.of("max_execution_time", Double.toString(millis / 1000.0));
    }
}
