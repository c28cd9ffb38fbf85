package dev.logbridge.translator.query;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.Scalar;
import dev.logbridge.dsl.query.MinimumShouldMatch;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.dsl.query.QueryParser;
import dev.logbridge.dsl.query.ShardFailure;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.translator.index.FieldScope;
import dev.logbridge.translator.mapping.FieldKind;
import dev.logbridge.translator.script.ScriptCompiler;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.lucene.search.BooleanClause.Occur;
import org.jspecify.annotations.Nullable;

/** Translates a query for the indices that share one mapping. */
final class ScopeTranslator {
    private static final int DEFAULT_MAX_TERMS = 65_536;

    private final FieldScope scope;
    private final TermsLookups lookups;
    private final @Nullable String nestedPath;
    private final Fields fields;
    private final TermLister lister;

    ScopeTranslator(FieldScope scope, TermsLookups lookups, @Nullable String nestedPath) {
        this.scope = scope;
        this.lookups = lookups;
        this.nestedPath = nestedPath;
        this.fields = new Fields(scope);
        this.lister = new TermLister(scope.targets());
    }

    Filter translate(Query query) {
        return switch (query) {
            case Query.MatchAll _ -> Filter.ALL;
            case Query.MatchNone _ -> Filter.NONE;
            case Query.Named named -> translate(named.query());
            case Query.Bool bool -> bool(bool);
            case Query.Scored scored -> {
                scored.scoring().forEach(this::translate);
                yield translate(scored.query());
            }
            case Query.Nested nested -> nested(nested);
            case Query.Term term ->
                on(
                        term.field(),
                        field -> term.caseInsensitive() ? field.termInAnyCase(term.value()) : field.term(term.value()));
            case Query.Terms terms -> terms(terms.field(), terms.values());
            case Query.TermsLookup lookup -> terms(lookup.field(), lookups.values(lookup));
            case Query.Ids ids -> on("_id", field -> field.terms(ids.ids()));
            case Query.TermsSet set -> termsSet(set);
            case Query.Range range -> range(range);
            case Query.Exists exists -> fields.exists(exists.field());
            case Query.Prefix prefix ->
                on(
                        prefix.field(),
                        field -> lister.first(
                                field, field.prefix(prefix.prefix(), prefix.caseInsensitive()), prefix.maxTerms()));
            case Query.Wildcard wildcard ->
                on(
                        wildcard.field(),
                        field -> lister.first(
                                field,
                                field.wildcard(
                                        wildcard.pattern(),
                                        wildcard.caseInsensitive(),
                                        field.mapping().searchAnalyzer()),
                                wildcard.maxTerms()));
            case Query.Regexp regexp -> regexp(regexp);
            case Query.Fuzzy fuzzy ->
                on(
                        fuzzy.field(),
                        field -> lister.fuzzy(
                                field, fuzzy.value(), fuzzy.fuzziness().edits(fuzzy.value()), fuzzy.expansion()));
            case Query.Match match -> TextMatcher.match(match, fields, lister);
            case Query.MultiMatch match -> TextMatcher.multiMatch(match, fields, lister);
            case Query.QueryString string ->
                StringTranslator.classic(string.syntax(), string.options(), fields, lister);
            case Query.SimpleQueryString string ->
                StringTranslator.simple(string.string(), string.options(), fields, lister);
            case Query.Intervals intervals ->
                on(intervals.field(), field -> new IntervalFilters(field, fields, lister).translate(intervals.rule()));
            case Query.Geo geo -> GeoFilters.translate(geo, scope);
            case Query.Scripted scripted -> ScriptCompiler.filter(scripted.script(), scope.targets());
        };
    }

    private Filter on(String name, Function<SearchField, Filter> filter) {
        return fields.find(name).map(filter).orElse(Filter.NONE);
    }

    private Filter bool(Query.Bool bool) {
        var parts = new ArrayList<Clause.Part>();
        bool.must().forEach(query -> parts.add(part(Occur.MUST, query)));
        bool.should().forEach(query -> parts.add(part(Occur.SHOULD, query)));
        bool.mustNot().forEach(query -> parts.add(part(Occur.MUST_NOT, query)));
        if (parts.isEmpty()) {
            return Filter.ALL;
        }
        MinimumShouldMatch rule = bool.minimumShouldMatch();
        var clause =
                new Clause.Bool(parts, rule == null ? 0 : rule.of(bool.should().size()));
        return (bool.adjustPureNegative() ? clause.orEverythingElse() : clause).filter();
    }

