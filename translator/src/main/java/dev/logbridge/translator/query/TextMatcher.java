package dev.logbridge.translator.query;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.Scalar;
import dev.logbridge.dsl.query.FieldPattern;
import dev.logbridge.dsl.query.MatchOptions;
import dev.logbridge.dsl.query.MatchOptions.Mode;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.mapping.FieldMapping;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.lucene.analysis.Analyzer;
import org.jspecify.annotations.Nullable;

/** Matches one text against fields, for the {@code match} family and for the words and phrases of Lucene strings. */
final class TextMatcher {
    private final String text;
    private final MatchOptions options;
    private final boolean keepGaps;
    private final @Nullable Analyzer forced;
    private final TermLister lister;
    private final Map<Analyzer, Optional<AnalysedText>> analysed = new HashMap<>();

    TextMatcher(String text, MatchOptions options, boolean keepGaps, Fields fields, TermLister lister) {
        this.text = text;
        this.options = options;
        this.keepGaps = keepGaps;
        this.forced = options.analyzer() == null ? null : fields.analyzer(options.analyzer());
        this.lister = lister;
    }

    static Filter match(Query.Match match, Fields fields, TermLister lister) {
        var matcher = new TextMatcher(match.text(), match.options(), true, fields, lister);
        return fields.find(match.field())
                .flatMap(field -> matcher.match(List.of(new Fields.Chosen(field, false))))
                .map(Clause::filter)
                .orElse(Filter.NONE);
    }

    static Filter multiMatch(Query.MultiMatch match, Fields fields, TermLister lister) {
        List<FieldPattern> patterns = fields.orDefaults(match.fields());
        MatchOptions options =
                match.options().lenientUnlessSet(patterns.stream().anyMatch(FieldPattern::isEverything));
        return new TextMatcher(match.text(), options, true, fields, lister)
                .match(fields.choose(patterns, null))
                .map(Clause::filter)
                .orElse(Filter.NONE);
    }

    /** Empty if the text has no tokens and the options leave such a clause out. */
    Optional<Clause> match(List<Fields.Chosen> fields) {
        if (fields.isEmpty()) {
            return Optional.of(Clause.NONE);
        }
        lister.pool(fields.stream().map(Fields.Chosen::field).toList());
        var clauses = new ArrayList<Clause>();
        for (List<Fields.Chosen> group : groups(fields)) {
            List<SearchField> members = group.stream().map(Fields.Chosen::field).toList();
            boolean boosted = group.getFirst().boosted() && options.mode() != Mode.CROSS_FIELDS;
            matchTogether(members)
                    .map(clause -> clause.requiring(options.minimumShouldMatch()))
                    .ifPresent(clause -> clauses.add(boosted ? new Clause.Boosted(clause) : clause));
        }
        lister.pool(List.of());
        return clauses.isEmpty() ? Optional.empty() : Optional.of(Clause.best(clauses));
    }

