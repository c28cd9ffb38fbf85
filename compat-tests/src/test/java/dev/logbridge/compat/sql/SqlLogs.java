package dev.logbridge.compat.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.compat.generator.Dice;
import dev.logbridge.compat.support.Dataset;
import dev.logbridge.dsl.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A generated index for SQL, and conditions on it in both languages. */
final class SqlLogs {
    /** Berlin's clocks go forward at 01:00 on the 28th. */
    private static final Instant START = Instant.parse("2027-03-26T00:00:00Z");

    static final List<Column> COLUMNS = List.of(
            new Column(
                    "level",
                    "keyword",
                    List.of("info", "warn", "Error", "", "it's", "50%", "a_b", "é", "日本", "a\\b", "*")),
            new Column("host.name", "keyword", List.of("a", "ab", "b")),
            new Column("bytes", "long", List.of(-7, -1, 0, 1, 5, 10, 99, 4_000_000_000L)),
            new Column("status", "integer", List.of(200, 404, 500)),
            new Column("ratio", "double", List.of(-2.5, 0.0, 0.1, 0.5, 3.0, 1e9)),
            new Column("load", "float", List.of(-0.25, 0.1, 1.5, 7.3)),
            new Column("ok", "boolean", List.of(true, false)),
            new Column("address", "ip", List.of("10.0.0.1", "10.0.0.200", "::1", "2001:db8::7")),
            new Column(
                    "@timestamp",
                    "date",
                    IntStream.range(0, 40)
                            .<Object>mapToObj(
                                    i -> START.plusMillis(i * i * 4_321_987L).toString())
                            .toList()),
            new Column("tags", "keyword", List.of("x", "y", "z")));
    private static final List<String> WORDS = List.of("disk", "full", "user", "login", "failed");

    private final Dice dice;

    record Column(String name, String type, List<?> values) {
        boolean isMultiValued() {
            return name.equals("tags");
        }

        boolean isNumeric() {
            return values.getFirst() instanceof Number;
        }
    }

    /** Neither query holds where SQL's answer is unknown. */
    record Condition(String sql, JsonNode whenTrue, JsonNode whenFalse) {
        Condition negated() {
            return new Condition("NOT (" + sql + ")", whenFalse, whenTrue);
        }
    }

    SqlLogs(Dice dice) {
        this.dice = dice;
    }

    Dataset dataset() {
        ObjectNode definition = Dice.object();
        ObjectNode properties = definition.withObject("/mappings/properties");
        properties.putObject("seq").put("type", "integer");
        properties.putObject("message").put("type", "text");
        COLUMNS.forEach(column -> properties.putObject(column.name()).put("type", column.type()));
        for (int seq = dice.between(40, 120); seq > 0; seq--) {
            ObjectNode log = definition.withArrayProperty("docs").addObject().put("seq", seq);
            log.put("message", dice.pick(WORDS) + " " + dice.pick(WORDS));
            for (Column column : COLUMNS) {
                if (dice.chance(0.8)) {
                    Object value = dice.pick(column.values());
                    log.set(
                            column.name(),
                            json(column.isMultiValued() ? List.of(value, dice.pick(column.values())) : value));
                }
            }
        }
        return new Dataset(definition);
    }

    Condition condition(int depth) {
        if (depth == 0 || dice.chance(0.3)) {
            Condition leaf = dice.chance(0.1) ? text() : leaf(dice.pick(COLUMNS));
            return dice.chance(0.3) ? leaf.negated() : leaf;
        }
        Condition left = condition(depth - 1);
        Condition right = condition(depth - 1);
        boolean both = dice.chance(0.4);
        var joined = new Condition(
                "(" + left.sql() + (both ? " AND " : " OR ") + right.sql() + ")",
                bool(both ? "filter" : "should", left.whenTrue(), right.whenTrue()),
                bool(both ? "should" : "filter", left.whenFalse(), right.whenFalse()));
        return dice.chance(0.2) ? joined.negated() : joined;
    }

    private Condition text() {
        String word = dice.pick(WORDS);
        JsonNode match = query("match", "message", word);
        return new Condition(
                dice.oneOf("MATCH(message, '%s')", "QUERY('message:%s')").formatted(word),
                match,
                bool("must_not", match));
    }

    private Condition leaf(Column column) {
        String name = column.name();
        String operand = operand(column);
        Object value = dice.pick(column.values());
        Object other = dice.pick(column.values());
        JsonNode exists = query("exists", "field", name);
        int kind = dice.between(
                0, column.type().equals("keyword") ? 6 : column.type().equals("boolean") ? 2 : 4);
        if (kind == 0) {
            return new Condition(operand + " IS NOT NULL", exists, bool("must_not", exists));
        }
        Map.Entry<String, JsonNode> test = switch (kind) {
            case 1 -> Map.entry(operand + " = " + literal(value), query("term", name, value));
            case 2 ->
                Map.entry(
                        operand + " IN (" + literal(value) + ", " + literal(other) + ")",
                        query("terms", name, List.of(value, other)));
            case 3 -> {
                int i = dice.between(0, 3);
                String sql = dice.chance(0.7)
                        ? operand + List.of(" < ", " <= ", " > ", " >= ").get(i) + literal(value)
                        : literal(value) + List.of(" > ", " >= ", " < ", " <= ").get(i) + operand;
                yield Map.entry(
                        sql,
                        query(
                                "range",
                                name,
                                Map.of(List.of("lt", "lte", "gt", "gte").get(i), value)));
            }
            case 4 ->
                Map.entry(
                        operand + " BETWEEN " + literal(value) + " AND " + literal(other),
                        bool(
                                "filter",
                                query("range", name, Map.of("gte", value)),
                                query("range", name, Map.of("lte", other))));
            case 5 -> {
                int i = dice.between(0, 5);
                yield Map.entry(
                        operand + " LIKE "
                                + List.of("'a%'", "'_'", "'%!%' ESCAPE '!'", "'a_b'", "'*'", "'%\\%'")
                                        .get(i),
                        query(
                                "wildcard",
                                name,
                                List.of("a*", "?", "*%", "a?b", "\\*", "*\\\\*").get(i)));
            }
            default -> Map.entry(operand + " RLIKE '[a-i].*'", query("regexp", name, "[a-i].*"));
        };
        return new Condition(test.getKey(), test.getValue(), bool("filter", exists, bool("must_not", test.getValue())));
    }

    /** The column, often inside an expression that changes nothing but how it is answered. */
    String operand(Column column) {
        String name = dice.chance(0.5) ? '"' + column.name() + '"' : column.name();
        if (column.isMultiValued() || dice.chance(0.6)) {
            return name;
        }
        boolean exact = column.isNumeric() && !column.type().equals("float");
        return (exact && dice.chance(0.5)
                        ? "(%s * 1 + 0)"
                        : dice.oneOf("COALESCE(%s, NULL)", "CASE WHEN seq > 0 THEN %s END"))
                .formatted(name);
    }

    private static String literal(Object value) {
        return value instanceof String text ? "'" + text.replace("'", "''") + "'" : value.toString();
    }

    static JsonNode json(Object value) {
        return Json.MAPPER.valueToTree(value);
    }

    static JsonNode query(String type, String key, Object value) {
        return json(Map.of(type, Map.of(key, value)));
    }

    private static JsonNode bool(String clause, JsonNode... queries) {
        return query("bool", clause, List.of(queries));
    }
}
