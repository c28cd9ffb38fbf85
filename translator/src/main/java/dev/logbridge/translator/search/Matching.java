package dev.logbridge.translator.search;

import dev.logbridge.dsl.query.Query;
import dev.logbridge.dsl.query.QueryParser;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Group;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.query.QueryTranslator;

/** The logs that a query finds, for searches and for the writes that select by query. */
public final class Matching {
    private Matching() {}

    /** The query, within the filters of the aliases that the indices were reached by. */
    public static Filter filter(Query query, Targets targets) {
        return Filter.allOf(
                targets.aliasFilter((json, scope) -> QueryTranslator.translate(QueryParser.parse(json), scope)),
                QueryTranslator.translate(query, targets));
    }

    public static long count(Filter filter, Targets targets) {
        if (filter.equals(Filter.NONE) || targets.namespaces().isEmpty()) {
            return 0;
        }
        return Group.total(targets.view().aggregate(GroupedQuery.count(targets.namespaces(), filter)));
    }
}
