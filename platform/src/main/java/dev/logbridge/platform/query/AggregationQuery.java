package dev.logbridge.platform.query;

import dev.logbridge.platform.Namespace;
import java.util.List;

/** Calculations grouped by field values. */
public record AggregationQuery(
        List<Namespace> namespaces,
        Filter filter,
        List<Expression.Field> groupBy,
        List<Calculation> calculations,
        Selection selection)
        implements GroupedQuery {

    public AggregationQuery {
        namespaces = List.copyOf(namespaces);
        groupBy = List.copyOf(groupBy);
        calculations = List.copyOf(calculations);
    }

    @Override
    public List<Step> steps() {
        return groupBy.stream().<Step>map(Step.GroupBy::new).toList();
    }
}
