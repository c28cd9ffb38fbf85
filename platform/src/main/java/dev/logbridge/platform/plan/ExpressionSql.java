package dev.logbridge.platform.plan;

import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Test;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.sql.SqlType;
import dev.logbridge.platform.store.Catalog;
import dev.logbridge.platform.store.FieldSchema;
import dev.logbridge.platform.store.Layout;
import dev.logbridge.platform.store.LogTable;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The SQL of an {@link Expression}. */
record ExpressionSql(RowContext row) {

    Values compile(Expression expression) {
        Lambdas lambdas = row.lambdas();
        ValueType type = expression.type();
        return switch (expression) {
            case Expression.Field field -> row.fields().read(field);
            case Expression.StoredText(String field) -> row.fields().storedText(field);
            case Expression.Constant(Value value) -> Values.constant(value);
            case Expression.Nothing _ -> Values.none(type);
            case Expression.Property property -> Values.one(property(property), type);
            case Expression.Call call ->
                CallSql.compile(
                        call, call.arguments().stream().map(this::compile).toList(), lambdas);
            case Expression.Slice slice -> lambdas.map(compile(slice.values()), type, value -> slice(slice, value));
            case Expression.Stretch stretch -> stretch(stretch);
            case Expression.Reduce(Expression.Reduction reduction, Expression values) ->
                reduce(reduction, compile(values), type);
            case Expression.Nth(Expression values, Expression index) ->
                nth(compile(values), compile(index).extreme(false));
            case Expression.Distinct(Expression values) -> distinct(values);
            case Expression.Where(Expression values, Test test) ->
                lambdas.filter(compile(values), value -> TestSql.apply(test, value));
            case Expression.OrElse(Expression values, Expression fallback) ->
                orElse(compile(values), compile(fallback));
            case Expression.Required(Expression values, String message) -> required(compile(values), message);
            case Expression.Choose(Filter condition, Expression then, Expression otherwise) ->
                choose(row.condition(condition), compile(then), compile(otherwise));
            case Expression.Union(List<Expression> parts) ->
                union(parts.stream().map(this::compile).toList(), type);
            case Expression.Holds(Filter filter) -> Values.one(row.truth(filter), type);
            case Expression.InElements(String path, Filter filter, Expression values) ->
                Values.list(
                        Fn.arrayFlatten.of(lambdas.over(
                                Fn.arrayMap, row.fields().elements(path), element -> {
                                    RowContext inner = row.in(path, element);
                                    return choose(inner.condition(filter), inner.values(values), Values.none(type))
                                            .asList();
                                })),
                        type);
            case Expression.Key(int index, var _) -> row.keys().get(index);
            case Expression.Result(int calculation, int level, var _) -> {
                Values result = row.results().get(calculation);
                yield result.isList()
                        ? Values.optional(Fn.arrayElementOrNull.of(result.sql(), Sql.of(level + 1L)), type)
                        : result;
            }
        };
    }

    private Values distinct(Expression expression) {
        Values values = compile(expression);
        boolean needless = !values.isList()
                || expression instanceof Expression.Distinct
                || (expression instanceof Expression.Field field && row.fields().neverRepeats(field));
        return needless ? values : Values.list(Fn.arrayDistinct.of(values.sql()), values.type());
    }

    static Values reduce(Expression.Reduction reduction, Values values, ValueType type) {
        if (reduction == Expression.Reduction.COUNT) {
            return Values.one(Fn.toInt64.of(values.isList() ? Fn.length.of(values.sql()) : values.present()), type);
        }
        if (!values.isList()) {
            return values.isNone()
                    ? Values.none(type)
                    : new Values(widened(values.sql(), values.type(), type), values.form(), type);
        }
        Sql list = values.sql();
        return switch (reduction) {
            case MIN, COUNT -> values.extreme(false);
            case MAX -> values.extreme(true);
            case SUM -> values.ifPresent(Fn.arraySum.of(list), type);
            case AVERAGE -> values.ifPresent(Fn.arrayAvg.of(doubles(list)), type);
            case MEDIAN ->
                values.ifPresent(Fn.arrayReduce.of(Sql.of("quantileExactInclusive(0.5)"), doubles(list)), type);
        };
    }

    static Sql doubles(Sql list) {
        return new Sql.Cast(list, new SqlType.ArrayOf(SqlType.Simple.Float64));
    }

    private static Sql widened(Sql value, ValueType from, ValueType to) {
        return from == to ? value : Fn.toFloat64.of(value);
    }

    private Sql property(Expression.Property property) {
        return switch (property) {
            case SEQUENCE -> Layout.SEQUENCE;
            case ELEMENT -> row.element();
            case ID -> {
                Sql digits = Fn.leftPad.of(Fn.hex.of(Layout.SEQUENCE), Sql.of(LogTable.ID_DIGITS), Sql.of("0"));
                yield Fn.multiIf.of(
                        Fn.empty.of(Layout.ID),
                        Fn.concat.of(Sql.of(row.scope().table().idPrefix()), digits),
                        Layout.ID);
            }
            case NAMESPACE -> {
                List<Namespace> namespaces = row.scope().tenants().stream()
                        .map(Catalog.Tenant::namespace)
                        .toList();
                yield Fn.transform.of(
                        Layout.NAMESPACE,
                        array(namespaces.stream().map(namespace -> new Value.Whole(namespace.id()))),
                        array(namespaces.stream().map(namespace -> new Value.Text(namespace.name()))),
                        Sql.of(""));
            }
        };
    }

