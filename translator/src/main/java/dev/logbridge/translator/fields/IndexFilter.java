package dev.logbridge.translator.fields;

import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.dsl.query.QueryParser;
import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.query.Step;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.query.QueryTranslator;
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
        GroupedQuery perIndex = GroupedQuery.of(
                targets.namespaces(),
                filter,
                List.of(new Step.GroupBy(Expression.Property.NAMESPACE)),
                List.of(Calculation.COUNT),
                Selection.all(targets.indices().size()));
        Set<String> matching = targets.view().aggregate(perIndex).stream()
                .map(group -> group.keys().getFirst().asText())
                .collect(Collectors.toSet());
        return targets.only(index -> matching.contains(index.namespace().name()));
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
