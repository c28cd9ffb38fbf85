package dev.logbridge.translator.index;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.translator.mapping.Wildcards;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** Resolves names, wildcards and exclusions. A wildcard passes over what the caller may not use; a name fails. */
final class IndexExpression {
    private final CatalogState state;
    private final Permitted permitted;
    private final IndexOptions options;
    private final List<String> terms;
    /** For each index, the names through which it was reached. */
    private final SortedMap<String, Set<String>> reached = new TreeMap<>();

    private IndexExpression(Permitted permitted, IndexOptions options, List<String> terms) {
        this.state = permitted.state();
        this.permitted = permitted;
        this.options = options;
        this.terms = terms;
    }

    static List<ResolvedIndex> resolve(Permitted permitted, String expression, IndexOptions options, long now) {
        List<String> terms = localTerms(expression, now);
        return terms.isEmpty() ? List.of() : new IndexExpression(permitted, options, terms).resolve();
    }

    /** A pattern of regions matches nothing in this one. */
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
    static List<String> visibleNames(Permitted permitted, String pattern, IndexOptions options) {
        CatalogState state = permitted.state();
        return permitted.among(state.namesMatching(pattern)
                .filter(name -> options.hidden() || pattern.startsWith(".") || !state.isHidden(name))
                .filter(name -> !options.ignoreAliases() || !state.aliases.containsKey(name))
                .toList());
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
        List<String> names = visibleNames(permitted, pattern, options);
        if (names.isEmpty() && !options.allowNoIndices()) {
            throw IndexNames.notFound(pattern);
        }
        for (String name : names) {
            for (String index : state.members(name)) {
                if ((state.entry(index).closed() ? options.closed() : options.open()) && permitted.index(index)) {
                    reach(index, name);
                }
            }
        }
    }

    private void includeName(String name) {
        if (!permitted.wholly(name)) {
            if (options.ignoreUnavailable()) {
                return;
            }
            throw permitted.refusal(name);
        }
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
        if (!Wildcards.isPattern(term) && !permitted.partly(term) && !options.ignoreUnavailable()) {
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
