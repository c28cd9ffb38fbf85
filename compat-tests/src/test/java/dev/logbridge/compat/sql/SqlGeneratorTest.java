package dev.logbridge.compat.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.compat.generator.Dice;
import dev.logbridge.compat.sql.SqlLogs.Column;
import dev.logbridge.compat.sql.SqlLogs.Condition;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Dataset;
import dev.logbridge.compat.support.Servers;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each generated statement goes to Logbridge, and the search that means the same to Elasticsearch and to Logbridge. */
class SqlGeneratorTest {
    private static final int STATEMENTS = Integer.getInteger("requests", 80);
    private static final int PER_INDEX = 100;
    private static final long SEED = Long.getLong("seed", 1);

    private final Dice dice = new Dice(SEED);
    private final SqlLogs logs = new SqlLogs(dice);
    private String index = "";

    /** @param rows what SQL should give, from the reply to the search */
    private record Pair(String sql, ObjectNode search, Function<JsonNode, List<List<JsonNode>>> rows) {}

    private record Metric(String sql, JsonNode aggregation, Function<JsonNode, JsonNode> read) {}

    @Test
    void agreesWithTheMatchingSearch() {
        Servers.comparison();
        List<Backend> servers = List.of(Servers.elasticsearch(), Servers.logbridge());
        int rows = 0;
        for (int done = 0; done < STATEMENTS; done += PER_INDEX) {
            index = Servers.uniqueName();
            Dataset dataset = logs.dataset();
            servers.forEach(server -> dataset.load(server, index));
            for (int i = done; i < Math.min(STATEMENTS, done + PER_INDEX); i++) {
                rows += check(servers);
            }
            servers.forEach(server -> server.require("DELETE", "/" + index, ""));
        }
        assertThat(rows).as("rows compared").isGreaterThan(STATEMENTS);
    }

    private int check(List<Backend> servers) {
        String zone = dice.oneOf("Z", "Europe/Berlin", "+05:30");
        Condition where = logs.condition(dice.between(0, 2));
        Pair pair = dice.chance(0.4) ? rows(where) : groups(where, zone);
        List<JsonNode> actual = SqlClient.allRows(
                Servers.logbridge(),
                Dice.object()
                        .put("query", pair.sql())
                        .put("time_zone", zone)
                        .put("fetch_size", dice.oneOf(3, 10, 1000)));
        for (Backend server : servers) {
            String search = pair.search().set("query", where.whenTrue()).toString();
            List<List<JsonNode>> expected = pair.rows()
                    .apply(server.require("POST", "/" + index + "/_search", search)
                            .body());
            String story = "%s in %s%n%s%nexpected %s%nactual %s".formatted(pair.sql(), zone, search, expected, actual);
            assertThat(actual.size()).as("%s", story).isEqualTo(expected.size());
            for (int row = 0; row < expected.size(); row++) {
                assertThat(actual.get(row).size())
                        .as("%s", story)
                        .isEqualTo(expected.get(row).size());
                for (int cell = 0; cell < expected.get(row).size(); cell++) {
                    assertThat(agree(
                                    actual.get(row).get(cell), expected.get(row).get(cell)))
                            .as("row %d, column %d of %s", row, cell, story)
                            .isTrue();
                }
            }
        }
        return actual.size();
    }

    /** A search widens a float, and gives a time as a number wherever it is calculated. */
    private static boolean agree(JsonNode actual, JsonNode expected) {
        if (actual.isTextual() && actual.asText().matches("\\d{4}-.*T.*")) {
            long time = OffsetDateTime.parse(actual.asText()).toInstant().toEpochMilli();
            return time
                    == (expected.isTextual() ? Instant.parse(expected.asText()).toEpochMilli() : expected.asLong());
        }
        if (actual.isNumber() && expected.isNumber()) {
            return Math.abs(actual.asDouble() - expected.asDouble())
                            <= 1e-9 * Math.max(1, Math.abs(expected.asDouble()))
                    || actual.asText().equals(Float.toString(expected.floatValue()));
        }
        return actual.equals(expected);
    }

    private Pair rows(Condition where) {
        List<Column> columns = some(3, column -> !column.isMultiValued());
        int limit = dice.oneOf(1, 7, 500);
        ObjectNode search = Dice.object().put("size", limit).put("_source", false);
        var order = new ArrayList<String>();
        for (Column key : some(2, _ -> true)) {
            String direction = dice.oneOf("asc", "desc");
            String nulls = dice.oneOf("first", "last");
            order.add(logs.operand(key) + " " + direction + " NULLS " + nulls);
            search.withArrayProperty("sort")
                    .add(SqlLogs.json(Map.of(key.name(), Map.of("order", direction, "missing", "_" + nulls))));
        }
        search.withArrayProperty("sort").add("seq");
        columns.forEach(column -> search.withArrayProperty("docvalue_fields").add(column.name()));
        String sql = "SELECT %s FROM %s WHERE %s ORDER BY %s, seq LIMIT %d"
                .formatted(
                        columns.stream().map(logs::operand).collect(Collectors.joining(", ")),
                        index,
                        where.sql(),
                        String.join(", ", order),
                        limit);
        return new Pair(
                sql,
                search,
                reply -> reply.at("/hits/hits")
                        .valueStream()
                        .map(hit -> columns.stream()
                                .map(column -> orNull(
                                        hit.path("fields").path(column.name()).path(0)))
                                .toList())
                        .toList());
    }

