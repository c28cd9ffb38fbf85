package dev.logbridge.platform.plan;

import dev.logbridge.platform.ValueType;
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

/** The physical phase of Aggregation and Bucket queries. */
public final class GroupedPlanner {
    private final GroupedQuery query;
    private final boolean sketchQuantiles;
    private final Lambdas lambdas = new Lambdas();

    /** One table's share of the work. */
    private record Part(RowSource source, List<CalculationSql> calculations) {
        List<Partial> partials() {
            return calculations.stream()
                    .flatMap(calculation -> calculation.partials().stream())
                    .toList();
        }
    }

    private GroupedPlanner(GroupedQuery query, boolean sketchQuantiles) {
        this.query = query;
        this.sketchQuantiles = sketchQuantiles;
    }

    /** @param scopes at least one */
    public static Statement<Group> plan(GroupedQuery query, List<TableScope> scopes, boolean sketchQuantiles) {
        return new GroupedPlanner(query, sketchQuantiles).plan(scopes);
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
        cut(select, first.source().row().withOutputs(outputKeys, results), keyNames);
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
                        .map(calculation -> CalculationSql.of(calculation, source.row(), sketchQuantiles))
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

    private void cut(SelectBuilder select, RowContext outputs, List<Sql.Name> keyNames) {
        Selection selection = query.selection();
        select.having(outputs.condition(selection.having()));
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
