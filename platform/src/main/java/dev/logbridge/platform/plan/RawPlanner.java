package dev.logbridge.platform.plan;

import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.query.RawQuery;
import dev.logbridge.platform.query.SortKey;
import dev.logbridge.platform.query.Step;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Select;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.store.Layout;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The physical phase of Raw queries. It finds the keys of hits; their sources are fetched afterwards. */
public final class RawPlanner {
    private static final int MAX_LEADING_VALUES = 1000;

    private final RawQuery query;
    private final Lambdas lambdas = new Lambdas();
    private final List<Sql.Name> keyNames;
    private final List<Sql.Name> sortNames;
    private final List<Sql.Name> valueNames;
    private final List<ValueType> keyTypes;

    private RawPlanner(RawQuery query) {
        this.query = query;
        keyTypes = query.steps().stream()
                .flatMap(step -> step instanceof Step.GroupBy(Expression key) ? Stream.of(key.type()) : Stream.empty())
                .toList();
        keyNames = Statement.names("k", keyTypes.size());
        sortNames = Statement.names("o", query.sort().size());
        valueNames = Statement.names("v", query.values().size());
    }

    /** @param scopes at least one */
    public static Statement<Hit> plan(RawQuery query, List<TableScope> scopes) {
        return new RawPlanner(query).plan(scopes);
    }

    private Statement<Hit> plan(List<TableScope> scopes) {
        Select select = scopes.size() == 1
                ? page(hits(scopes.getFirst(), false), query.offset(), query.limit())
                : page(
                        SelectBuilder.from(scopes.stream()
                                        .map(scope -> page(hits(scope, true), 0, (long) query.offset() + query.limit()))
                                        .toList())
                                .allColumns(),
                        query.offset(),
                        query.limit());
        var namespaces = new HashMap<Long, Namespace>();
        query.namespaces().forEach(namespace -> namespaces.put((long) namespace.id(), namespace));
        List<ValueType> sortTypes =
                query.sort().stream().map(key -> key.value().type()).toList();
        List<ValueType> valueTypes =
                query.values().stream().map(Expression::type).toList();
        return new Statement<>(
                select,
                row -> new Hit(
                        Objects.requireNonNull(namespaces.get(row.get(0).asLong())),
                        row.get(1).asLong(),
                        Statement.typed(row, 2, keyTypes),
                        Statement.typed(row, 2 + keyTypes.size(), sortTypes),
                        Statement.typed(row, 2 + keyTypes.size() + sortTypes.size(), valueTypes).stream()
                                .map(Value::asList)
                                .toList()));
    }

    /** @param united whether the values must have one form with other tables' */
    private SelectBuilder hits(TableScope scope, boolean united) {
        var source = new RowSource(query, scope, lambdas);
        RowContext row = source.row();
        SelectBuilder select =
                source.select().selectAs(Layout.NAMESPACE, Layout.NAMESPACE).selectAs(Layout.SEQUENCE, Layout.SEQUENCE);
        leadingRows(scope, row).ifPresent(select::where);
        for (int i = 0; i < keyNames.size(); i++) {
            select.selectAs(row.keys().get(i).sql(), keyNames.get(i));
        }
        for (int i = 0; i < sortNames.size(); i++) {
            SortKey key = query.sort().get(i);
            select.selectAs(row.values(key.value()).extreme(key.descending()).sql(), sortNames.get(i));
        }
        for (int i = 0; i < valueNames.size(); i++) {
            Values values = row.values(query.values().get(i));
            select.selectAs(united ? values.asList() : values.sql(), valueNames.get(i));
        }
        return select;
    }

    /**
     * Keeps only the rows whose first sort value is among the best of some group. Finding those values takes an
     * aggregation, which is far cheaper than sorting every row.
     */
    private Optional<Sql> leadingRows(TableScope scope, RowContext row) {
        long wanted = (long) query.offset() + query.limit();
        if (keyNames.isEmpty() || query.sort().isEmpty() || wanted > MAX_LEADING_VALUES) {
            return Optional.empty();
        }
        var inner = new RowSource(query, scope, lambdas);
        return rank(inner.row())
                .flatMap(innerRank -> rank(row).map(rank -> {
                    List<Sql> innerKeys =
                            inner.row().keys().stream().map(Values::sql).toList();
                    Sql best = wanted == 1
                            ? Fn.min.of(innerRank)
                            : Fn.arrayJoin.of(new Sql.Aggregation(
                                    Fn.groupArraySorted, List.of(), List.of(Sql.of(wanted)), List.of(innerRank)));
                    return new Sql.InSelect(
                            rank, inner.select().select(best).groupBy(innerKeys).build());
                }));
    }

    /** The first sort value as a number that is least for the first row, if every row has one. */
    private Optional<Sql> rank(RowContext row) {
        SortKey key = query.sort().getFirst();
        Values values = row.values(key.value());
        if (values.type() != ValueType.LONG || !values.present().equals(Sql.TRUE)) {
            return Optional.empty();
        }
        return Optional.of(key.descending() ? Fn.bitNot.of(values.assumed()) : values.assumed());
    }

    private Select page(SelectBuilder select, long offset, long limit) {
        keyNames.forEach(key -> select.orderBy(key, false, false));
        boolean descending = false;
        for (int i = 0; i < sortNames.size(); i++) {
            descending = query.sort().get(i).descending();
            select.orderBy(sortNames.get(i), descending, query.sort().get(i).missingFirst());
        }
        return select.orderBy(Layout.SEQUENCE, descending, false)
                .limit(offset, limit, keyNames)
                .build();
    }
}
