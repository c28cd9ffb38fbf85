package dev.logbridge.translator.index;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.translator.mapping.Wildcards;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Resolves a list of names, wildcards and exclusions against the catalog. */
final class IndexExpression {
    private final CatalogState state;
    private final IndexOptions options;
    private final List<String> terms;
    /** For each index, the names through which it was reached. */
    private final SortedMap<String, Set<String>> reached = new TreeMap<>();

    private IndexExpression(CatalogState state, IndexOptions options, List<String> terms) {
        this.state = state;
        this.options = options;
        this.terms = terms;
    }

    static List<ResolvedIndex> resolve(CatalogState state, String expression, IndexOptions options, long now) {
        List<String> terms = localTerms(expression, now);
        return terms.isEmpty() ? List.of() : new IndexExpression(state, options, terms).resolve();
    }

    /** There are no remote clusters, so a pattern of their names matches nothing. */
    static List<String> localTerms(String expression, long now) {
        if (expression.isEmpty() || expression.equals("_all")) {
            return List.of("*");
        }
        var terms = new ArrayList<String>();
        for (String written : expression.split(",")) {
            String term = DateMathNames.resolve(written, now);
            int colon = term.indexOf(':');
            if (colon < 0 || !Wildcards.isPattern(term.substring(0, colon))) {
                terms.add(term);
            }
        }
        return terms;
    }

    /** Hidden names are matched on request, or by a pattern that starts with the same dot. */
    static Stream<String> visibleNames(CatalogState state, String pattern, IndexOptions options) {
        return state.namesMatching(pattern)
                .filter(name -> options.hidden() || pattern.startsWith(".") || !state.isHidden(name))
                .filter(name -> !options.ignoreAliases() || !state.aliases.containsKey(name));
    }

    private List<ResolvedIndex> resolve() {
        boolean afterWildcard = false;
        for (String term : terms) {
            if (term.startsWith("_")) {
                throw IndexNames.invalidIndex(term, "must not start with '_'.");
            }
            if (afterWildcard && term.startsWith("-")) {
                exclude(term.substring(1));
            } else if (Wildcards.isPattern(term) && (options.open() || options.closed())) {
                afterWildcard = true;
                includeMatches(term);
            } else {
                includeName(term);
            }
        }
        if (reached.isEmpty() && !options.allowNoIndices()) {
            throw IndexNames.notFound(String.join(",", terms));
        }
        return reached.entrySet().stream()
                .map(entry -> new ResolvedIndex(state.index(entry.getKey()), filters(entry.getKey(), entry.getValue())))
                .toList();
    }

    private void includeMatches(String pattern) {
        List<String> names = visibleNames(state, pattern, options).toList();
        if (names.isEmpty() && !options.allowNoIndices()) {
            throw IndexNames.notFound(pattern);
        }
        for (String name : names) {
            for (String index : state.members(name)) {
                if (state.entry(index).closed() ? options.closed() : options.open()) {
                    reach(index, name);
                }
            }
        }
    }

    private void includeName(String name) {
        boolean barredAlias = options.ignoreAliases() && state.aliases.containsKey(name);
        if (barredAlias || !state.exists(name)) {
            boolean aloneAndUnexpanded = terms.size() == 1 && !options.open() && !options.closed();
            if (aloneAndUnexpanded ? options.allowNoIndices() : options.ignoreUnavailable()) {
                return;
            }
            throw barredAlias
                    ? RequestException.illegalArgument("The provided expression [" + name
                            + "] matches an alias, specify the corresponding concrete indices instead.")
                    : IndexNames.notFound(name);
        }
        state.members(name).forEach(index -> reach(index, name));
    }

    private void reach(String index, String through) {
        if (!state.entry(index).closed() || !options.forbidClosed()) {
            reached.computeIfAbsent(index, _ -> new TreeSet<>()).add(through);
        } else if (!options.ignoreUnavailable()) {
            throw IndexNames.closed(state.index(index));
        }
    }

    private void exclude(String term) {
        if (!Wildcards.isPattern(term) && !state.exists(term) && !options.ignoreUnavailable()) {
            throw IndexNames.notFound(term);
        }
        // As in Elasticsearch, naming an alias does not take its indices away, but a pattern that matches it does.
        state.namesMatching(term)
                .filter(name -> Wildcards.isPattern(term) || !state.aliases.containsKey(name))
                .forEach(name -> state.members(name).forEach(reached::remove));
    }

    private List<String> filters(String index, Set<String> names) {
        var filters = new ArrayList<String>();
        for (String name : names) {
            Alias alias = state.entry(index).aliases().get(name);
            String filter = alias == null ? null : alias.filter();
            if (filter == null) {
                return List.of();
            }
            filters.add(filter);
        }
        return filters;
    }
}
