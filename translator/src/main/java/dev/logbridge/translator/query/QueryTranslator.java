package dev.logbridge.translator.query;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.dsl.query.ShardFailure;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.translator.index.Targets;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** Gives the filter that finds what a query finds in Elasticsearch. Alias filters are the caller's to add. */
public final class QueryTranslator {
    private QueryTranslator() {}

    public static Filter translate(Query query, Targets targets) {
        return translate(query, targets, null);
    }

    /** The filter for elements at a nested path, in place of whole logs. */
    public static Filter translateNested(Query query, Targets targets, String path) {
        return translate(query, targets, path);
    }

    /** The filter of each clause that has a {@code _name}. Even one inside a nested query is tried on the log itself. */
    public static SequencedMap<String, Filter> named(Query query, Targets targets) {
        var filters = new LinkedHashMap<String, Filter>();
        if (query instanceof Query.Bool && isPlainlyEmpty(query, targets)) {
            return filters;
        }
        query.children().forEach(child -> filters.putAll(named(child, targets)));
        if (query instanceof Query.Named(String name, Query inner)) {
            filters.put(name, translate(inner, targets));
        }
        return filters;
    }

    /** Elasticsearch replaces such a query before it looks for names, so those inside it are never reported. */
    private static boolean isPlainlyEmpty(Query query, Targets targets) {
        return switch (query) {
            case Query.MatchNone _ -> true;
            case Query.Named named -> isPlainlyEmpty(named.query(), targets);
            case Query.Bool bool -> bool.must().stream().anyMatch(required -> isPlainlyEmpty(required, targets));
            case Query.Exists exists -> isUnmapped(exists.field(), targets);
            case Query.Term term -> isUnmapped(term.field(), targets);
            case Query.Terms terms -> isUnmapped(terms.field(), targets);
            case Query.Range range -> isUnmapped(range.field(), targets);
            case Query.Prefix prefix -> isUnmapped(prefix.field(), targets);
            case Query.Wildcard wildcard -> isUnmapped(wildcard.field(), targets);
            default -> false;
        };
    }

    private static boolean isUnmapped(String field, Targets targets) {
        return targets.scopes().stream()
                .allMatch(scope -> scope.matching(field).isEmpty()
                        && scope.mapping().object(field).isEmpty());
    }

    private static Filter translate(Query query, Targets targets, @Nullable String nestedPath) {
        if (query instanceof Query.MatchAll) {
            return Filter.ALL;
        }
        var lookups = new TermsLookups(targets);
        lookups.fetchAll(query);
        try {
            return targets.filter(scope -> new ScopeTranslator(scope, lookups, nestedPath).translate(query));
        } catch (RequestException e) {
            throw ShardFailure.from(e);
        }
    }
}
