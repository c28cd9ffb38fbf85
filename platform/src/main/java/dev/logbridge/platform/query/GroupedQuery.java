package dev.logbridge.platform.query;

import dev.logbridge.platform.Namespace;
import java.util.ArrayList;
import java.util.List;

/** Calculations per group of logs. */
public sealed interface GroupedQuery extends PlatformQuery permits AggregationQuery, BucketQuery {
    List<Calculation> calculations();

    Selection selection();

    default GroupedQuery withFilter(Filter other) {
        return of(namespaces(), other, steps(), calculations(), selection());
    }

    /** An Aggregation query if the steps only group by fields, and otherwise a Bucket query. */
    static GroupedQuery of(
            List<Namespace> namespaces,
            Filter filter,
            List<Step> steps,
            List<Calculation> calculations,
            Selection selection) {
        var fields = new ArrayList<Expression.Field>();
        for (Step step : steps) {
            if (!(step instanceof Step.GroupBy(Expression.Field field))) {
                return new BucketQuery(namespaces, filter, steps, calculations, selection);
            }
            fields.add(field);
        }
        return new AggregationQuery(namespaces, filter, fields, calculations, selection);
    }

    static GroupedQuery count(List<Namespace> namespaces, Filter filter) {
        return of(namespaces, filter, List.of(), List.of(Calculation.COUNT), Selection.all(1));
    }
}
