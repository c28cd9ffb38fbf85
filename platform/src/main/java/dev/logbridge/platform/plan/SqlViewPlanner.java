package dev.logbridge.platform.plan;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.SqlViews;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.plan.FieldResolver.Access;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Select;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.store.Catalog;
import dev.logbridge.platform.store.Layout;
import dev.logbridge.platform.store.LogTable;
import dev.logbridge.platform.store.Slot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The query behind a view. It outlives the moment of its planning, so it assumes nothing that the next write could make
 * false: not that every log has a field, and not that no log has been replaced.
 */
public final class SqlViewPlanner {
    private static final String AS_TEXT = ".text";

    private final SqlViews.Definition view;
    private final List<Catalog.Tenant> tenants;
    private final Lambdas lambdas = new Lambdas();

    private enum Native implements Sql.Function {
        toDateTime64,
        toIntervalMillisecond,
        arrayStringConcat
    }

    /** @param names for the columns of the query, in order */
    public record Plan(List<String> names, Select select) {}

    private record Output(String name, SqlViews.Column source, FieldType type, boolean isList) {}

    private SqlViewPlanner(SqlViews.Definition view, List<Catalog.Tenant> tenants) {
        this.view = view;
        this.tenants = tenants;
    }

    /** @param alias gives each column a name that none of the view's own has */
    public static Plan plan(SqlViews.Definition view, List<Catalog.Tenant> tenants, IntFunction<Sql.Name> alias) {
        return new SqlViewPlanner(view, tenants).plan(alias);
    }

    private Plan plan(IntFunction<Sql.Name> alias) {
        List<Output> outputs = outputs();
        Map<LogTable, List<Catalog.Tenant>> byTable = tenants.stream()
                .filter(tenant -> tenant.table().isCreated())
                .collect(Collectors.groupingBy(
                        Catalog.Tenant::table,
                        () -> new TreeMap<>(Comparator.comparing(LogTable::name)),
                        Collectors.toList()));
        var parts = new ArrayList<Select>();
        byTable.forEach((table, members) -> {
            Sql ours = Layout.inNamespaces(
                    members.stream().map(Catalog.Tenant::namespace).toList());
            Select retired = SelectBuilder.from(Layout.RETIRED)
                    .select(Layout.SEQUENCE)
                    .where(ours)
                    .build();
            RowContext row = RowContext.of(new TableScope(table, members, Sql.TRUE, _ -> {}), lambdas);
            parts.add(select(
                    SelectBuilder.from(table.rows())
                            .where(ours)
                            .where(Sql.not(new Sql.InSelect(Layout.SEQUENCE, retired))),
                    Stream.concat(
                            Stream.of(Expression.Property.ID, Expression.Property.NAMESPACE)
                                    .map(property -> row.values(property).sql()),
                            outputs.stream().map(output -> typed(values(output, row), output))),
                    alias));
        });
        if (parts.isEmpty()) {
            parts.add(select(
                    SelectBuilder.fromSystem("one").where(Sql.FALSE),
                    Stream.concat(
                            Stream.of(Sql.of(""), Sql.of("")),
                            outputs.stream()
                                    .map(output ->
                                            typed(Values.none(output.type().valueType()), output))),
                    alias));
        }
        return new Plan(
                Stream.concat(Stream.of("_id", "_index"), outputs.stream().map(Output::name))
                        .toList(),
                parts.size() == 1
                        ? parts.getFirst()
                        : SelectBuilder.from(parts).allColumns().build());
    }

    private static Select select(SelectBuilder from, Stream<Sql> values, IntFunction<Sql.Name> alias) {
        List<Sql> all = values.toList();
        for (int i = 0; i < all.size(); i++) {
            from.selectAs(all.get(i), alias.apply(i));
        }
        return from.build();
    }

