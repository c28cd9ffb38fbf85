package dev.logbridge.platform.sql;

import dev.logbridge.platform.Value;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Owns ClickHouse's spelling and quoting. */
public final class SqlRenderer {
    private final StringBuilder text = new StringBuilder();

    /** A user's name for a view or for one of its columns. It can stand only in a {@link #statement}. */
    public record Quoted(String name) {}

    private SqlRenderer() {}

    public static String render(Select select) {
        var renderer = new SqlRenderer();
        renderer.select(select);
        return renderer.text.toString();
    }

    public static String render(Sql expression) {
        var renderer = new SqlRenderer();
        renderer.expression(expression);
        return renderer.text.toString();
    }

    public static String render(SqlType type) {
        return switch (type) {
            case SqlType.Simple simple -> simple.name();
            case SqlType.OrNull(SqlType inner) -> "Nullable(" + render(inner) + ")";
            case SqlType.ArrayOf(SqlType element) -> "Array(" + render(element) + ")";
            case SqlType.Dictionary(SqlType inner) -> "LowCardinality(" + render(inner) + ")";
        };
    }

    /** Fills each {@code %s} of one of the platform's own upkeep statements with a rendered expression or type. */
    public static String statement(String template, Object... parts) {
        return template.formatted(Arrays.stream(parts)
                .map(part -> switch (part) {
                    case Sql sql -> render(sql);
                    case Quoted(String name) -> identifier(name);
                    case SqlType type -> render(type);
                    case Select select -> render(select);
                    default -> throw new IllegalArgumentException("not part of the SQL tree: " + part);
                })
                .toArray());
    }

    /** An identifier takes the escapes of a string. */
    private static String identifier(String name) {
        String literal = render(Sql.of(name));
        return '`' + literal.substring(1, literal.length() - 1).replace("`", "\\x60") + '`';
    }

    private void select(Select select) {
        text.append(select.allColumns() ? "SELECT *" : "SELECT ");
        list(select.allColumns() ? ", " : "", select.items(), item -> {
            expression(item.value());
            text.append(" AS ");
            expression(item.alias());
        });
        text.append(" FROM ");
        switch (select.from()) {
            case Select.Table(Sql.Name name) -> expression(name);
            case Select.SystemTable(Sql.Name name) -> text.append("system.").append(name.name());
            case Select.Vocabulary(Sql.Name table, Sql.Name index) ->
                expression(
                        Fn.mergeTreeTextIndex.of(Fn.currentDatabase.of(), Sql.of(table.name()), Sql.of(index.name())));
            case Select.Union(List<Select> selects) -> {
                for (int i = 0; i < selects.size(); i++) {
                    text.append(i == 0 ? "(" : " UNION ALL ");
                    select(selects.get(i));
                }
                text.append(')');
            }
        }
        condition(" WHERE ", select.where());
        list(" GROUP BY ", select.groupBy(), this::expression);
        condition(" HAVING ", select.having());
        list(" ORDER BY ", select.orderBy(), order -> {
            expression(order.value());
            text.append(order.descending() ? " DESC" : "").append(order.nullsFirst() ? " NULLS FIRST" : "");
        });
        limit(select.limitBy());
        limit(select.limit());
    }

    private void condition(String keyword, Sql condition) {
        if (!condition.equals(Sql.TRUE)) {
            text.append(keyword);
            expression(condition);
        }
    }

    private void limit(Select.@Nullable Limit limit) {
        if (limit != null) {
            text.append(" LIMIT ")
                    .append(limit.offset() == 0 ? "" : limit.offset() + ", ")
                    .append(limit.count());
            list(" BY ", limit.by(), this::expression);
        }
    }

    private void expression(Sql sql) {
        switch (sql) {
            case Sql.Name(String name) -> text.append('`').append(name).append('`');
            case Sql.Literal(Value value) -> literal(value);
            case Sql.Call(Sql.Function function, List<Sql> arguments) -> {
                // The operator forms are taken for keywords where they start an expression.
                boolean keyword = function == Fn.not;
                text.append(keyword ? "(" : "")
                        .append(function == Fn.tuple && arguments.size() > 1 ? "" : function.name());
                arguments(arguments);
                text.append(keyword ? ")" : "");
            }
            case Sql.Aggregation aggregation -> {
                text.append(aggregation.function().name());
                aggregation.combinators().forEach(text::append);
                if (!aggregation.parameters().isEmpty()) {
                    arguments(aggregation.parameters());
                }
                arguments(aggregation.arguments());
            }
            case Sql.Lambda(List<Sql.Name> parameters, Sql body) -> {
                arguments(parameters);
                text.append(" -> ");
                expression(body);
            }
            case Sql.Cast(Sql value, SqlType type) -> {
                text.append("CAST");
                arguments(List.of(value, Sql.of(render(type))));
            }
            case Sql.In(Sql value, List<Sql> candidates) -> {
                text.append('(');
                expression(value);
                text.append(" IN ");
                arguments(candidates);
                text.append(')');
            }
            case Sql.InSelect(Sql value, Select select, boolean once) -> {
                text.append('(');
                expression(value);
                text.append(once ? " GLOBAL IN (" : " IN (");
                select(select);
                text.append("))");
            }
        }
    }

    private void literal(Value value) {
        switch (value) {
            case Value.Whole(long number) -> text.append(number);
            case Value.Real(double number) ->
                text.append(
                        Double.isFinite(number)
                                ? Double.toString(number)
                                : Double.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf");
            case Value.Bool(boolean truth) -> text.append(truth ? '1' : '0');
            case Value.Text(String string) -> quoted(string);
            case Value.Address address ->
                text.append("toIPv6('")
                        .append(HexFormat.of().formatHex(address.bytes()).replaceAll("(....)(?!$)", "$1:"))
                        .append("')");
            case Value.Many(List<Value> values) -> {
                text.append('[');
                list("", values, this::literal);
                text.append(']');
            }
            case Value.None _ -> text.append("NULL");
        }
    }

    private void quoted(String string) {
        text.append('\'');
        string.codePoints().forEach(c -> {
            // Braces too, so that no text can be read as a query parameter.
            if (c < ' ' || c == '\'' || c == '\\' || c == '{' || c == 0x7f) {
                text.append("\\x").append(HexFormat.of().toHexDigits((byte) c));
            } else {
                // Half a surrogate pair is stored as the replacement character, so it is sought as one.
                text.appendCodePoint(Character.getType(c) == Character.SURROGATE ? 0xfffd : c);
            }
        });
        text.append('\'');
    }

    private void arguments(List<? extends Sql> arguments) {
        text.append('(');
        list("", arguments, this::expression);
        text.append(')');
    }

    private <T> void list(String opening, List<T> elements, Consumer<T> render) {
        for (int i = 0; i < elements.size(); i++) {
            text.append(i == 0 ? opening : ", ");
            render.accept(elements.get(i));
        }
    }
}
