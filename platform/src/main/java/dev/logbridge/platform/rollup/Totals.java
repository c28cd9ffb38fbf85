package dev.logbridge.platform.rollup;

import dev.logbridge.platform.Value;
import java.util.Arrays;
import java.util.List;

/** The sum of some slices. It can be filled again and again, at a cost that follows the slices' size. */
final class Totals {
    private final List<Measure> measures;
    private final List<List<Value>> keys;
    private final long[][] columns;
    private final boolean[] seen;
    private final int[] groups;
    private int size;

    Totals(Partials partials) {
        measures = partials.measures();
        keys = partials.keys();
        seen = new boolean[keys.size()];
        groups = new int[keys.size()];
        columns = new long[measures.size()][keys.size()];
        for (int measure = 0; measure < columns.length; measure++) {
            Arrays.fill(columns[measure], measures.get(measure).identity());
        }
    }

    void fill(List<Partials.Slice> slices) {
        for (int i = 0; i < size; i++) {
            seen[groups[i]] = false;
            for (int measure = 0; measure < columns.length; measure++) {
                columns[measure][groups[i]] = measures.get(measure).identity();
            }
        }
        size = 0;
        for (Partials.Slice slice : slices) {
            for (int group : slice.groups()) {
                if (!seen[group]) {
                    seen[group] = true;
                    groups[size++] = group;
                }
            }
            for (int measure = 0; measure < columns.length; measure++) {
                measures.get(measure)
                        .addAll(columns[measure], slice.groups(), slice.columns()[measure], slice.groups().length);
            }
        }
    }

    /** How many groups the slices hold. */
    int size() {
        return size;
    }

    int group(int index) {
        return groups[index];
    }

    List<Value> key(int group) {
        return keys.get(group);
    }

    long value(int group, int measure) {
        return columns[measure][group];
    }
}
