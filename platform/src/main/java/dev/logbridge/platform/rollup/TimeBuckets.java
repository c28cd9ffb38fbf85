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

    /** The bucket of the slice that starts at a time. */
    OptionalLong label(long start) {
        if (key instanceof Expression.Stretch(var _, List<Long> edges, List<Long> labels)) {
            int found = Collections.binarySearch(edges, start);
            int index = found >= 0 ? found : -found - 2;
            return index < 0 ? OptionalLong.empty() : OptionalLong.of(labels.get(index));
        }
        var slice = (Expression.Slice) key;
        return OptionalLong.of(start
                - Math.floorMod(start - slice.origin().asLong(), slice.width().asLong()));
    }
}
