package dev.logbridge.platform.rollup;

import dev.logbridge.platform.query.Expression;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;

/**
 * A query's key on the time field.
 *
 * @param position among the query's keys
 */
record TimeBuckets(Expression key, int position) {

    static boolean isKey(Expression key, Expression.Field time) {
        return key instanceof Expression.Slice slice && slice.values().equals(time)
                || key instanceof Expression.Stretch stretch && stretch.values().equals(time);
    }

    /** Whether no bucket begins inside a slice of this width, between the two times. */
    boolean fits(long width, long from, long to) {
        return switch (key) {
            case Expression.Slice slice ->
                slice.width().asLong() % width == 0 && slice.origin().asLong() % width == 0;
            case Expression.Stretch stretch ->
                stretch.edges().stream().allMatch(edge -> edge % width == 0 || edge <= from - width || edge > to);
            default -> false;
        };
    }

    /** The last time before the next bucket begins. */
    long end(long time) {
        if (key instanceof Expression.Stretch(var _, List<Long> edges, var _)) {
            int next = stretchOf(time, edges) + 1;
            return next < edges.size() ? edges.get(next) - 1 : Long.MAX_VALUE;
        }
        long start = label(time).orElseThrow();
        long end = start + ((Expression.Slice) key).width().asLong() - 1;
        return end < time ? Long.MAX_VALUE : end;
    }

    private static int stretchOf(long time, List<Long> edges) {
        int found = Collections.binarySearch(edges, time);
        return found >= 0 ? found : -found - 2;
    }

    /** The bucket of the slice that starts at a time. */
    OptionalLong label(long start) {
        if (key instanceof Expression.Stretch(var _, List<Long> edges, List<Long> labels)) {
            int index = stretchOf(start, edges);
            return index < 0 ? OptionalLong.empty() : OptionalLong.of(labels.get(index));
        }
        var slice = (Expression.Slice) key;
        return OptionalLong.of(start
                - Math.floorMod(start - slice.origin().asLong(), slice.width().asLong()));
    }
}
