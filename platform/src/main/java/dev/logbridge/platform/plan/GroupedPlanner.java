package dev.logbridge.platform.plan;

import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Aggregate;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Group;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.query.SortKey;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Select;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The physical phase of Aggregation and Bucket queries. */
public final class GroupedPlanner {
    /** Below this, sorting every group costs less than planning a way round it. */
    public static final long MANY_ROWS = 500_000;

    /** Exact quantiles hold every value in ClickHouse's memory, 8 bytes each. */
    private static final long MAX_EXACT_QUANTILE_ROWS = 200_000_000;

    private static final int MAX_LEADERS = 1000;

    private final GroupedQuery query;
    private final long rows;
    private final Lambdas lambdas = new Lambdas();

    /** One table's share of the work. */
    private record Part(RowSource source, List<CalculationSql> calculations) {
        List<Partial> partials() {
            return calculations.stream()
                    .flatMap(calculation -> calculation.partials().stream())
                    .toList();
        }
    }

    private GroupedPlanner(GroupedQuery query, long rows) {
        this.query = query;
        this.rows = rows;
    }

    /**
     * @param scopes at least one
     * @param rows about how many the tables hold
     */
    public static Statement<Group> plan(GroupedQuery query, List<TableScope> scopes, long rows) {
        return new GroupedPlanner(query, rows).plan(scopes);
    }

    private Statement<Group> plan(List<TableScope> scopes) {
        List<Part> parts = scopes.stream().map(this::part).toList();
        Part first = parts.getFirst();
        List<Values> keys = first.source().row().keys();
        List<Sql.Name> keyNames = Statement.names("k", keys.size());
        SelectBuilder select;
        Iterator<Sql> aggregates;
        if (parts.size() == 1) {
            select = grouped(first, keyNames);
            aggregates = first.partials().stream().map(Partial::direct).iterator();
        } else {
            List<Sql.Name> states = Statement.names("s", first.partials().size());
            select = SelectBuilder.from(parts.stream()
                            .map(part -> states(part, keyNames, states))
                            .toList())
                    .groupBy(keyNames);
            keyNames.forEach(select::select);
            aggregates = IntStream.range(0, states.size())
                    .mapToObj(i -> first.partials().get(i).merge(states.get(i)))
                    .iterator();
        }
        var results = new ArrayList<Values>();
        for (CalculationSql calculation : first.calculations()) {
            Values result = calculation
                    .finish()
                    .apply(calculation.partials().stream()
                            .map(_ -> aggregates.next())
                            .toList());
            var name = new Sql.Name("r" + results.size());
            select.selectAs(result.sql(), name);
            results.add(new Values(name, result.form(), result.type()));
        }
        if (results.isEmpty()) {
            select.select(Fn.count.of());
        }
        List<ValueType> keyTypes = keys.stream().map(Values::type).toList();
        List<ValueType> resultTypes = results.stream().map(Values::type).toList();
        List<Values> outputKeys = IntStream.range(0, keys.size())
                .mapToObj(i -> Values.one(keyNames.get(i), keyTypes.get(i)))
                .toList();
        RowContext outputs = first.source().row().withOutputs(outputKeys, results);
        select.having(outputs.condition(query.selection().having()));
        if (rows >= MANY_ROWS && ranksByCountWithinParents()) {
            select = leaders(select.build(), outputs);
        }
        cut(select, outputs, keyNames);
        return new Statement<>(
                select.build(),
                row -> new Group(
                        Statement.typed(row, 0, keyTypes), Statement.typed(row, keyTypes.size(), resultTypes)));
    }

    private Part part(TableScope scope) {
        var source = new RowSource(query, scope, lambdas);
        return new Part(
                source,
                query.calculations().stream()
                        .map(calculation ->
                                CalculationSql.of(calculation, source.row(), rows > MAX_EXACT_QUANTILE_ROWS))
                        .toList());
    }

    private static SelectBuilder grouped(Part part, List<Sql.Name> keyNames) {
        SelectBuilder select = part.source().select().groupBy(keyNames);
        for (int i = 0; i < keyNames.size(); i++) {
            select.selectAs(part.source().row().keys().get(i).sql(), keyNames.get(i));
        }
        return select;
    }

    private static Select states(Part part, List<Sql.Name> keyNames, List<Sql.Name> stateNames) {
        SelectBuilder select = grouped(part, keyNames);
        List<Partial> partials = part.partials();
        for (int i = 0; i < partials.size(); i++) {
            select.selectAs(partials.get(i).state(), stateNames.get(i));
        }
        return (partials.isEmpty() ? select.select(Fn.count.of()) : select).build();
    }

    /** The usual order of terms inside other buckets: the most logs first, and then by key. */
    private boolean ranksByCountWithinParents() {
        Selection selection = query.selection();
        List<SortKey> order = selection.order();
        return selection.parentKeys() > 0
                && selection.limit() > 0
                && selection.limit() <= MAX_LEADERS
                && !order.isEmpty()
                && order.getFirst()
                        instanceof SortKey(Expression.Result(int first, var _, var _), boolean descending, var _)
                && descending
                && query.calculations().get(first).aggregate() instanceof Aggregate.Count
                && IntStream.range(1, order.size())
                        .allMatch(i -> !order.get(i).descending()
                                && order.get(i).value() instanceof Expression.Key key
                                && key.index() == selection.parentKeys() + i - 1);
    }

    /** Keeps each parent's best groups in an aggregate. LIMIT BY would first sort them all, which may be millions. */
    private SelectBuilder leaders(Select groups, RowContext outputs) {
        Selection selection = query.selection();
        List<Sql> columns = Stream.concat(outputs.keys().stream(), outputs.results().stream())
                .map(Values::sql)
                .toList();
        Sql rank = Fn.bitNot.of(
                outputs.values(selection.order().getFirst().value()).sql());
        var leader = new Sql.Name("leader");
        Select best = SelectBuilder.from(List.of(groups))
                .selectAs(
                        Fn.arrayJoin.of(new Sql.Aggregation(
                                Fn.groupArraySorted,
                                List.of(),
                                List.of(Sql.of(selection.limit())),
                                List.of(Fn.tuple.of(Stream.concat(Stream.of(rank), columns.stream())
                                        .toList())))),
                        leader)
                .groupBy(columns.subList(0, selection.parentKeys()))
                .build();
        SelectBuilder unpacked = SelectBuilder.from(List.of(best));
        for (int i = 0; i < columns.size(); i++) {
            unpacked.selectAs(Fn.tupleElement.of(leader, Sql.of(i + 2L)), (Sql.Name) columns.get(i));
        }
        return unpacked;
    }

    private void cut(SelectBuilder select, RowContext outputs, List<Sql.Name> keyNames) {
        Selection selection = query.selection();
        if (keyNames.isEmpty()) {
            return;
        }
        List<Sql.Name> parents = keyNames.subList(0, selection.parentKeys());
        parents.forEach(key -> select.orderBy(key, false, false));
        for (SortKey key : selection.order()) {
            select.orderBy(
                    outputs.values(key.value()).extreme(key.descending()).sql(), key.descending(), key.missingFirst());
        }
        keyNames.subList(parents.size(), keyNames.size()).forEach(key -> select.orderBy(key, false, false));
        if (!parents.isEmpty() && selection.limit() != Selection.UNLIMITED) {
            select.limit(0, selection.limit(), parents);
        }
        // One more than allowed, so that the reader can tell that there were too many.
        select.limit(Math.min(selection.maxGroups() + 1L, parents.isEmpty() ? selection.limit() : Long.MAX_VALUE));
    }
}
