package dev.logbridge.platform.rollup;

import dev.logbridge.platform.Value;
import java.util.List;

/**
 * The partial results of one {@link MergePlan.Part}. Groups are numbered, so that merging is array arithmetic.
 *
 * @param keys of each group, by its number
 */
public record Partials(List<Measure> measures, List<List<Value>> keys, List<Slice> slices) {
    /**
     * Some logs that lie in one time bucket. A group may be listed more than once.
     *
     * @param start a time in that bucket
     * @param columns for each measure, a value per listed group
     */
    public record Slice(long start, int[] groups, long[][] columns) {}
}
