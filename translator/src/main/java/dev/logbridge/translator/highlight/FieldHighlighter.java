package dev.logbridge.translator.highlight;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.highlight.HighlightOptions;
import dev.logbridge.translator.mapping.FieldKind;
import dev.logbridge.translator.mapping.FieldMapping;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionIncrementAttribute;
import org.apache.lucene.search.highlight.SimpleHTMLEncoder;
import org.apache.lucene.search.uhighlight.Passage;
import org.apache.lucene.search.uhighlight.PassageScorer;
import org.apache.lucene.util.BytesRef;

/**
 * Highlights one field. Tokens are matched as they come from the analyzer, where Lucene's own highlighter would index
 * each hit in memory first.
 */
final class FieldHighlighter {
    /** Elasticsearch's default {@code index.highlight.max_analyzed_offset}. */
    private static final int MAX_LENGTH = 1_000_000;

    private static final int GAP_BETWEEN_VALUES = 100;
    private static final PassageScorer SCORER = new PassageScorer();

    private final FieldMapping field;
    private final Needles needles;
    private final HighlightOptions options;
    private final boolean analysed;

    FieldHighlighter(FieldMapping field, Needles needles, HighlightOptions options) {
        this.field = field;
        this.needles = needles;
        this.options = options;
        this.analysed = field.kind().family() == FieldKind.Family.TEXT;
        if (analysed && options.fragments() > 0 && options.boundary() == HighlightOptions.Boundary.CHARS) {
            throw RequestException.illegalArgument("Invalid boundary scanner type: chars")
                    .inSearchPhase();
        }
    }

    String sourcePath() {
        return field.sourcePath();
    }

    List<String> highlight(List<String> values) {
        String content = values.size() == 1 ? values.getFirst() : String.join(Fragmenter.SEPARATOR, values);
        if (field.kind() == FieldKind.KEYWORD && content.length() > field.ignoreAbove()) {
            return List.of();
        }
        if (content.length() > MAX_LENGTH) {
            throw RequestException.illegalArgument("The length of [" + field.name() + "] field has exceeded ["
                            + MAX_LENGTH + "] - maximum allowed to be analyzed for highlighting.")
                    .inSearchPhase();
        }
        List<Needles.Match> matches = needles.isEmpty() ? List.of() : needles.find(tokens(values, content.length()));
        if (matches.isEmpty()) {
            String start = options.noMatchSize() == 0 ? "" : new Fragmenter(content, options, analysed).beginning();
            return start.isBlank() ? List.of() : List.of(encode(start).trim());
        }
        return best(passages(content, matches), content).stream()
                .map(passage -> format(passage, content))
                .toList();
    }

    private List<Token> tokens(List<String> values, int contentLength) {
        var tokens = new ArrayList<Token>();
        int offset = 0;
        int position = -1;
        for (String value : values) {
            if (analysed) {
                position = analyse(value, offset, position, tokens) + GAP_BETWEEN_VALUES;
            } else if (offset < contentLength) {
                position += GAP_BETWEEN_VALUES;
                tokens.add(new Token(field.normalize(value), position, offset, offset + value.length()));
            }
            offset += value.length() + 1;
        }
        return tokens;
    }

    /** Gives the position of the last token. */
    private int analyse(String value, int offset, int lastPosition, List<Token> tokens) {
        Analyzer analyzer = field.indexAnalyzer();
        int position = lastPosition;
        try (TokenStream stream = analyzer.tokenStream(field.name(), value)) {
            CharTermAttribute term = stream.addAttribute(CharTermAttribute.class);
            OffsetAttribute span = stream.addAttribute(OffsetAttribute.class);
            PositionIncrementAttribute step = stream.addAttribute(PositionIncrementAttribute.class);
            stream.reset();
            while (stream.incrementToken()) {
                position += step.getPositionIncrement();
                tokens.add(
                        new Token(term.toString(), position, offset + span.startOffset(), offset + span.endOffset()));
            }
            stream.end();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return position;
    }

    private List<Passage> passages(String content, List<Needles.Match> matches) {
        Map<String, Long> frequencies =
                matches.stream().collect(Collectors.groupingBy(Needles.Match::label, Collectors.counting()));
        matches.sort(
                Comparator.comparingInt((Needles.Match match) -> match.token().start())
                        .thenComparingInt(match -> match.token().end()));
        var fragmenter = new Fragmenter(content, options, analysed);
        var passages = new ArrayList<Passage>();
        for (Needles.Match match : matches) {
            Token token = match.token();
            if (passages.isEmpty() || token.start() >= passages.getLast().getEndOffset()) {
                passages.add(fragmenter.around(token.start()));
            }
            int frequency = frequencies.getOrDefault(match.label(), 1L).intValue();
            passages.getLast().addMatch(token.start(), token.end(), new BytesRef(match.label()), frequency);
        }
        return passages;
    }

    private List<Passage> best(List<Passage> passages, String content) {
        int wanted = options.fragments() == 0 ? Integer.MAX_VALUE : options.fragments();
        if (passages.size() <= wanted && !options.orderByScore()) {
            return passages;
        }
        Comparator<Passage> byScore = Comparator.comparingDouble(Passage::getScore);
        Comparator<Passage> byPlace = Comparator.comparingInt(Passage::getStartOffset);
        passages.forEach(passage -> passage.setScore(SCORER.score(passage, content.length())));
        // Among equal scores Lucene keeps the later passages.
        return passages.stream()
                .sorted(byScore.thenComparing(byPlace).reversed())
                .limit(wanted)
                .sorted(options.orderByScore() ? byScore.reversed().thenComparing(byPlace) : byPlace)
                .toList();
    }

    private String format(Passage passage, String content) {
        var text = new StringBuilder();
        int[] starts = passage.getMatchStarts();
        int[] ends = passage.getMatchEnds();
        int written = passage.getStartOffset();
        int next = 0;
        while (next < passage.getNumMatches()) {
            int start = Math.max(starts[next], written);
            int end = ends[next++];
            while (next < passage.getNumMatches() && starts[next] < end) {
                end = ends[next++];
            }
            end = Math.min(end, passage.getEndOffset());
            text.append(encode(content.substring(written, start)))
                    .append(options.preTag())
                    .append(encode(content.substring(start, end)))
                    .append(options.postTag());
            written = end;
        }
        return text.append(encode(content.substring(written, passage.getEndOffset())))
                .toString()
                .trim();
    }

    private String encode(String text) {
        return options.escapeHtml() ? SimpleHTMLEncoder.htmlEncode(text) : text;
    }
}