    /** Across fields, those with one analyzer act as one field, in which each word may be anywhere. */
    private Collection<List<Fields.Chosen>> groups(List<Fields.Chosen> fields) {
        List<Fields.Chosen> all = fields.stream()
                .flatMap(chosen -> Stream.concat(
                        Stream.of(chosen),
                        chosen.field().misfitText().map(text -> new Fields.Chosen(text, false)).stream()))
                .toList();
        if (options.mode() != Mode.CROSS_FIELDS) {
            return all.stream().map(List::of).toList();
        }
        return all.stream()
                .collect(Collectors.groupingBy(
                        chosen -> analyzer(chosen.field()), LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    private Analyzer analyzer(SearchField field) {
        if (forced != null) {
            return forced;
        }
        FieldMapping mapping = field.mapping();
        return options.mode().isPhrase() ? mapping.searchQuoteAnalyzer() : mapping.searchAnalyzer();
    }

    private Optional<Clause> matchTogether(List<SearchField> fields) {
        Analyzer analyzer = analyzer(fields.getFirst());
        Optional<AnalysedText> tokens =
                analysed.computeIfAbsent(analyzer, _ -> AnalysedText.of(text, analyzer, options, keepGaps));
        if (tokens.isEmpty()) {
            return switch (options.zeroTerms()) {
                case NONE -> Optional.of(Clause.NONE);
                case ALL -> Optional.of(Clause.ALL);
                case NULL -> Optional.empty();
            };
        }
        boolean openEnded = options.mode() == Mode.BOOL_PREFIX
                && (fields.getFirst().hasTerms() || forced != null)
                && AnalysedText.endsInToken(text, analyzer);
        return Optional.of(clause(tokens.get(), fields, openEnded));
    }

    /** @param openEnded the last word is a prefix */
    private Clause clause(AnalysedText tokens, List<SearchField> fields, boolean openEnded) {
        return switch (tokens) {
            case AnalysedText.Joined(var operator, List<AnalysedText> parts) ->
                Clause.joined(
                        operator,
                        IntStream.range(0, parts.size())
                                .mapToObj(i -> clause(parts.get(i), fields, openEnded && i == parts.size() - 1))
                                .toList());
            case AnalysedText.Phrase(List<AnalysedText.Word> words) ->
                inAny(fields, field -> new Clause.Opaque(phrase(field, words)));
            case AnalysedText.Word word
            when options.mode() == Mode.PHRASE_PREFIX ->
                inAny(fields, field -> new Clause.Opaque(phrase(field, List.of(word))));
            case AnalysedText.Word(var _, List<String> synonyms)
            when synonyms.size() > 1 ->
                inAny(
                        fields,
                        field -> new Clause.Opaque(field.terms(
                                synonyms.stream().<Scalar>map(Scalar.Text::new).toList())));
            case AnalysedText.Word(var _, List<String> only) ->
                inAny(fields, field -> word(field, only.getFirst(), openEnded));
        };
    }

    private Clause inAny(List<SearchField> fields, Function<SearchField, Clause> match) {
        var clauses = new ArrayList<Clause>();
        for (SearchField field : fields) {
            try {
                clauses.add(match.apply(field));
            } catch (RequestException e) {
                clauses.add(forgive(e, options));
            }
        }
        return Clause.best(clauses);
    }

    /** A lenient query matches nothing in a field that cannot take it. */
    static Clause forgive(RequestException failure, MatchOptions options) {
        if (failure.isRefusal() || !Boolean.TRUE.equals(options.lenient())) {
            throw failure;
        }
        return Clause.NONE;
    }

    private Clause word(SearchField field, String token, boolean openEnded) {
        if (openEnded) {
            return new Clause.Opaque(lister.first(field, field.prefix(token, false), Query.ALL_TERMS));
        }
        if (options.fuzziness() != null) {
            return new Clause.Opaque(
                    lister.fuzzy(field, token, options.fuzziness().edits(token), options.expansion()));
        }
        return new Clause.Opaque(field.term(new Scalar.Text(token)));
    }

    private Filter phrase(SearchField field, List<AnalysedText.Word> words) {
        if (!field.isText()) {
            if (field.misfitText().isPresent()) {
                return Filter.NONE;
            }
            throw RequestException.illegalArgument("Can only use phrase "
                    + (options.mode() == Mode.PHRASE_PREFIX ? "prefix " : "") + "queries on text fields - not on ["
                    + field.name() + "] which is of type [" + field.mapping().typeName() + "]");
        }
        field.checkSearchable();
        if (words.size() > 1 && !field.mapping().hasPositions()) {
            throw RequestException.illegalArgument(
                    "field:[" + field.name() + "] was indexed without position data; cannot run PhraseQuery");
        }
        List<String> last = words.getLast().tokens();
        if (options.mode() != Mode.PHRASE_PREFIX) {
            return phrase(field, words, anyOf(last));
        }
        Test begun = last.size() == 1
                ? new Test.Prefix(last.getFirst())
                : new Test.Pattern(last.stream()
                        .map(token -> Patterns.literal(token, false))
                        .collect(Collectors.joining("|", "(?:", ").*")));
        return lister.first(
                field, begun, Math.max(options.expansion().maxTerms(), 1), endings -> phrases(field, words, endings));
    }

    /** The platform keeps two words from using one token only if their tests are equal, so a repeat gets its own. */
    private Filter phrases(SearchField field, List<AnalysedText.Word> words, Test endings) {
        if (options.slop() == 0 || !(endings instanceof Test.OneOf(List<Value> tokens))) {
            return phrase(field, words, endings);
        }
        var others = new ArrayList<>(tokens);
        var phrases = new ArrayList<Filter>();
        for (AnalysedText.Word word : words.subList(0, words.size() - 1)) {
            if (word.tokens().size() == 1
                    && others.remove(new Value.Text(word.tokens().getFirst()))) {
                phrases.add(phrase(field, words, anyOf(word.tokens())));
            }
        }
        if (!others.isEmpty()) {
            phrases.add(phrase(field, words, new Test.OneOf(others)));
        }
        return Filter.anyOf(phrases);
    }

    private Filter phrase(SearchField field, List<AnalysedText.Word> words, Test last) {
        if (words.size() == 1) {
            return field.matching(last);
        }
        var tests = new ArrayList<Filter.Phrase.Word>();
        for (AnalysedText.Word word : words) {
            tests.add(new Filter.Phrase.Word(
                    word.position(), tests.size() == words.size() - 1 ? last : anyOf(word.tokens())));
        }
        if (options.slop() < 0) {
            throw RequestException.illegalArgument("Slop must be >= 0, got " + options.slop());
        }
        return new Filter.Phrase(
                field.mapping().storedName(), tests, options.mode().isPhrase() ? options.slop() : 0);
    }

    private static Test anyOf(List<String> tokens) {
        return new Test.OneOf(tokens.stream().<Value>map(Value.Text::new).toList());
    }
}
