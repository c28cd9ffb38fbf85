package dev.logbridge.platform.rollup;

import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.BucketQuery;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.platform.query.QueryTrees;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.query.Step;
import dev.logbridge.platform.query.TimeWindow;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * What a rollup holds: a part of a query, for each slice of time.
 *
 * @param width of a slice, in milliseconds
 */
record Shape(List<Namespace> namespaces, MergePlan.Part part, long width) {
    private static final List<Long> WIDTHS = Stream.of(
                    "P1D", "PT6H", "PT1H", "PT30M", "PT15M", "PT5M", "PT1M", "PT30S", "PT10S", "PT1S")
            .map(text -> Duration.parse(text).toMillis())
            .toList();

    /** With fewer slices than this, the two edges would be much of the range. */
    private static final int ENOUGH_SLICES = 48;

    private static final int MAX_SLICES = 5000;

    /** One for each part, or none if no width suits the query. */
    static List<Shape> of(GroupedQuery query, MergePlan plan, Timeline timeline) {
        // The width follows the range that was asked for, so that it does not change as logs arrive.
        TimeWindow asked = TimeWindow.of(query.filter(), timeline.timeField());
        double span = asked.from() == Long.MIN_VALUE || asked.to() == Long.MAX_VALUE
                ? plan.to() - plan.from()
                : (double) asked.to() - asked.from();
        return WIDTHS.stream()
                .filter(width -> span / width >= ENOUGH_SLICES && plan.fits(width))
                .findFirst()
                .filter(width -> (plan.to() - plan.from()) / width <= MAX_SLICES)
                .stream()
                .flatMap(width -> plan.parts().stream().map(part -> new Shape(query.namespaces(), part, width)))
                .toList();
    }

    /** The measures of each group in each slice, of the logs that pass the time filter. */
    GroupedQuery query(Expression.Field time, Filter times, int maxGroups) {
        Step bySlice = new Step.GroupBy(new Expression.Slice(time, new Value.Whole(width), new Value.Whole(0)));
        return new BucketQuery(
                namespaces,
                Filter.allOf(times, part.filter()),
                Stream.concat(Stream.of(bySlice), part.steps().stream()).toList(),
                part.measures(),
                Selection.all(maxGroups));
    }

    /** An operator's rules are stored under it, so its text must not change. */
    String id() {
        String text = "Shape[namespaces=%s, filter=%s, steps=%s, measures=%s, width=%s]"
                .formatted(namespaces, part.filter(), part.steps(), part.measures(), width);
        return "rollup-" + UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8));
    }

    List<String> fields() {
        var read = new ArrayList<Expression>(List.of(new Expression.Holds(part.filter())));
        part.steps().forEach(step -> {
            if (step instanceof Step.GroupBy(Expression key)) {
                read.add(key);
            }
        });
        part.measures().forEach(measure -> QueryTrees.input(measure.aggregate()).ifPresent(read::add));
        return QueryTrees.fields(read);
    }
}
