package dev.logbridge.platform.rollup;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Aggregate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The distinct values of one group, and how many logs hold each. */
final class ValueCounts {
    private int size;
    private double[] values = new double[0];
    private long[] counts = new long[0];
    private long total;

    /** Splits totals, whose last key is the value, by their other keys. */
    static Map<List<Value>, ValueCounts> of(Totals totals, int keys, boolean keepNumbers) {
        var byKey = new HashMap<List<Value>, ValueCounts>();
        ValueCounts only = keys == 0 ? byKey.computeIfAbsent(List.of(), _ -> new ValueCounts()) : null;
        for (int i = 0; i < totals.size(); i++) {
            int group = totals.group(i);
            ValueCounts target = only != null
                    ? only
                    : byKey.computeIfAbsent(totals.key(group).subList(0, keys), _ -> new ValueCounts());
            if (keepNumbers) {
                target.add(totals.key(group).getLast().asDouble(), totals.value(group, 0));
            } else {
                target.size++;
            }
        }
        return byKey;
    }

    int distinct() {
        return size;
    }

    /** Places a level just as {@link Aggregate.Quantiles} says. */
    Value quantiles(List<Double> levels) {
        if (total == 0) {
            return new Value.Many(List.of());
        }
        return new Value.Many(levels.stream()
                .<Value>map(level -> new Value.Real(Aggregate.Quantiles.at(level, total, this::atRank)))
                .toList());
    }

    private void add(double value, long count) {
        if (size == values.length) {
            values = Arrays.copyOf(values, Math.max(8, size * 2));
            counts = Arrays.copyOf(counts, values.length);
        }
        values[size] = value;
        counts[size++] = count;
        total += count;
    }

    /** Quickselect, with each value weighing its count. */
    private double atRank(long rank) {
        long before = rank;
        int from = 0;
        int to = size;
        while (true) {
            double pivot = values[(from + to) >>> 1];
            int less = from;
            int greater = to;
            long lessWeight = 0;
            long equalWeight = 0;
            for (int i = from; i < greater; ) {
                int order = Double.compare(values[i], pivot);
                if (order < 0) {
                    lessWeight += counts[i];
                    swap(i++, less++);
                } else if (order > 0) {
                    swap(i, --greater);
                } else {
                    equalWeight += counts[i++];
                }
            }
            if (before < lessWeight) {
                to = less;
            } else if (before < lessWeight + equalWeight) {
                return pivot;
            } else {
                before -= lessWeight + equalWeight;
                from = greater;
            }
        }
    }

    private void swap(int first, int second) {
        double value = values[first];
        values[first] = values[second];
        values[second] = value;
        long count = counts[first];
        counts[first] = counts[second];
        counts[second] = count;
    }
}
