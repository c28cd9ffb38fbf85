package dev.logbridge.translator.fields;

import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.dsl.query.QueryParser;
import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.query.Step;
import dev.logbridge.platform.query.Test;
import dev.logbridge.platform.query.TimeWindow;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.query.QueryTranslator;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Applies {@code index_filter}, which drops the indices that cannot match. As in Elasticsearch, only time ranges and
 * conditions on the index itself rule one out.
 */
public final class IndexFilter {
    private IndexFilter() {}

    /** Elasticsearch meets a malformed query string only on its shards, where it rules no index out. */
    public static Query parse(JsonValue filter) {
        try {
            return QueryParser.parse(filter);
        } catch (RequestException e) {
            if (e.isRefusal() || e.rootCause() == e) {
                throw e;
            }
            return Query.MATCH_ALL;
        }
    }

    static Targets apply(Query query, Targets targets) {
        Filter filter = conditions(query, targets);
        if (filter.equals(Filter.ALL) || targets.indices().isEmpty()) {
            return targets;
        }
        Set<Namespace> matching = mayMatch(filter, targets);
        return targets.only(index -> matching.contains(index.namespace()));
    }

    /** Each condition is judged by itself, so two ranges that no one log satisfies need not rule an index out. */
    private static Set<Namespace> mayMatch(Filter filter, Targets targets) {
        var matching = new HashSet<Namespace>();
        switch (filter) {
            case Filter.AllOf(List<Filter> parts) -> {
                matching.addAll(targets.namespaces());
                parts.forEach(part -> matching.retainAll(mayMatch(part, targets)));
            }
            case Filter.AnyOf(List<Filter> parts) -> parts.forEach(part -> matching.addAll(mayMatch(part, targets)));
            case Filter.Matches(Expression.Field field, Test.Range range) ->
                matching.addAll(overlapping(field, range, targets));
            default -> matching.addAll(holding(filter, targets.namespaces(), targets));
        }
        return matching;
    }

    /** The indices whose earliest and latest times do not both lie to one side of the range. */
    private static Set<Namespace> overlapping(Expression.Field field, Test.Range range, Targets targets) {
        TimeWindow window = TimeWindow.of(new Filter.Matches(field, range), field);
        // The bounds in memory are wider than the logs', so they can only rule an index out.
        var undecided = new ArrayList<>(targets.namespaces());
        undecided.removeIf(namespace -> field.readAs() == FieldType.TIME
                && targets.view()
                        .timeBounds(namespace, field.name())
                        .filter(bounds -> bounds.latest() < window.from() || bounds.earliest() > window.to())
                        .isPresent());
        var overlapping = new HashSet<>(holding(new Filter.Matches(field, range), undecided, targets));
        undecided.removeIf(overlapping::contains);
        Filter lateEnough = new Filter.Matches(field, new Test.Range(range.lower(), range.includeLower(), null, false));
        Filter earlyEnough =
                new Filter.Matches(field, new Test.Range(null, false, range.upper(), range.includeUpper()));
        overlapping.addAll(holding(earlyEnough, holding(lateEnough, undecided, targets), targets));
        return overlapping;
    }

    private static List<Namespace> holding(Filter filter, List<Namespace> namespaces, Targets targets) {
        if (namespaces.isEmpty()) {
            return namespaces;
        }
        GroupedQuery perIndex = GroupedQuery.of(
                namespaces,
                filter,
                List.of(new Step.GroupBy(Expression.Property.NAMESPACE)),
                List.of(Calculation.COUNT),
                Selection.all(namespaces.size()));
        Set<String> names = targets.view().aggregate(perIndex).stream()
                .map(group -> group.keys().getFirst().asText())
                .collect(Collectors.toSet());
        return namespaces.stream()
                .filter(namespace -> names.contains(namespace.name()))
                .toList();
    }

    /** A query that the indices cannot run rules none of them out. */
    private static Filter conditions(Query query, Targets targets) {
        try {
            return relax(QueryTranslator.translate(query, targets));
        } catch (RequestException e) {
            if (e.isRefusal()) {
                throw e;
            }
            return Filter.ALL;
        }
    }

    private static Filter relax(Filter filter) {
        return switch (filter) {
            case Filter.AllOf(List<Filter> all) ->
                Filter.allOf(all.stream().map(IndexFilter::relax).toList());
            case Filter.AnyOf(List<Filter> any) ->
                Filter.anyOf(any.stream().map(IndexFilter::relax).toList());
            case Filter.InNamespaces _,
                    Filter.Not(Filter.InNamespaces _),
                    Filter.Matches(Expression.Constant _, var _) -> filter;
            case Filter.Matches(Expression.Field(var _, FieldType type), Test.Range _)
            when type == FieldType.TIME || type == FieldType.TIME_NANOS -> filter;
            default -> Filter.ALL;
        };
    }
}
