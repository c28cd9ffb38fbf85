package dev.logbridge.platform.plan;

import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.PlatformQuery;
import dev.logbridge.platform.query.Step;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Select;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.store.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of one table that are left after a query's filter and steps, ready to be selected from. */
final class RowSource {
    private SelectBuilder select;
    private RowContext row;

    /** The lists of elements that have been entered. */
    private final List<Sql> multipliers = new ArrayList<>();

    private boolean narrowed;

    /** The last step's own statement, if that step kept a few logs for each value and there are no groups. */
    private @Nullable SelectBuilder spread;

    RowSource(PlatformQuery query, TableScope scope, Lambdas lambdas) {
        row = RowContext.of(scope, lambdas);
        select = SelectBuilder.from(scope.table().rows())
                .where(scope.visibility())
                .where(new WordIndexSql(row).where(query.filter()));
        query.steps().forEach(this::apply);
    }

    SelectBuilder select() {
        return select;
    }

    RowContext row() {
        return row;
    }

    private void apply(Step step) {
        if (spread != null && step instanceof Step.Sample(int size, Expression per) && per == null) {
            // In one statement with the step before, reading stops when the sample is full.
            select = spread.limit(size);
            spread = null;
            nest();
            return;
        }
        spread = null;
        switch (step) {
            case Step.GroupBy(Expression expression) -> {
                Values values = row.values(new Expression.Distinct(expression));
                if (values.isList()) {
                    row = row.withKey(Values.one(expand(values.sql()), values.type()));
                } else {
                    select.where(values.present());
                    row = row.withKey(values);
                }
            }
            case Step.Keep(Filter filter) -> {
                narrowed = true;
                select.where(row.condition(filter));
            }
            case Step.Enter(String path) -> {
                multipliers.add(row.fields().elements(path));
                row = row.in(path, expand(multipliers.getLast()));
            }
            case Step.Leave(String path) when path.isEmpty() && multipliers.size() == 1 && !narrowed -> leaveForRoot();
            case Step.Leave(String path) -> {
                row = path.isEmpty() ? row.atRoot() : row.in(path, row.fields().enclosing(path, row.element()));
                limitEachGroup(1, List.of(Layout.SEQUENCE, row.element()));
            }
            case Step.Sample(int size, Expression per) -> {
                narrowed = true;
                var within = new ArrayList<Sql>();
                if (row.scope().tenants().size() > 1) {
                    within.add(Layout.NAMESPACE);
                }
                if (per != null) {
                    within.add(row.values(per).extreme(false).sql());
                }
                // In the table's own order, so that a sample with no groups stops reading when it is full.
                select.orderBy(Layout.TIME, false, false).orderBy(Layout.SEQUENCE, false, false);
                spread = per != null && within.size() == 1 && row.keys().isEmpty() ? select : null;
                limitEachGroup(size, within);
            }
        }
    }

    /** Finding repeats among many rows is slower than a second scan, and only a log with several elements has any. */
    private void leaveForRoot() {
        row = row.atRoot();
        Select elements = select.allColumns().build();
        Sql isAlone = Fn.equals.of(Fn.length.of(multipliers.getFirst()), Sql.of(1));
        select = SelectBuilder.from(List.of(elements)).where(Sql.not(isAlone));
        limitEachGroup(1, List.of(Layout.SEQUENCE));
        select = SelectBuilder.from(List.of(
                select.allColumns().build(),
                SelectBuilder.from(List.of(elements))
                        .where(isAlone)
                        .allColumns()
                        .build()));
    }

    private Sql expand(Sql array) {
        Sql.Name element = row.lambdas().fresh();
        select.selectAs(Fn.arrayJoin.of(array), element);
        nest();
        return element;
    }

    private void limitEachGroup(int size, List<Sql> within) {
        select.limit(
                0,
                size,
                Stream.concat(within.stream(), row.keys().stream().map(Values::sql))
                        .toList());
        nest();
    }

    private void nest() {
        select = SelectBuilder.from(List.of(select.allColumns().build()));
    }
}
