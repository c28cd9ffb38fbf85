package dev.logbridge.translator.query;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.Expansion;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.dsl.query.QueryParser;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Group;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.query.Step;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.index.Targets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Expands the queries that stand for a limited number of a field's terms, by asking the platform which terms there
 * are. As in Elasticsearch, the limit applies to each index on its own, whatever else the search filters by.
 */
final class TermLister {
    private static final int MAX_CANDIDATES = 500_000;
    private static final int MAX_FIELDS = 1024;
    private static final int MAX_FUZZY_LENGTH = 1000;

    private record Listing(List<Expression> sources, TermChoice choice) {}

    private final Targets targets;
    private final Map<Listing, Map<String, List<String>>> listed = new HashMap<>();
    private final Map<TermChoice, Map<String, List<String>>> pooled = new HashMap<>();
    private List<SearchField> pool = List.of();

    TermLister(Targets targets) {
        this.targets = targets;
    }

    /** Names fields that are about to be expanded alike. While no limit bites, one statement serves them all. */
    void pool(List<SearchField> fields) {
        pool = fields;
        pooled.clear();
    }

    Filter first(SearchField field, Test test, int limit) {
        return first(field, test, limit, chosen -> new Filter.Matches(field.terms(), chosen));
    }

    /** @param use makes the filter from a test for the chosen terms */
    Filter first(SearchField field, Test test, int limit, Function<Test, Filter> use) {
        return limit == Query.ALL_TERMS ? use.apply(test) : expand(field, new TermChoice.First(test, limit), use);
    }

    Filter fuzzy(SearchField field, String text, int edits, Expansion expansion) {
        field.checkHasTerms("fuzzy");
        String term = field.normalize(text);
        if (edits == 0 || expansion.prefixLength() >= term.length()) {
            return new Filter.Matches(field.terms(), Test.is(new Value.Text(term)));
        }
        if (term.length() > MAX_FUZZY_LENGTH) {
            throw RequestException.unsupported("a fuzzy term of more than " + MAX_FUZZY_LENGTH + " characters");
        }
        return expand(
                field,
                new TermChoice.Nearest(term, edits, expansion),
                chosen -> new Filter.Matches(field.terms(), chosen));
    }

    private Filter expand(SearchField field, TermChoice choice, Function<Test, Filter> use) {
        Map<String, List<String>> byNamespace =
                pool.size() > 1 ? pooled.computeIfAbsent(choice, _ -> list(pool, choice)) : null;
        if (byNamespace == null || exceeds(byNamespace, choice)) {
            byNamespace = list(List.of(field), choice);
        }
        if (!exceeds(byNamespace, choice)) {
            return among(
                    byNamespace.values().stream()
                            .flatMap(List::stream)
                            .distinct()
                            .toList(),
                    use);
        }
        var filters = new ArrayList<Filter>();
        for (Namespace namespace : targets.namespaces()) {
            List<String> terms = byNamespace.getOrDefault(namespace.name(), List.of());
            Filter filter = among(terms.subList(0, Math.min(terms.size(), choice.limit())), use);
            filters.add(
                    targets.namespaces().size() == 1
                            ? filter
                            : Filter.allOf(new Filter.InNamespaces(Set.of(namespace)), filter));
        }
        return Filter.anyOf(filters);
    }

    private static boolean exceeds(Map<String, List<String>> byNamespace, TermChoice choice) {
        return byNamespace.values().stream().anyMatch(terms -> terms.size() > choice.limit());
    }

    private static Filter among(List<String> terms, Function<Test, Filter> use) {
        return terms.isEmpty()
                ? Filter.NONE
                : use.apply(new Test.OneOf(
                        terms.stream().<Value>map(Value.Text::new).toList()));
    }

    private Map<String, List<String>> list(List<SearchField> fields, TermChoice choice) {
        if (fields.size() > MAX_FIELDS) {
            throw RequestException.unsupported(
                    "a fuzzy term or phrase prefix over more than " + MAX_FIELDS + " fields");
        }
        List<Expression> sources = fields.stream()
                .filter(field -> field.hasTerms() || field.misfitText().isPresent())
                .map(TermLister::everyTerm)
                .toList();
        if (listed.size() > QueryParser.MAX_CLAUSES) {
            throw RequestException.unsupported(
                    "more than " + QueryParser.MAX_CLAUSES + " fuzzy or prefix expansions in one query");
        }
        return listed.computeIfAbsent(new Listing(sources, choice), this::run);
    }

    private static Expression everyTerm(SearchField field) {
        Expression terms = field.terms();
        return field.mapping()
                .nestedPath()
                .<Expression>map(path -> new Expression.InElements(path, Filter.ALL, terms))
                .orElse(terms);
    }

    private Map<String, List<String>> run(Listing listing) {
        TermChoice choice = listing.choice();
        Expression terms =
                listing.sources().size() == 1 ? listing.sources().getFirst() : new Expression.Union(listing.sources());
        // The first sieve also filters the logs, so that an index can skip most of them.
        Test coarsest = choice.sieves().getFirst();
        Filter holdsOne = Filter.anyOf(listing.sources().stream()
                .<Filter>map(source -> new Filter.Matches(source, coarsest))
                .toList());
        for (Test sieve : choice.sieves()) {
            terms = new Expression.Where(terms, sieve);
        }
        int limit = choice instanceof TermChoice.First ? choice.limit() + 1 : Selection.UNLIMITED;
        List<Group> groups = targets.view()
                .aggregate(GroupedQuery.of(
                        targets.namespaces(),
                        holdsOne,
                        List.of(new Step.GroupBy(Expression.Property.NAMESPACE), new Step.GroupBy(terms)),
                        List.of(),
                        new Selection(Filter.ALL, List.of(), 1, limit, MAX_CANDIDATES)));
        var byNamespace = new LinkedHashMap<String, List<String>>();
        for (Group group : groups) {
            byNamespace
                    .computeIfAbsent(group.keys().get(0).asText(), _ -> new ArrayList<>())
                    .add(group.keys().get(1).asText());
        }
        byNamespace.replaceAll((_, candidates) -> choice.rank(candidates));
        return byNamespace;
    }
}