    private Sql slice(Expression.Slice slice, Sql value) {
        Sql width = new Sql.Literal(slice.width());
        if (slice.type() == ValueType.DOUBLE) {
            Sql origin = new Sql.Literal(slice.origin());
            return Fn.plus.of(
                    Fn.multiply.of(Fn.floor.of(Fn.divide.of(Fn.minus.of(value, origin), width)), width), origin);
        }
        long origin = Math.floorMod(slice.origin().asLong(), slice.width().asLong());
        if (value.equals(Layout.TIME) && earliestTime() >= origin) {
            // Division by a constant is vectorised, and rounds down as long as nothing is negative.
            Sql start = Fn.multiply.of(
                    Fn.intDiv.of(origin == 0 ? value : Fn.minus.of(value, Sql.of(origin)), width), width);
            return origin == 0 ? start : Fn.plus.of(start, Sql.of(origin));
        }
        Sql signedWidth = Values.constant(slice.width()).sql();
        return Fn.minus.of(value, Fn.toInt64.of(Fn.positiveModulo.of(Fn.minus.of(value, Sql.of(origin)), signedWidth)));
    }

    private long earliestTime() {
        return row.scope().table().timeKey().stream()
                .flatMap(
                        key -> row.scope().tenants().stream().flatMap(tenant -> tenant.schema().sighting(key).stream()))
                .mapToLong(FieldSchema.Sighting::earliest)
                .min()
                .orElse(Long.MIN_VALUE);
    }

    private Values stretch(Expression.Stretch stretch) {
        Sql edges = longs(stretch.edges());
        UnaryOperator<Sql> label = value -> {
            Sql edge = Fn.roundDown.of(Fn.assumeNotNull.of(value), edges);
            return stretch.edges().equals(stretch.labels())
                    ? edge
                    : Fn.transform.of(edge, edges, longs(stretch.labels()));
        };
        Values values = compile(stretch.values());
        long first = stretch.edges().getFirst();
        if (values.sql().equals(Layout.TIME) && earliestTime() >= first) {
            return Values.one(label.apply(values.sql()), ValueType.LONG);
        }
        return row.lambdas()
                .mapOrDrop(
                        values,
                        ValueType.LONG,
                        value -> Fn.multiIf.of(
                                Fn.greaterOrEquals.of(value, Sql.of(first)), label.apply(value), Sql.NULL));
    }

    private static Values nth(Values values, Values index) {
        if (!values.isList()) {
            return choose(Fn.equals.of(index.sql(), Sql.of(0)), values, Values.none(values.type()));
        }
        // ClickHouse counts from 1, and reads a negative index from the end.
        Sql position = Fn.greatest.of(Fn.plus.of(Fn.ifNull.of(index.sql(), Sql.of(-1)), Sql.of(1)), Sql.of(0));
        return Values.optional(Fn.arrayElementOrNull.of(Fn.arraySort.of(values.sql()), position), values.type());
    }

    private static Values orElse(Values values, Values fallback) {
        if (values.isNone()
                || values.isList()
                || fallback.isList()
                || values.present().equals(Sql.TRUE)) {
            return choose(values.present(), values, fallback);
        }
        return new Values(Fn.ifNull.of(values.sql(), fallback.sql()), fallback.form(), values.type());
    }

    private static Values required(Values values, String message) {
        if (values.present().equals(Sql.TRUE)) {
            return values;
        }
        // Made to depend on the row, or ClickHouse would raise it while planning, even with no row to read.
        Sql missing = values.isNone() ? Fn.isNotNull.of(Fn.materialize.of(Sql.TRUE)) : Sql.not(values.present());
        Sql checked = Fn.arrayElement.of(
                Fn.array.of(values.assumed()),
                Fn.plus.of(Fn.throwIf.of(Fn.materialize.of(missing), Sql.of(message)), Sql.of(1)));
        return new Values(checked, values.isList() ? Values.Form.LIST : Values.Form.ONE, values.type());
    }

    private static Values choose(Sql condition, Values then, Values otherwise) {
        if (condition.equals(Sql.TRUE) || condition.equals(Sql.FALSE)) {
            return condition.equals(Sql.TRUE) ? then : otherwise;
        }
        if (then.isList() || otherwise.isList()) {
            return Values.list(Fn.multiIf.of(condition, then.asList(), otherwise.asList()), then.type());
        }
        Values.Form form = then.form() == otherwise.form() ? then.form() : Values.Form.OPTIONAL;
        return new Values(Fn.multiIf.of(condition, then.sql(), otherwise.sql()), form, then.type());
    }

    private Values union(List<Values> parts, ValueType type) {
        if (parts.size() <= 2 || parts.stream().anyMatch(Values::isList)) {
            return Values.concat(parts, type);
        }
        return Values.list(
                row.lambdas()
                        .withoutNulls(
                                Fn.array.of(parts.stream().map(Values::sql).toList())),
                type);
    }

    private static Sql longs(List<Long> numbers) {
        return new Sql.Cast(array(numbers.stream().map(Value.Whole::new)), new SqlType.ArrayOf(SqlType.Simple.Int64));
    }

    private static Sql array(Stream<Value> values) {
        return new Sql.Literal(new Value.Many(values.toList()));
    }
}
