package dev.logbridge.translator.query;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.Scalar;
import dev.logbridge.dsl.query.Bounds;
import dev.logbridge.dsl.query.FieldPattern;
import dev.logbridge.dsl.query.MatchOptions;
import dev.logbridge.dsl.query.MatchOptions.Mode;
import dev.logbridge.dsl.query.Operator;
import dev.logbridge.dsl.query.ShardFailure;
import dev.logbridge.dsl.query.StringOptions;
import dev.logbridge.dsl.query.Syntax;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.mapping.FieldKind.Family;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.util.automaton.RegExp;
import org.jspecify.annotations.Nullable;

/** Translates the words, phrases, patterns and ranges of a Lucene string. Empty stands for a part with no tokens. */
final class StringLeaves {
    private static final String EXISTS = "_exists_";
    private static final String ANY = "*";

    private final StringOptions options;
    private final boolean simple;
    private final Fields fields;
    private final TermLister lister;
    private final List<FieldPattern> defaults;
    private final @Nullable String defaultField;
    private final MatchOptions match;
    private final @Nullable Analyzer forced;
    private final Map<String, Test> regexps = new HashMap<>();

    /** @param simple the string is a {@code simple_query_string} */
    StringLeaves(StringOptions options, boolean simple, Fields fields, TermLister lister) {
        this.options = options;
        this.simple = simple;
        this.fields = fields;
        this.lister = lister;
        String named = options.defaultField();
        this.defaults = named == null ? fields.orDefaults(options.fields()) : List.of(new FieldPattern(named, false));
        boolean everything = defaults.stream().anyMatch(FieldPattern::isEverything);
        this.defaultField = !simple && everything && options.fields().isEmpty() ? ANY : named;
        this.match = options.match().lenientUnlessSet(everything || (!simple && fields.isLenientByDefault()));
        this.forced = match.analyzer() == null ? null : fields.analyzer(match.analyzer());
        if (options.quotes().analyzer() != null) {
            fields.analyzer(options.quotes().analyzer());
        }
    }

    boolean unwrapsBoosts() {
        return !simple;
    }

    Optional<Clause> translate(Syntax.Leaf leaf) {
        String field = leaf.field() == null ? defaultField : leaf.field();
        return switch (leaf) {
            case Syntax.Words words when EXISTS.equals(field) -> exists(words.text());
            case Syntax.Quoted quoted when EXISTS.equals(field) -> exists(quoted.text());
            case Syntax.Words words -> words(field, words);
            case Syntax.Quoted quoted -> quoted(field, quoted);
            case Syntax.Range range -> range(field, range.bounds());
            case Syntax.Prefix prefix -> inEach(field, target -> prefix(target, prefix.text()));
            case Syntax.Wildcard wildcard -> wildcard(field, wildcard.pattern());
            case Syntax.Regexp regexp -> {
                fields.checkRegexpLength(regexp.pattern());
                yield filterEach(field, target -> regexp(target, regexp.pattern()));
            }
            case Syntax.Fuzzy fuzzy ->
                filterEach(
                        field,
                        target -> lister.fuzzy(
                                target, normalize(target, fuzzy.text()), fuzzy.edits(), match.expansion()));
        };
    }

    private Optional<Clause> exists(String field) {
        return Optional.of(new Clause.Opaque(fields.exists(field)));
    }

    private Optional<Clause> words(@Nullable String field, Syntax.Words words) {
        if (field != null && words.comparison().isPresent()) {
            return range(field, words.comparison().get());
        }
        if (field != null
                && options.zone() != null
                && fields.find(field)
                        .filter(found -> found.family() == Family.DATE)
                        .isPresent()) {
            return range(field, Bounds.exactly(new Scalar.Text(words.text())));
        }
        return text(words.text(), match.forPart(match.mode(), match.analyzer(), match.slop()), choose(field, null));
    }

    private Optional<Clause> quoted(@Nullable String field, Syntax.Quoted quoted) {
        StringOptions.Quotes quotes = options.quotes();
        String analyzer = quotes.analyzer() == null ? match.analyzer() : quotes.analyzer();
        return text(
                quoted.text(),
                match.forPart(Mode.PHRASE, analyzer, quoted.slop()),
                choose(field, quotes.fieldSuffix()));
    }

    private Optional<Clause> text(String text, MatchOptions how, List<Fields.Chosen> chosen) {
        return new TextMatcher(text, how, options.quotes().keepGaps(), fields, lister).match(chosen);
    }

    private Optional<Clause> range(@Nullable String field, Bounds bounds) {
        return filterEach(
                field,
                target -> target.range(
                        bounds.map(bound -> new Scalar.Text(normalize(target, bound.text()))), null, options.zone()));
    }

