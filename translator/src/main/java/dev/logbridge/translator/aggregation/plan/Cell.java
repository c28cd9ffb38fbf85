package dev.logbridge.translator.aggregation.plan;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Aggregate;
import dev.logbridge.platform.query.Calculation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The keys of one bucket and of those around it, with the results of some calculations in it. */
public record Cell(List<Value> keys, List<Value> values) {
    /** What the calculations give in a bucket with no logs. */
    public static Cell empty(List<Value> keys, List<Calculation> calculations) {
        return new Cell(keys, calculations.stream().map(Cell::zero).toList());
    }

    private static Value zero(Calculation calculation) {
        return switch (calculation.aggregate()) {
            case Aggregate.Count _, Aggregate.ValueCount _, Aggregate.DistinctCount _ -> new Value.Whole(0);
            case Aggregate.Sum _ -> new Value.Real(0);
            case Aggregate.Min _, Aggregate.Max _, Aggregate.Average _, Aggregate.Quantiles _ -> Value.NONE;
        };
    }

    /** The cells by their first keys, in their order. */
    public static Map<List<Value>, List<Cell>> byParent(List<Cell> cells, int parentKeys) {
        var grouped = new LinkedHashMap<List<Value>, List<Cell>>();
        for (Cell cell : cells) {
            grouped.computeIfAbsent(cell.keys.subList(0, parentKeys), _ -> new ArrayList<>())
                    .add(cell);
        }
        return grouped;
    }

    public static List<Cell> insides(List<Cell> cells) {
        return cells.stream().map(Cell::inside).toList();
    }

    /** By convention a bucket's statement counts its logs first. */
    public long count() {
        return values.getFirst().asLong();
    }

    /** The values that follow the count. */
    public Cell inside() {
        return slice(1, values.size());
    }

    public Cell slice(int from, int to) {
        return new Cell(keys, values.subList(from, to));
    }

    public Value key() {
        return keys.getLast();
    }

    /** NaN if there is no value. */
    public double number(int index) {
        return values.get(index).asDouble();
    }

    /** The keys of a bucket inside this one. */
    public List<Value> keysWith(List<Value> more) {
        var extended = new ArrayList<Value>(keys.size() + more.size());
        extended.addAll(keys);
        extended.addAll(more);
        return extended;
    }
}
