package dev.logbridge.translator.sql;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.Scalar;
import dev.logbridge.dsl.sql.DataType;
import dev.logbridge.dsl.sql.Position;
import dev.logbridge.dsl.sql.SqlStatement;
import dev.logbridge.dsl.sql.Term;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.StoredLog;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.View;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.query.RawQuery;
import dev.logbridge.platform.query.SortKey;
import dev.logbridge.translator.highlight.SourceTexts;
import dev.logbridge.translator.index.FieldScope;
import dev.logbridge.translator.mapping.FieldMapping;
import dev.logbridge.translator.mapping.ValueFormat;
import dev.logbridge.translator.search.Keyset;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** A statement without groups: a Raw query, each page of which starts where the last one ended. */
final class LogRows implements Rows {
    private final Setting setting;
    private final boolean lenient;
    private final Filter filter;
    private final List<SqlPage.Column> columns = new ArrayList<>();
    private final List<Cell> cells = new ArrayList<>();
    private final List<Expression> values = new ArrayList<>();
    private final List<SortKey> sort = new ArrayList<>();
    private final Set<String> sourcePaths = new HashSet<>();
    /** The fields inside computed columns that may have several values, and where those are in a hit. */
    private final Map<String, Integer> checked = new LinkedHashMap<>();

    private Filter remaining = Filter.ALL;

    private interface Cell {
        Value read(Hit hit, Map<String, List<String>> source);
    }

    LogRows(SqlStatement.Select select, SelectList list, Filter filter, Setting setting, boolean lenient) {
        this.setting = setting;
        this.lenient = lenient;
        this.filter = filter;
        var scope = new RowScope(setting, filter, list.aliases());
        var plain = new Scalars(setting, scope.withoutAliases());
        for (int i = 0; i < list.terms().size(); i++) {
            addColumn(list.names().get(i), list.terms().get(i), plain);
        }
        if (!lenient) {
            scope.multiValued().forEach((name, all) -> checked.put(name, slot(all)));
        }
        for (SqlStatement.Order order : select.orderBy()) {
            addSortKey(
                    order,
                    list.referredTo(order.term(), setting)
                            .map(plain::compileAll)
                            .orElseGet(() -> new Scalars(setting, scope).compileAll(order.term())));
        }
    }

    private void addColumn(String name, Term term, Scalars scalars) {
        if (term instanceof Term.Name(String field) && setting.fields().needsSource(field)) {
            addSourceColumn(name, field, setting.at(term));
            return;
        }
        Operand operand = scalars.compileKey(term);
        columns.add(new SqlPage.Column(name, operand.type()));
        if (operand.isConstant()) {
            cells.add((_, _) -> operand.constant());
        } else {
            int slot = slot(operand.values());
            cells.add((hit, _) -> single(name, hit.values().get(slot)));
        }
    }

    private void addSourceColumn(String name, String field, Position at) {
        FieldMapping leading = setting.fields().require(field, at);
        boolean uniform = setting.fields().mappings(field).allMatch(other -> other.kind() == leading.kind());
        DataType type = uniform ? Fields.typeOf(leading) : DataType.TEXT;
        var readers = new HashMap<Namespace, Function<Map<String, List<String>>, List<Value>>>();
        for (FieldScope scope : setting.targets().scopes()) {
            scope.field(field).ifPresent(mapping -> {
                if (!scope.mapping().sourceEnabled()) {
                    throw at.problem("[" + field + "] is read from the source, which ["
                            + scope.indices().getFirst().name() + "] does not keep");
                }
                List<String> paths = scope.mapping().sourcePaths(mapping);
                sourcePaths.addAll(paths);
                scope.targets()
                        .namespaces()
                        .forEach(namespace -> readers.put(
                                namespace,
                                source -> paths.stream()
                                        .flatMap(path -> source.getOrDefault(path, List.of()).stream())
                                        .flatMap(text -> typed(text, mapping, type))
                                        .toList()));
            });
        }
        columns.add(new SqlPage.Column(name, type));
        cells.add((hit, source) -> single(
                name, readers.getOrDefault(hit.namespace(), _ -> List.of()).apply(source)));
    }

    private static Stream<Value> typed(String text, FieldMapping field, DataType type) {
        try {
            return Stream.of(
                    type.isText()
                            ? new Value.Text(text)
                            : ValueFormat.of(field, null, ZoneOffset.UTC)
                                    .parse(new Scalar.Text(text), Operand.carrier(type), false, 0));
        } catch (RequestException _) {
            // A value that conflicts with the mapping has no place in a typed column.
            return Stream.empty();
        }
    }

    private void addSortKey(SqlStatement.Order order, Operand operand) {
        if (!operand.isConstant()) {
            Expression key = operand.withoutNaN().values();
            boolean isSingle = key instanceof Expression.Field(String name, var _)
                    && !setting.targets().isMultiValued(name);
            Expression.Reduction extreme = order.descending() ? Expression.Reduction.MAX : Expression.Reduction.MIN;
            sort.add(new SortKey(
                    isSingle ? key : new Expression.Reduce(extreme, key),
                    order.descending(),
                    Objects.requireNonNullElse(order.nullsFirst(), order.descending())));
        }
    }

    private int slot(Expression expression) {
        values.add(expression);
        return values.size() - 1;
    }

    private Value single(String name, List<Value> all) {
        if (all.size() > 1 && !lenient) {
            throw new RequestException(
                    400,
                    "ql_illegal_argument_exception",
                    "Arrays (returned by [" + name
                            + "]) are not supported; with [field_multi_value_leniency] the least value stands for them");
        }
        return all.stream()
                .reduce((least, next) -> Evaluator.precedes(next, least, false) ? next : least)
                .orElse(Value.NONE);
    }

    @Override
    public List<SqlPage.Column> columns() {
        return List.copyOf(columns);
    }

    @Override
    public List<List<Value>> read(View view, int wanted) {
        List<Hit> hits = view.find(new RawQuery(
                setting.targets().namespaces(), Filter.allOf(filter, remaining), List.of(), sort, values, 0, wanted));
        List<StoredLog> logs = sourcePaths.isEmpty() ? List.of() : view.fetch(hits);
        var texts = new SourceTexts(sourcePaths);
        var rows = new ArrayList<List<Value>>();
        for (Hit hit : hits) {
            Map<String, List<String>> source =
                    logs.isEmpty() ? Map.of() : texts.read(logs.get(rows.size()).source());
            checked.forEach((name, slot) -> single(name, hit.values().get(slot)));
            rows.add(cells.stream().map(cell -> cell.read(hit, source)).toList());
        }
        remaining = hits.size() < wanted ? Filter.NONE : Keyset.after(sort, hits.getLast());
        return rows;
    }
}
