package dev.logbridge.translator.sql;

import dev.logbridge.dsl.sql.SqlStatement;
import dev.logbridge.dsl.sql.Term;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.View;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Group;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.query.SortKey;
import dev.logbridge.platform.query.Step;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.aggregation.plan.Expressions;
import dev.logbridge.translator.search.Keyset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A statement with groups: an Aggregation or Bucket query. In the order of their keys, any number of groups is read a
 * page at a time. In any other order they are read at once, because a sum of fractions can differ from run to run.
 */
final class GroupRows implements Rows {
    private final Setting setting;
    private final Filter filter;
    private final long limit;
    private final int maxGroups;
    private final List<Step> steps = new ArrayList<>();
    private final List<GroupScope.Key> keys = new ArrayList<>();
    private final List<SqlPage.Column> columns = new ArrayList<>();
    private final List<Expression> outputs = new ArrayList<>();
    private final List<SortKey> sort = new ArrayList<>();
    private final Filter having;
    private final List<Calculation> calculations;

    private Filter remaining = Filter.ALL;

    GroupRows(SqlStatement.Select select, SelectList list, Filter filter, Setting setting, int maxGroups) {
        this.setting = setting;
        this.filter = filter;
        this.limit = select.limit();
        this.maxGroups = maxGroups;
        var rows = new RowScope(setting, filter, list.aliases());
        var logs = new Scalars(setting, rows);
        var plain = new Scalars(setting, rows.withoutAliases());
        if (select.distinct()) {
            list.terms().forEach(term -> addKey(term, plain));
        }
        for (Term term : select.groupBy()) {
            list.referredTo(term, setting).ifPresentOrElse(column -> addKey(column, plain), () -> addKey(term, logs));
        }
        var scope = new GroupScope(plain, keys, list.aliases());
        var groups = new Scalars(setting, scope);
        var ofColumns = new Scalars(setting, scope.withoutAliases());
        for (int i = 0; i < list.terms().size(); i++) {
            Operand column = ofColumns.compile(list.terms().get(i));
            columns.add(new SqlPage.Column(list.names().get(i), column.type()));
            outputs.add(column.values());
        }
        Term condition = select.having();
        having = condition == null ? Filter.ALL : groups.conditions().filter(condition, true);
        for (SqlStatement.Order order : select.orderBy()) {
            Optional<Term> column = list.referredTo(order.term(), setting);
            addSortKey(order, column.orElse(order.term()), scope, column.isPresent() ? ofColumns : groups);
        }
        keys.forEach(key -> addUnlessSorted(key, false, true));
        calculations = scope.calculations();
    }

    static boolean isNeeded(SqlStatement.Select select, SelectList list, Setting setting) {
        Term having = select.having();
        Optional<Term> grouping = Stream.of(
                        select.groupBy().stream(),
                        Stream.ofNullable(having),
                        Stream.concat(
                                        list.terms().stream(),
                                        select.orderBy().stream().map(SqlStatement.Order::term))
                                .filter(Term::hasSummary))
                .flatMap(terms -> terms)
                .findFirst();
        if (select.distinct() && grouping.isPresent()) {
            throw setting.at(grouping.get()).refusal("[DISTINCT] together with groups");
        }
        return select.distinct() || grouping.isPresent();
    }

    private void addKey(Term term, Scalars logs) {
        if (keys.stream().anyMatch(key -> key.term().equals(term))) {
            return;
        }
        Operand operand = logs.compileKey(term);
        Expression values = operand.withoutNaN().values();
        Expression.Key presence = null;
        if (!isDemanded(values)) {
            presence = groupBy(new Expression.Choose(
                    Expressions.matches(values, Test.ANY), Expressions.of(1L), Expressions.of(0L)));
            values = new Expression.OrElse(values, new Expression.Constant(filler(values.type())));
        }
        keys.add(new GroupScope.Key(term, operand.type(), presence, groupBy(values)));
    }

    /** Whether the filter lets no log through that lacks the values, as a range of time does. */
    private boolean isDemanded(Expression values) {
        List<Filter> demands = filter instanceof Filter.AllOf(List<Filter> parts) ? parts : List.of(filter);
        return switch (values) {
            case Expression.Slice slice -> isDemanded(slice.values());
            case Expression.Stretch stretch -> isDemanded(stretch.values());
            default ->
                demands.stream()
                        .anyMatch(demand -> demand instanceof Filter.Matches matches
                                && matches.values().equals(values));
        };
    }

    private Expression.Key groupBy(Expression values) {
        steps.add(new Step.GroupBy(values));
        return new Expression.Key(steps.size() - 1, values.type());
    }

    private static Value filler(ValueType type) {
        return switch (type) {
            case LONG, DOUBLE -> Expressions.number(0, type);
            case STRING -> new Value.Text("");
            case BOOLEAN -> new Value.Bool(false);
            case IP -> new Value.Address(0, 0);
        };
    }

    /** As in Elasticsearch, a NULL key comes before every other, and a NULL result after. */
    private void addSortKey(SqlStatement.Order order, Term term, GroupScope scope, Scalars scalars) {
        boolean descending = order.descending();
        Optional<GroupScope.Key> key = scope.key(term);
        if (key.isPresent()) {
            addUnlessSorted(key.get(), descending, Objects.requireNonNullElse(order.nullsFirst(), !descending));
            return;
        }
        Operand result = scalars.compile(term);
        if (!result.isConstant()) {
            sort.add(new SortKey(
                    result.values(), descending, Objects.requireNonNullElse(order.nullsFirst(), descending)));
        }
    }

    private void addUnlessSorted(GroupScope.Key key, boolean descending, boolean nullsFirst) {
        if (sort.stream().noneMatch(known -> known.value().equals(key.value()))) {
            sort.addAll(key.sort(descending, nullsFirst));
        }
    }

    @Override
    public List<SqlPage.Column> columns() {
        return List.copyOf(columns);
    }

    @Override
    public List<List<Value>> read(View view, int wanted) {
        if (remaining.equals(Filter.NONE)) {
            return List.of();
        }
        List<Group> groups;
        if (keys.isEmpty()) {
            // Without keys, the platform gives its one row whatever the condition.
            groups = query(view, steps, Selection.all(1)).stream()
                    .filter(group -> new Evaluator(group).holds(having))
                    .toList();
            remaining = Filter.NONE;
        } else if (sort.stream().allMatch(key -> key.value() instanceof Expression.Key)) {
            groups = nextInKeyOrder(view, wanted);
        } else {
            groups = query(
                    view, steps, new Selection(having, sort, 0, (int) Math.min(limit, Selection.UNLIMITED), maxGroups));
            remaining = Filter.NONE;
        }
        return groups.stream()
                .map(group -> outputs.stream().map(new Evaluator(group)::value).toList())
                .toList();
    }

    private List<Group> nextInKeyOrder(View view, int wanted) {
        var rest = new ArrayList<>(steps);
        if (!remaining.equals(Filter.ALL)) {
            rest.add(new Step.Keep(remaining));
        }
        List<Group> groups = query(view, rest, new Selection(having, sort, 0, wanted, wanted));
        remaining = groups.size() < wanted
                ? Filter.NONE
                : Keyset.after(
                        sort,
                        sort.stream()
                                .map(key -> new Evaluator(groups.getLast()).value(key.value()))
                                .toList());
        return groups;
    }

    private List<Group> query(View view, List<Step> allSteps, Selection selection) {
        return view.aggregate(
                GroupedQuery.of(setting.targets().namespaces(), filter, allSteps, calculations, selection));
    }
}
