package dev.logbridge.platform.read;

import dev.logbridge.platform.Optimisation;
import dev.logbridge.platform.QueryListener;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.plan.FieldUse;
import dev.logbridge.platform.plan.Statement;
import dev.logbridge.platform.plan.TableScope;
import dev.logbridge.platform.query.Aggregate;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.platform.query.PlatformQuery;
import dev.logbridge.platform.sql.SqlRenderer;
import dev.logbridge.platform.store.LogTable;
import dev.logbridge.platform.tenant.Errand;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends the statements of one caller, within that caller's time. */
record StatementRunner(Reader reader, @Nullable Instant deadline, QueryListener listener) {
    private static final Map<String, String> SMALL = Map.of("max_threads", "1", "optimize_move_to_prewhere", "0");
    /** Lets ClickHouse count whole granules from its primary index, which is only worth trying for a bare count. */
    private static final Map<String, String> COUNTING = Map.of("optimize_use_projections", "1");

    /**
     * Plans against the tables as they are, and again with a guard if rows arrived while the statement ran.
     *
     * @param small whether it reads so little that starting threads would cost more than they save
     */
    <T> List<T> run(
            PlatformQuery query,
            List<TableView> tables,
            boolean small,
            Function<List<TableScope>, Statement<T>> planner) {
        for (boolean guardAll = false; ; guardAll = true) {
            long indexDrops = indexDrops(tables);
            var scopes = new ArrayList<TableScope>();
            var unguarded = new ArrayList<TableView>();
            var uses = new HashMap<LogTable, Set<FieldUse>>();
            for (TableView table : tables) {
                boolean guarded = guardAll || table.isMoving();
                scopes.add(table.scope(guarded, uses.computeIfAbsent(table.table(), _ -> new HashSet<>())::add));
                if (!guarded) {
                    unguarded.add(table);
                }
            }
            Statement<T> statement = planner.apply(scopes);
            uses.forEach(reader.tuner()::note);
            String text = SqlRenderer.render(statement.select());
            listener.onStatement(query, text);
            Supplier<Optional<List<List<Value>>>> send = () -> Optional.of(send(query, text, small))
                    .filter(_ -> unguarded.stream().noneMatch(TableView::hasMoved) && indexDrops(tables) == indexDrops);
            Optional<List<List<Value>>> rows = reader.isOn(Optimisation.SHARED_RESULTS) && SharedResults.suits(query)
                    ? reader.sharedResults()
                            .get(new SharedResults.Key(text, query.namespaces(), ViewTimeline.version(tables)), send)
                    : send.get();
            if (rows.isPresent()) {
                return rows.get().stream().map(statement.decode()).toList();
            }
        }
    }

    <T> T inTurn(PlatformQuery query, Supplier<T> answer) {
        reader.lull().noteQuery();
        return Errand.current().inTurn(query.namespaces(), timeLeft(), answer);
    }

    private @Nullable Duration timeLeft() {
        return deadline == null ? null : Duration.between(Instant.now(), deadline);
    }

    private static boolean isCount(PlatformQuery query) {
        return query instanceof GroupedQuery grouped
                && grouped.steps().isEmpty()
                && grouped.calculations().stream()
                        .allMatch(calculation -> calculation.filter().equals(Filter.ALL)
                                && (calculation.aggregate() instanceof Aggregate.Count
                                        || calculation.aggregate() instanceof Aggregate.ValueCount));
    }

    private static long indexDrops(List<TableView> tables) {
        return tables.stream().mapToLong(table -> table.table().indexDrops()).sum();
    }

    private List<List<Value>> send(PlatformQuery query, String text, boolean small) {
        try {
            return Errand.current().query(query.namespaces(), text, timeLeft(), limits -> {
                var settings = new HashMap<>(limits);
                if (Errand.current() == Errand.upkeep()) {
                    // What is read to fill a cache or a rollup is not read again.
                    settings.put("use_uncompressed_cache", "0");
                }
                settings.putAll(small ? SMALL : isCount(query) ? COUNTING : Map.of());
                return reader.clickHouse().rows(text, settings);
            });
        } finally {
            // A namespace that was deleted meanwhile may have lost rows, or its whole table.
            query.namespaces().forEach(reader.catalog()::tenant);
        }
    }
}
