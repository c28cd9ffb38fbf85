package dev.logbridge.platform.plan;

import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Test;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Select;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.store.Catalog;
import dev.logbridge.platform.store.Layout;
import dev.logbridge.platform.store.Slot;
import java.util.List;
import java.util.Set;

/** The SQL of a {@link Filter}. It may be NULL in place of false. */
record FilterSql(RowContext row) {

    Sql compile(Filter filter) {
        return switch (filter) {
            case Filter.AllOf(List<Filter> filters) ->
                Sql.and(filters.stream().map(this::compile).toList());
            case Filter.AnyOf(List<Filter> filters) -> OverflowScan.anyOf(filters, row);
            case Filter.Not(Filter inner) -> Sql.not(row.truth(inner));
            case Filter.AtLeast(Expression minimum, List<Filter> filters) -> {
                Sql holding = filters.isEmpty()
                        ? Sql.of(0)
                        : Fn.arraySum.of(
                                Fn.array.of(filters.stream().map(row::truth).toList()));
                yield row.lambdas().any(row.values(minimum), least -> Fn.greaterOrEquals.of(holding, least));
            }
            case Filter.Matches(Expression.Field field, Test test) ->
                row.fields().matches(field, test);
            case Filter.Matches(Expression values, Test.OneOf ids) when values == Expression.Property.ID -> hasId(ids);
            case Filter.Matches(Expression values, Test test) -> matches(row.values(values), test, row.lambdas());
            case Filter.Has(String field) -> row.fields().has(field);
            case Filter.Phrase phrase -> row.fields().phrase(phrase);
            case Filter.Nested(String path, Filter inner) ->
                row.lambdas()
                        .over(
                                Fn.arrayExists,
                                row.fields().elements(path),
                                element -> row.in(path, element).truth(inner));
            case Filter.InNamespaces(Set<Namespace> namespaces) -> {
                List<Namespace> here = row.scope().tenants().stream()
                        .map(Catalog.Tenant::namespace)
                        .filter(namespaces::contains)
                        .toList();
                yield here.size() == row.scope().tenants().size() ? Sql.TRUE : Layout.inNamespaces(here);
            }
            case Filter.Among among -> among(among);
        };
    }

    static Sql matches(Values values, Test test, Lambdas lambdas) {
        if (values.isList() || values.isNone()) {
            return lambdas.any(values, value -> TestSql.apply(test, value));
        }
        Sql passes = TestSql.apply(test, values.sql());
        // A plain comparison is NULL for a missing value anyway, and is the form that indexes understand.
        boolean inOverflow = Slot.presenceOf(values.sql()).isPresent();
        return test instanceof Test.Not || passes.equals(Sql.TRUE) || inOverflow
                ? Sql.and(values.present(), passes)
                : passes;
    }

    /** Goes by sequence numbers, which are indexed, and which the table of ids or a generated id itself gives. */
    private Sql hasId(Test.OneOf ids) {
        if (ids.values().isEmpty()) {
            return Sql.FALSE;
        }
        Select written = SelectBuilder.from(Layout.IDS)
                .select(Layout.SEQUENCE)
                .where(Layout.inNamespaces(row.scope().tenants().stream()
                        .map(Catalog.Tenant::namespace)
                        .toList()))
                .where(TestSql.apply(ids, Layout.ID))
                .build();
        List<Long> generated = ids.values().stream()
                .flatMapToLong(id -> row.scope().table().sequenceOf(id.asText()).stream())
                .boxed()
                .toList();
        return Sql.or(
                // Only the first shard has the table.
                new Sql.InSelect(Layout.SEQUENCE, written, row.scope().table().mayBeSharded()),
                Sql.and(Layout.isOneOf(Layout.SEQUENCE, generated), Fn.empty.of(Layout.ID)));
    }

    private Sql among(Filter.Among among) {
        List<Values> values = among.values().stream()
                .map(value -> row.values(value).extreme(false))
                .toList();
        if (among.rows().isEmpty() || values.isEmpty()) {
            return among.rows().isEmpty() ? Sql.FALSE : Sql.TRUE;
        }
        if (values.size() == 1) {
            return matches(
                    values.getFirst(),
                    new Test.OneOf(among.rows().stream().map(List::getFirst).toList()),
                    row.lambdas());
        }
        return Sql.and(
                Sql.and(values.stream().map(Values::present).toList()),
                new Sql.In(
                        Fn.tuple.of(values.stream().map(Values::assumed).toList()),
                        among.rows().stream()
                                .map(cells -> Fn.tuple.of(cells.stream()
                                        .<Sql>map(Sql.Literal::new)
                                        .toList()))
                                .toList()));
    }
}