    private Pair groups(Condition where, String zone) {
        ArrayNode sources = Dice.array();
        var items = new ArrayList<String>();
        var order = new ArrayList<String>();
        for (Column column : dice.chance(0.2) ? List.<Column>of() : some(2, _ -> true)) {
            String name = "k" + items.size();
            ObjectNode source = Dice.object()
                    .put("field", column.name())
                    .put("missing_bucket", true)
                    .put("order", dice.oneOf("asc", "desc"));
            items.add(key(column, zone, source, sources.addObject().putObject(name)) + " AS " + name);
            order.add(name + " " + source.path("order").asText());
        }
        int keys = items.size();
        List<Metric> metrics =
                Stream.generate(this::metric).limit(dice.between(1, 3)).toList();
        ObjectNode search = Dice.object().put("size", 0);
        ObjectNode top = search.withObject("/aggs/g");
        if (keys == 0) {
            top.withObject("/filter/match_all");
        } else {
            top.putObject("composite").put("size", 10_000).set("sources", sources);
        }
        for (int i = 0; i < metrics.size(); i++) {
            top.withObjectProperty("aggs").set("m" + i, metrics.get(i).aggregation());
            items.add(metrics.get(i).sql());
        }
        int least = dice.oneOf(0, 0, 2, 30);
        boolean byCount = dice.chance(0.3);
        int limit = dice.oneOf(4, 10_000);
        if (byCount) {
            order.addFirst(dice.oneOf("COUNT(*) DESC", "-COUNT(*)"));
        }
        String sql = "SELECT " + String.join(", ", items) + " FROM " + index + " WHERE " + where.sql()
                + (keys == 0 ? "" : " GROUP BY " + (keys == 1 ? "1" : "k0, 2"))
                + (least == 0 ? "" : " HAVING " + dice.oneOf("COUNT(*) >= ", "NOT COUNT(*) + 0 < ") + least)
                + (order.isEmpty() ? "" : " ORDER BY " + String.join(", ", order))
                + " LIMIT " + limit;
        return new Pair(
                sql,
                search,
                reply -> (keys == 0
                                ? Stream.of(reply.at("/aggregations/g"))
                                : reply.at("/aggregations/g/buckets").valueStream())
                        .filter(bucket -> bucket.path("doc_count").asLong() >= least)
                        .sorted(Comparator.comparingLong(
                                bucket -> byCount ? -bucket.path("doc_count").asLong() : 0))
                        .limit(limit)
                        .map(bucket -> Stream.concat(
                                        IntStream.range(0, keys).mapToObj(i -> bucket.at("/key/k" + i)),
                                        IntStream.range(0, metrics.size())
                                                .mapToObj(i ->
                                                        metrics.get(i).read().apply(bucket.path("m" + i))))
                                .toList())
                        .toList());
    }

    private String key(Column column, String zone, ObjectNode source, ObjectNode holder) {
        String operand = logs.operand(column);
        if (column.type().equals("date")) {
            holder.set("date_histogram", source.put("time_zone", zone));
            String unit = dice.oneOf("hour", "day", "week", "month", "quarter", "year", "");
            if (unit.isEmpty()) {
                int hours = dice.oneOf(2, 7, 48);
                source.put("fixed_interval", hours + "h");
                return "HISTOGRAM(%s, INTERVAL %d HOURS)".formatted(operand, hours);
            }
            source.put("calendar_interval", unit);
            boolean asInterval = List.of("day", "month", "year").contains(unit) && dice.chance(0.5);
            return (asInterval ? "HISTOGRAM(%s, INTERVAL 1 %s)" : "DATE_TRUNC('%2$s', %1$s)").formatted(operand, unit);
        }
        if (column.isNumeric() && dice.chance(0.4)) {
            double width = dice.oneOf(2.5, 10.0);
            holder.set("histogram", source.put("interval", width));
            return "HISTOGRAM(%s, %s)".formatted(operand, width);
        }
        holder.set("terms", source);
        return operand;
    }

    private Metric metric() {
        String function = dice.oneOf("count", "distinct", "sum", "avg", "min", "max");
        Column column = some(
                        1,
                        each -> each.isNumeric()
                                || function.equals("count")
                                || function.equals("distinct")
                                || (function.startsWith("m") && each.type().equals("date")))
                .getFirst();
        String operand = logs.operand(column);
        Metric plain = switch (function) {
            case "count" ->
                new Metric(
                        "COUNT(" + operand + ")",
                        SqlLogs.query("filter", "exists", Map.of("field", column.name())),
                        result -> result.path("doc_count"));
            case "distinct" ->
                new Metric(
                        "COUNT(DISTINCT " + operand + ")",
                        SqlLogs.query("cardinality", "field", column.name()),
                        result -> result.path("value"));
            default ->
                new Metric(
                        function + "(" + operand + ")",
                        SqlLogs.query("stats", "field", column.name()),
                        result -> result.path("count").asInt() == 0 ? NullNode.getInstance() : result.path(function));
        };
        if (dice.chance(0.7)) {
            return plain;
        }
        Condition only = logs.condition(0);
        return new Metric(
                plain.sql() + " FILTER (WHERE " + only.sql() + ")",
                SqlLogs.json(Map.of("filter", only.whenTrue(), "aggs", Map.of("inner", plain.aggregation()))),
                result -> plain.read().apply(result.path("inner")));
    }

    private List<Column> some(int most, Predicate<Column> fits) {
        List<Column> choices = SqlLogs.COLUMNS.stream().filter(fits).toList();
        return Stream.generate(() -> dice.pick(choices))
                .limit(dice.between(1, most))
                .distinct()
                .toList();
    }

    private static JsonNode orNull(JsonNode value) {
        return value.isMissingNode() ? NullNode.getInstance() : value;
    }
}
