package dev.logbridge.translator.sql;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.sql.Position;
import dev.logbridge.dsl.sql.SqlRequest;
import dev.logbridge.dsl.sql.SqlStatement;
import dev.logbridge.dsl.sql.Term;
import dev.logbridge.platform.QueryListener;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.index.IndexOptions;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.region.Regions;
import dev.logbridge.translator.script.ScriptCompiler;
import dev.logbridge.translator.search.Leases;
import dev.logbridge.translator.search.Matching;
import java.time.Clock;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Plans a statement on a view of its indices, and holds the view while the statement has more pages. */
public final class SqlService implements AutoCloseable {
    private static final int MAX_CURSORS = 500;
    private static final long SWEEP_SECONDS = 5;
    private static final String NO_INDEX = "*,-*";
    private static final Pattern CURSOR = Pattern.compile("([\\w-]{32})\\.(\\d{1,9})");

    private final IndexCatalog catalog;
    private final Regions regions;
    private final int maxGroups;
    private final Leases<Cursor> cursors;
    private final ScheduledExecutorService sweeper = Executors.newSingleThreadScheduledExecutor(
            Thread.ofVirtual().name("sql-expiry").factory());

    public SqlService(IndexCatalog catalog, Regions regions, Clock clock, int maxGroups) {
        this.catalog = catalog;
        this.regions = regions;
        this.maxGroups = maxGroups;
        cursors = new Leases<>("SQL cursors", MAX_CURSORS, clock);
        sweeper.scheduleWithFixedDelay(cursors::sweep, SWEEP_SECONDS, SWEEP_SECONDS, TimeUnit.SECONDS);
    }

    public SqlPage run(SqlRequest request) {
        return switch (request) {
            case SqlRequest.First first -> start(first);
            case SqlRequest.Next next -> resume(next);
        };
    }

    /** @return whether the cursor was open */
    public boolean closeCursor(String cursor) {
        return cursors.release(parts(cursor).group(1));
    }

    private SqlPage start(SqlRequest.First request) {
        Targets opened = open(request.statement());
        boolean held = false;
        try {
            Targets targets = ScriptCompiler.withRuntimeFields(request.runtimeFields(), opened);
            Rows rows = switch (request.statement()) {
                case SqlStatement.Select select ->
                    plan(
                            select,
                            request,
                            targets.withView(
                                    targets.view().observed(request.paging().timeout(), QueryListener.NONE)));
                case SqlStatement.ShowTables(String pattern) -> Listings.tables(catalog, pattern);
                case SqlStatement.ShowColumns _ -> Listings.columns(targets);
            };
            long limit = request.statement() instanceof SqlStatement.Select select
                    ? select.limit()
                    : SqlStatement.Select.UNLIMITED;
            var cursor = new Cursor(rows, targets, request.zone(), request.fetchSize(), limit);
            SqlPage page = cursor.page(
                    0,
                    request.paging(),
                    () -> cursors.add(cursor, request.paging().keepAlive(), opened::close));
            held = page.cursor() != null;
            return page;
        } finally {
            if (!held) {
                opened.close();
            }
        }
    }

    private Targets open(SqlStatement statement) {
        String from = switch (statement) {
            case SqlStatement.Select select -> select.from();
            case SqlStatement.ShowColumns show -> show.from();
            case SqlStatement.ShowTables _ -> null;
        };
        Targets targets = regions.open(Objects.requireNonNullElse(from, NO_INDEX), IndexOptions.SEARCH);
        if (from != null && targets.indices().isEmpty()) {
            targets.close();
            throw new RequestException(404, "index_not_found_exception", "no such index [" + from + "]");
        }
        return targets;
    }

    private Rows plan(SqlStatement.Select select, SqlRequest.First request, Targets targets) {
        var setting = new Setting(targets, request.zone(), select.positions());
        SelectList list = SelectList.of(select, setting);
        Filter filter = Matching.filter(request.filter(), targets);
        var scalars = new Scalars(setting, new RowScope(setting, filter, list.aliases()));
        Term where = select.where();
        if (where != null) {
            filter = Filter.allOf(filter, scalars.conditions().filter(where, true));
        }
        boolean grouped = GroupRows.isNeeded(select, list, setting);
        if (select.from() != null) {
            return grouped
                    ? new GroupRows(select, list, filter, setting, maxGroups)
                    : new LogRows(select, list, filter, setting, request.lenient());
        }
        if (grouped
                || where != null
                || !select.orderBy().isEmpty()
                || list.terms().isEmpty()) {
            throw new Position(1, 1).refusal("anything but a list of constants without [FROM]");
        }
        List<Operand> constants = list.terms().stream().map(scalars::compile).toList();
        return Rows.of(
                IntStream.range(0, constants.size())
                        .mapToObj(i -> new SqlPage.Column(
                                list.names().get(i), constants.get(i).type()))
                        .toList(),
                List.of(constants.stream().map(Operand::constant).toList()));
    }

    private SqlPage resume(SqlRequest.Next request) {
        Matcher parts = parts(request.cursor());
        String id = parts.group(1);
        try (Leases<Cursor>.Lease lease = cursors.acquire(id, request.paging().keepAlive())
                .orElseThrow(() -> new RequestException(
                        404,
                        "search_context_missing_exception",
                        "No SQL cursor [" + id
                                + "]: it was finished, closed or left for longer than its [page_timeout]"))) {
            SqlPage page = lease.value().page(Integer.parseInt(parts.group(2)), request.paging(), () -> id);
            if (page.cursor() == null) {
                cursors.release(id);
            }
            return page;
        }
    }

    private static Matcher parts(String cursor) {
        Matcher parts = CURSOR.matcher(cursor);
        if (!parts.matches()) {
            throw RequestException.illegalArgument("Cannot parse the SQL cursor");
        }
        return parts;
    }

    @Override
    public void close() {
        sweeper.shutdownNow();
        cursors.releaseAll();
    }
}