    private Optional<Clause> prefix(SearchField field, String text) {
        SearchField target = field.misfitText().orElse(field);
        if (!simple && !target.isText()) {
            return Optional.of(new Clause.Opaque(startsWith(target, text)));
        }
        if (!options.analyzeWildcard()) {
            return Optional.of(new Clause.Opaque(startsWith(target, normalize(target, text))));
        }
        if (!target.hasTerms()) {
            return Optional.of(Clause.NONE);
        }
        return AnalysedText.of(text, analyzer(target), match.forPart(Mode.BEST_FIELDS, null, 0), true)
                .map(tokens -> analysedPrefix(target, tokens, true));
    }

    private Clause analysedPrefix(SearchField field, AnalysedText tokens, boolean last) {
        return switch (tokens) {
            case AnalysedText.Word(var _, List<String> synonyms) ->
                new Clause.Opaque(Filter.anyOf(synonyms.stream()
                        .map(token -> last && synonyms.size() > 1 ? normalize(field, token) : token)
                        .map(token -> last ? startsWith(field, token) : field.term(new Scalar.Text(token)))
                        .toList()));
            case AnalysedText.Phrase(List<AnalysedText.Word> words) -> analysedPrefix(field, Operator.AND, words, last);
            case AnalysedText.Joined(Operator operator, List<AnalysedText> parts) ->
                analysedPrefix(field, operator, parts, last);
        };
    }

    private Clause analysedPrefix(
            SearchField field, Operator operator, List<? extends AnalysedText> parts, boolean last) {
        return Clause.joined(
                operator,
                IntStream.range(0, parts.size())
                        .mapToObj(i -> analysedPrefix(field, parts.get(i), last && i == parts.size() - 1))
                        .toList());
    }

    private Filter startsWith(SearchField field, String prefix) {
        return lister.first(field, field.prefix(prefix, false), options.maxTerms());
    }

    private Optional<Clause> wildcard(@Nullable String field, String pattern) {
        if (pattern.equals(ANY)) {
            if (field == null) {
                return filterEach(null, SearchField::exists);
            }
            return field.equals(ANY) ? Optional.of(Clause.ALL) : exists(field);
        }
        if (!options.allowLeadingWildcard()
                && (pattern.startsWith(ANY) || pattern.startsWith("?"))
                && !choose(field, null).isEmpty()) {
            throw ShardFailure.of("Failed to parse query [" + pattern
                    + "]: '*' or '?' not allowed as first character in WildcardQuery");
        }
        return filterEach(field, found -> {
            SearchField target = found.misfitText().orElse(found);
            if (forced != null && options.analyzeWildcard() && !target.hasTerms()) {
                // As for a regexp, the field's type is then never asked.
                return Filter.NONE;
            }
            Analyzer analyzer = forced != null && (options.analyzeWildcard() || target.isText())
                    ? forced
                    : target.mapping().searchAnalyzer();
            return lister.first(target, target.wildcard(pattern, false, analyzer), options.maxTerms());
        });
    }

    private Filter regexp(SearchField field, String pattern) {
        if (forced != null && !field.hasTerms()) {
            // With an analyzer named, Elasticsearch never asks the field's type, and simply finds no term.
            return Filter.NONE;
        }
        field.checkHasTerms("regexp");
        Test test = regexps.computeIfAbsent(
                forced == null ? field.normalize(pattern) : normalize(field, pattern),
                normal -> Patterns.regexp(normal, RegExp.ALL, false, options.maxStates()));
        return lister.first(field, test, options.maxTerms());
    }

    private Optional<Clause> filterEach(@Nullable String field, Function<SearchField, Filter> filter) {
        return inEach(field, target -> Optional.of(new Clause.Opaque(filter.apply(target))));
    }

    private Optional<Clause> inEach(@Nullable String field, Function<SearchField, Optional<Clause>> translation) {
        List<Fields.Chosen> chosen = choose(field, null);
        lister.pool(chosen.stream().map(Fields.Chosen::field).toList());
        var clauses = new ArrayList<Clause>();
        for (Fields.Chosen target : chosen) {
            try {
                translation
                        .apply(target.field())
                        .ifPresent(clause -> clauses.add(target.boosted() ? new Clause.Boosted(clause) : clause));
            } catch (RequestException e) {
                clauses.add(TextMatcher.forgive(e, match));
            }
        }
        lister.pool(List.of());
        return clauses.isEmpty() && !chosen.isEmpty() && !simple ? Optional.empty() : Optional.of(Clause.best(clauses));
    }

    private List<Fields.Chosen> choose(@Nullable String field, @Nullable String suffix) {
        return fields.choose(field == null ? defaults : List.of(new FieldPattern(field, false)), suffix);
    }

    private Analyzer analyzer(SearchField field) {
        return forced == null ? field.mapping().searchAnalyzer() : forced;
    }

    private String normalize(SearchField field, String text) {
        return analyzer(field).normalize(field.name(), text).utf8ToString();
    }
}
