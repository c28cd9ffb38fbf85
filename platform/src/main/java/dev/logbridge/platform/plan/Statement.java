package dev.logbridge.platform.plan;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.sql.Select;
import dev.logbridge.platform.sql.Sql;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A query as SQL, and the way from its rows to the query's results. */
public record Statement<T>(Select select, Function<List<Value>, T> decode) {

    /** ClickHouse sends a boolean as a number, and may send a whole number where a double was meant. */
    static Value typed(Value cell, ValueType type) {
        return switch (cell) {
            case Value.Whole(long value) when type == ValueType.BOOLEAN -> new Value.Bool(value != 0);
            case Value.Whole(long value) when type == ValueType.DOUBLE -> new Value.Real(value);
            case Value.Many(List<Value> values) ->
                new Value.Many(values.stream().map(value -> typed(value, type)).toList());
            default -> cell;
        };
    }

    static List<Value> typed(List<Value> row, int from, List<ValueType> types) {
        var cells = new Value[types.size()];
        for (int i = 0; i < cells.length; i++) {
            cells[i] = typed(row.get(from + i), types.get(i));
        }
        return List.of(cells);
    }

    static List<Sql.Name> names(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(i -> new Sql.Name(prefix + i)).toList();
    }
}
