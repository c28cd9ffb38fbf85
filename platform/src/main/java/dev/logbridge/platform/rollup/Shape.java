package dev.logbridge.platform.rollup;

import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.BucketQuery;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.query.Step;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a rollup holds: a query without its time range, its time buckets and its choice of groups.
 *
 * @param measures the first is a count, which is above 0 for the groups that exist
 * @param width of a slice, in milliseconds
 */
record Shape(List<Namespace> namespaces, Filter filter, List<Step> steps, List<Calculation> measures, long width) {

    /** The measures of each group in each slice, of the logs that pass the time filter. */
    GroupedQuery query(Expression.Field time, Filter times, int maxGroups) {
        Step bySlice = new Step.GroupBy(new Expression.Slice(time, new Value.Whole(width), new Value.Whole(0)));
        return new BucketQuery(
                namespaces,
                Filter.allOf(times, filter),
                Stream.concat(Stream.of(bySlice), steps.stream()).toList(),
                measures,
                Selection.all(maxGroups));
    }
}