    private Clause.Part part(Occur occur, Query query) {
        return new Clause.Part(occur, new Clause.Opaque(translate(query)));
    }

    private Filter nested(Query.Nested nested) {
        String path = nested.path();
        if (scope.mapping().object(path).isEmpty()) {
            if (nested.ignoreUnmapped()) {
                return Filter.NONE;
            }
            throw RequestException.illegalArgument("[nested] failed to find nested object under path [" + path + "]");
        }
        if (!scope.mapping().isNested(path)) {
            throw RequestException.illegalArgument(
                    "[nested] nested object under path [" + path + "] is not of nested type");
        }
        Filter inner = new ScopeTranslator(scope, lookups, path).translate(nested.query());
        if (nestedPath != null && !path.startsWith(nestedPath + ".")) {
            throw RequestException.unsupported("a [nested] query on [" + path + "] inside one on [" + nestedPath + "]");
        }
        return inner.equals(Filter.NONE) ? inner : new Filter.Nested(path, inner);
    }

    private Filter terms(String name, List<Scalar> values) {
        int limit = scope.settings().intValue("index.max_terms_count", DEFAULT_MAX_TERMS);
        if (values.size() > limit) {
            throw RequestException.illegalArgument("The number of terms [" + values.size()
                    + "] used in the Terms Query request has exceeded the allowed maximum of [" + limit
                    + "]. This maximum can be set by changing the [index.max_terms_count] index level setting.");
        }
        return values.isEmpty() ? Filter.NONE : on(name, field -> field.terms(values));
    }

    private Filter termsSet(Query.TermsSet set) {
        if (set.values().isEmpty()) {
            return Filter.NONE;
        }
        if (set.values().size() > QueryParser.MAX_CLAUSES) {
            throw ShardFailure.tooManyClauses();
        }
        Expression minimum = minimum(set);
        List<Filter> terms = set.values().stream()
                .map(value -> on(set.field(), field -> field.term(value)))
                .toList();
        // A document that asks for none of the terms still needs one.
        return Filter.allOf(Filter.anyOf(terms), new Filter.AtLeast(minimum, terms));
    }

    private Expression minimum(Query.TermsSet set) {
        String name = set.minimumField();
        if (name != null) {
            Expression values = scope.values(scope.field(name)
                    .orElseThrow(() -> ShardFailure.of("failed to find minimum_should_match field [" + name + "]")));
            if (values.type() == ValueType.STRING || values.type() == ValueType.IP) {
                throw RequestException.illegalArgument("minimum_should_match field [" + name + "] is not numeric");
            }
            Expression least = new Expression.Reduce(Expression.Reduction.MIN, values);
            return least.type() == ValueType.LONG
                    ? least
                    : new Expression.Call(BasicFunction.TO_LONG, List.of(least), ValueType.LONG);
        }
        if (set.minimumScript() == null) {
            throw RequestException.illegalArgument("No minimum should match has been specified");
        }
        Expression count = new Expression.Constant(new Value.Whole(set.values().size()));
        return ScriptCompiler.values(set.minimumScript(), scope.targets(), Map.of("num_terms", count))
                .as(ValueType.LONG);
    }

    private Filter range(Query.Range range) {
        if (range.bounds().lower() == null && range.bounds().upper() == null) {
            return on(range.field(), SearchField::exists);
        }
        return on(range.field(), field -> {
            field.checkSearchable();
            try {
                return field.range(range.bounds(), range.format(), range.zone());
            } catch (RequestException e) {
                // Elasticsearch reads dates before it builds the query, so their errors keep their own type.
                throw field.family() == FieldKind.Family.DATE ? e.inSearchPhase() : e;
            }
        });
    }

    private Filter regexp(Query.Regexp regexp) {
        fields.checkRegexpLength(regexp.pattern());
        return on(
                regexp.field(),
                field -> lister.first(
                        field,
                        field.regexp(regexp.pattern(), regexp.flags(), regexp.caseInsensitive(), regexp.maxStates()),
                        regexp.maxTerms()));
    }
}
