package dev.logbridge.translator.query;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.MatchOptions;
import dev.logbridge.dsl.query.Operator;
import dev.logbridge.dsl.query.ShardFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.BoostQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.MultiPhraseQuery;
import org.apache.lucene.search.PhraseQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.SynonymQuery;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.util.QueryBuilder;

/** A query's text as Lucene arranges its tokens, before any field gives them a meaning. */
sealed interface AnalysedText {
    /** One position, with its synonyms. */
    record Word(int position, List<String> tokens) implements AnalysedText {}

    record Phrase(List<Word> words) implements AnalysedText {}

    record Joined(Operator operator, List<AnalysedText> parts) implements AnalysedText {}

    /** Empty if the text has no tokens. */
    static Optional<AnalysedText> of(String text, Analyzer analyzer, MatchOptions options, boolean keepGaps) {
        var builder = new QueryBuilder(analyzer);
        builder.setEnablePositionIncrements(keepGaps);
        builder.setAutoGenerateMultiTermSynonymsPhraseQuery(options.synonymPhrases());
        try {
            Query query = options.mode().isPhrase()
                    ? builder.createPhraseQuery("", text)
                    : builder.createBooleanQuery("", text, Clause.occur(options.operator()));
            return Optional.ofNullable(query).map(AnalysedText::of);
        } catch (IndexSearcher.TooManyClauses _) {
            throw ShardFailure.tooManyClauses();
        }
    }

    /** Whether the last token runs to the end of the text, so that the user may not have finished typing it. */
    static boolean endsInToken(String text, Analyzer analyzer) {
        try (TokenStream tokens = analyzer.tokenStream("", text)) {
            OffsetAttribute offsets = tokens.addAttribute(OffsetAttribute.class);
            int end = -1;
            tokens.reset();
            while (tokens.incrementToken()) {
                end = offsets.endOffset();
            }
            tokens.end();
            return end == offsets.endOffset();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static AnalysedText of(Query query) {
        return switch (query) {
            case TermQuery term -> word(0, List.of(term.getTerm()));
            case SynonymQuery synonyms -> word(0, synonyms.getTerms());
            case BoostQuery boost -> of(boost.getQuery());
            case PhraseQuery phrase -> phrase(phrase.getPositions(), i -> List.of(phrase.getTerms()[i]));
            case MultiPhraseQuery phrase -> phrase(phrase.getPositions(), i -> List.of(phrase.getTermArrays()[i]));
            case BooleanQuery bool ->
                new Joined(
                        bool.clauses().stream().anyMatch(BooleanClause::isRequired) ? Operator.AND : Operator.OR,
                        bool.clauses().stream()
                                .map(clause -> of(clause.getQuery()))
                                .toList());
            default ->
                throw new IllegalStateException(
                        "analysis gave a " + query.getClass().getSimpleName());
        };
    }

    private static Phrase phrase(int[] positions, IntFunction<List<Term>> terms) {
        if (positions.length > IndexSearcher.getMaxClauseCount()) {
            throw RequestException.unsupported("a phrase of more than " + IndexSearcher.getMaxClauseCount() + " words");
        }
        return new Phrase(IntStream.range(0, positions.length)
                .mapToObj(i -> word(positions[i] - positions[0], terms.apply(i)))
                .toList());
    }

    private static Word word(int position, List<Term> terms) {
        return new Word(position, terms.stream().map(Term::text).toList());
    }
}
