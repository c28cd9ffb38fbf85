package dev.logbridge.translator.query;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.IntervalRule;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Test;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionIncrementAttribute;

/** Translates the {@code intervals} rules that phrases can express exactly, and refuses the others. */
final class IntervalFilters {
    /** More positions than any log has. */
    private static final int ANY_GAP = 1 << 29;

    private final SearchField field;
    private final Fields fields;
    private final TermLister lister;

    IntervalFilters(SearchField field, Fields fields, TermLister lister) {
        field.checkSearchable();
        if (!field.mapping().hasPositions()) {
            throw RequestException.illegalArgument(
                    "Can only use interval queries on text fields with positions - not on [" + field.name()
                            + "] which is of type [" + field.mapping().typeName() + "]");
        }
        this.field = field;
        this.fields = fields;
        this.lister = lister;
    }

    Filter translate(IntervalRule rule) {
        return switch (rule) {
            case IntervalRule.Match match ->
                near(tokens(match).stream().map(List::of).toList(), match.ordered(), match.maxGaps());
            case IntervalRule.AllOf all -> allOf(all);
            case IntervalRule.AnyOf any ->
                Filter.anyOf(any.rules().stream().map(this::translate).toList());
            case IntervalRule.Prefix(String prefix) -> field.matching(new Test.Prefix(normalize(prefix)));
            case IntervalRule.Wildcard(String pattern) ->
                field.matching(Patterns.wildcardTest(normalize(pattern), false));
            case IntervalRule.Fuzzy fuzzy ->
                lister.fuzzy(field, normalize(fuzzy.term()), fuzzy.fuzziness().edits(fuzzy.term()), fuzzy.expansion());
        };
    }

    private Filter allOf(IntervalRule.AllOf all) {
        if (all.ordered() || all.maxGaps() >= 0) {
            return near(all.rules().stream().map(this::alternatives).toList(), all.ordered(), all.maxGaps());
        }
        List<Filter> parts = all.rules().stream().map(this::translate).toList();
        checkDistinct(parts);
        return parts.isEmpty() ? Filter.NONE : Filter.allOf(parts);
    }

    /** The tokens that a rule accepts, if it stands for a single word. */
    private List<Value> alternatives(IntervalRule rule) {
        if (rule instanceof IntervalRule.AnyOf(List<IntervalRule> rules)) {
            return rules.stream()
                    .flatMap(part -> alternatives(part).stream())
                    .distinct()
                    .toList();
        }
        List<Value> tokens = rule instanceof IntervalRule.Match match ? tokens(match) : List.of();
        if (tokens.size() != 1) {
            throw unsupported("[ordered] or [max_gaps] over anything but single words");
        }
        return tokens;
    }

    private Filter near(List<List<Value>> words, boolean ordered, int maxGaps) {
        List<Test> tests = words.stream().<Test>map(Test.OneOf::new).toList();
        if (tests.isEmpty()) {
            return Filter.NONE;
        }
        if (ordered && maxGaps == 0 && tests.size() > 1) {
            return phrase(tests, 1, 0);
        }
        checkDistinct(words.stream().flatMap(List::stream).toList());
        if (tests.size() == 1 || (!ordered && maxGaps < 0)) {
            return Filter.allOf(tests.stream().map(field::matching).toList());
        }
        if (tests.size() > 2) {
            throw unsupported("[ordered] or [max_gaps] over more than two words that need not be adjacent");
        }
        int gaps = maxGaps < 0 ? ANY_GAP : Math.min(maxGaps, ANY_GAP);
        if (!ordered) {
            return phrase(tests, 0, gaps + 1);
        }
        // Slop reaches equally far either way, so two phrases cover the distances from 1 to gaps + 1.
        int slop = gaps / 2;
        return Filter.anyOf(phrase(tests, 1 + slop, slop), phrase(tests, gaps + 1 - slop, slop));
    }

    private Filter phrase(List<Test> tests, int spacing, int slop) {
        List<Filter.Phrase.Word> words = IntStream.range(0, tests.size())
                .mapToObj(i -> new Filter.Phrase.Word(i * spacing, tests.get(i)))
                .toList();
        return new Filter.Phrase(field.mapping().storedName(), words, slop);
    }

    private List<Value> tokens(IntervalRule.Match match) {
        Analyzer analyzer =
                match.analyzer() == null ? field.mapping().searchAnalyzer() : fields.analyzer(match.analyzer());
        var tokens = new ArrayList<Value>();
        try (TokenStream stream = analyzer.tokenStream(field.name(), match.text())) {
            CharTermAttribute term = stream.addAttribute(CharTermAttribute.class);
            PositionIncrementAttribute step = stream.addAttribute(PositionIncrementAttribute.class);
            stream.reset();
            while (stream.incrementToken()) {
                if (step.getPositionIncrement() != 1) {
                    throw unsupported("text with stop words or synonyms");
                }
                tokens.add(new Value.Text(term.toString()));
            }
            stream.end();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return tokens;
    }

    private String normalize(String text) {
        return field.mapping().searchAnalyzer().normalize(field.name(), text).utf8ToString();
    }

    private static void checkDistinct(List<?> parts) {
        if (Set.copyOf(parts).size() < parts.size()) {
            throw unsupported("a repeated word or rule");
        }
    }

    private static RequestException unsupported(String what) {
        return RequestException.unsupported(what + " in an [intervals] query");
    }
}