    /** A column keeps its type when a value does not fit, and gains a companion that has every value as a string. */
    private List<Output> outputs() {
        Set<String> taken = view.columns().stream().map(SqlViews.Column::name).collect(Collectors.toSet());
        var outputs = new ArrayList<Output>();
        for (SqlViews.Column column : view.columns()) {
            List<Slot> slots = tenants.stream()
                    .flatMap(tenant -> column.fields().stream().flatMap(field -> tenant.schema().slots(field).stream()))
                    .filter(slot -> slot.holdsValues() && slot.scope().isEmpty() && slot.type() != FieldType.TOKENS)
                    .distinct()
                    .toList();
            boolean isList = slots.stream().anyMatch(Slot::isList);
            boolean metFractions = column.type() == FieldType.LONG
                    && slots.stream().anyMatch(slot -> slot.type().valueType() == ValueType.DOUBLE);
            FieldType type = metFractions ? FieldType.DOUBLE : column.type();
            outputs.add(new Output(column.name(), column, type, isList));
            boolean conflicts = type != FieldType.STRING
                    && slots.stream()
                            .anyMatch(
                                    slot -> slot.type() == FieldType.STRING || !Conversions.exists(slot.type(), type));
            if (conflicts && !taken.contains(column.name() + AS_TEXT)) {
                outputs.add(new Output(column.name() + AS_TEXT, column, FieldType.STRING, isList));
            }
        }
        return outputs;
    }

    private Values values(Output output, RowContext row) {
        ValueType type = output.type().valueType();
        var choices = new ArrayList<Values>();
        output.source().constants().entrySet().stream()
                .sorted(Comparator.comparing(constant -> constant.getKey().id()))
                .collect(Collectors.groupingBy(
                        Map.Entry::getValue,
                        LinkedHashMap::new,
                        Collectors.mapping(Map.Entry::getKey, Collectors.toList())))
                .forEach((text, where) -> choices.add(
                        Values.optional(Fn.multiIf.of(Layout.inNamespaces(where), Sql.of(text), Sql.NULL), type)));
        for (String field : output.source().fields()) {
            List<Values> slots = row.fields().accesses(new Expression.Field(field, output.type())).stream()
                    .map(access -> read(access, output.type(), row))
                    .toList();
            choices.addAll(output.isList() ? List.of(Values.concat(slots, type)) : slots);
        }
        if (output.type() == FieldType.STRING) {
            Values tokens =
                    row.values(new Expression.Field(output.source().fields().getFirst(), FieldType.TOKENS));
            if (!tokens.isNone()) {
                choices.add(Values.optional(
                        Fn.nullIf.of(Native.arrayStringConcat.of(tokens.sql(), Sql.of(" ")), Sql.of("")), type));
            }
        }
        return choices.stream()
                .filter(choice -> !choice.isNone())
                .reduce((first, second) -> output.isList()
                        ? Values.list(Fn.multiIf.of(first.present(), first.asList(), second.asList()), type)
                        : Values.optional(Fn.coalesce.of(first.sql(), second.sql()), type))
                .orElse(Values.none(type));
    }

    private Values read(Access access, FieldType wanted, RowContext row) {
        Slot slot = access.slot();
        ValueType type = slot.type().valueType();
        Values stored = switch (access) {
            case Access.SortKey _ ->
                row.scope().tenants().stream()
                                .anyMatch(tenant -> tenant.schema().has(Slot.UNTIMED))
                        ? Values.optional(Fn.nullIf.of(Layout.TIME, Sql.of(Layout.NO_TIME)), type)
                        // Only the bare key lets a range of time skip granules.
                        : Values.one(Layout.TIME, type);
            case Access.Column column -> stored(column.name(), slot);
            case Access.InOverflow _ -> stored(slot.overflowLookup(), slot);
        };
        return Conversions.convert(stored, slot.type(), wanted, lambdas);
    }

    private static Values stored(Sql sql, Slot slot) {
        return new Values(
                sql,
                slot.isList() ? Values.Form.LIST : Values.Form.OPTIONAL,
                slot.type().valueType());
    }

    private Sql typed(Values values, Output output) {
        UnaryOperator<Sql> conversion = switch (output.type()) {
            // ClickHouse knows that this form keeps the order, and does not know it of fromUnixTimestamp64Milli.
            case TIME ->
                millis -> Fn.plus.of(
                        Native.toDateTime64.of(Sql.of(0), Sql.of(3), Sql.of("UTC")),
                        Native.toIntervalMillisecond.of(millis));
            case TIME_NANOS -> nanos -> Fn.fromUnixTimestamp64Nano.of(nanos, Sql.of("UTC"));
            case FLOAT -> Fn.toFloat32::of;
            case BOOLEAN -> Fn.toBool::of;
            default -> null;
        };
        Sql plain = output.isList() ? values.asList() : values.sql();
        return conversion == null
                ? plain
                : output.isList() ? lambdas.over(Fn.arrayMap, plain, conversion) : conversion.apply(plain);
    }
}
