package dev.logbridge.translator.analysis;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.ReplyStyle;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.mapping.Analyzers;
import dev.logbridge.translator.mapping.FieldMapping;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionIncrementAttribute;
import org.apache.lucene.analysis.tokenattributes.TypeAttribute;
import org.jspecify.annotations.Nullable;

/** The answer to {@code _analyze}. */
public final class TextAnalysis implements Reply {
    private static final int MAX_TOKENS = 10_000;
    private static final int GAP_IN_AN_INDEX = 100;

    private record Token(String term, int start, int end, String type, int position) {}

    /** @param gap the positions left free between two texts */
    private record Choice(Analyzer analyzer, int gap) {}

    private final List<Token> tokens = new ArrayList<>();

    private TextAnalysis() {}

    public static Reply of(JsonValue body, @Nullable Index index) {
        JsonObject request = body.object();
        if (request.bool("explain", false)) {
            request.refuse("explain");
        }
        request.ignore("attributes");
        List<String> texts = request.get("text").map(JsonValue::texts).orElse(List.of());
        if (texts.isEmpty()) {
            throw RequestException.validation("text is missing");
        }
        Choice choice = choose(request, index);
        request.finish();
        var analysis = new TextAnalysis();
        analysis.analyse(
                choice,
                texts,
                index == null ? MAX_TOKENS : index.settings().intValue("index.analyze.max_token_count", MAX_TOKENS));
        return analysis;
    }

    private static Choice choose(JsonObject request, @Nullable Index index) {
        Analyzers analyzers =
                index == null ? Analyzers.BUILT_IN : index.mapping().analyzers();
        ObjectNode parts = Json.MAPPER.createObjectNode();
        for (String kind : List.of("tokenizer", "filter", "char_filter")) {
            request.get(kind).ifPresent(part -> parts.set(kind, part.node()));
        }
        Optional<String> analyzer = request.get("analyzer").map(JsonValue::text);
        Optional<String> field = request.get("field").map(JsonValue::text);
        Optional<String> normalizer = request.get("normalizer").map(JsonValue::text);
        if (!parts.isEmpty()) {
            if (analyzer.isPresent() || field.isPresent() || normalizer.isPresent()) {
                throw RequestException.validation("cannot define extra components on a named analyzer or a field");
            }
            var definition = new JsonValue(parts, "");
            return new Choice(
                    parts.has("tokenizer")
                            ? analyzers.factory().analyzer(definition)
                            : analyzers.factory().normalizer(definition, false),
                    GAP_IN_AN_INDEX);
        }
        if (index == null && (field.isPresent() || normalizer.isPresent())) {
            throw RequestException.illegalArgument("analysis based on a field or a normalizer requires an index");
        }
        if (normalizer.isPresent()) {
            return new Choice(analyzers.normalizer(normalizer.get(), false), 0);
        }
        FieldMapping mapped = index == null || analyzer.isPresent()
                ? null
                : field.flatMap(index.mapping()::field).orElse(null);
        if (mapped == null) {
            return new Choice(analyzers.require(analyzer.orElse("default")), index == null ? 0 : GAP_IN_AN_INDEX);
        }
        return switch (mapped.kind().family()) {
            case TEXT -> new Choice(mapped.indexAnalyzer(), mapped.positionGap());
            case KEYWORD -> new Choice(mapped.indexAnalyzer(), 0);
            default ->
                throw RequestException.illegalArgument("Can't process field [" + mapped.name()
                        + "], Analysis requests are only supported on tokenized fields");
        };
    }

    private void analyse(Choice choice, List<String> texts, int maxTokens) {
        int position = -1;
        int offset = 0;
        for (String text : texts) {
            try (TokenStream stream = choice.analyzer().tokenStream("", text)) {
                CharTermAttribute term = stream.addAttribute(CharTermAttribute.class);
                OffsetAttribute span = stream.addAttribute(OffsetAttribute.class);
                TypeAttribute type = stream.addAttribute(TypeAttribute.class);
                PositionIncrementAttribute step = stream.addAttribute(PositionIncrementAttribute.class);
                stream.reset();
                while (stream.incrementToken()) {
                    position += step.getPositionIncrement();
                    tokens.add(new Token(
                            term.toString(),
                            offset + span.startOffset(),
                            offset + span.endOffset(),
                            type.type(),
                            position));
                    checkCount(maxTokens);
                }
                stream.end();
                offset += span.endOffset() + 1;
                position += step.getPositionIncrement() + choice.gap();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private void checkCount(int maxTokens) {
        if (tokens.size() > maxTokens) {
            throw RequestException.illegalArgument("The number of tokens produced by calling _analyze has exceeded the "
                    + "allowed maximum of [" + maxTokens + "]. This limit can be set by changing the "
                    + "[index.analyze.max_token_count] index level setting.");
        }
    }

    @Override
    public void writeTo(JsonGenerator json, ReplyStyle style) throws IOException {
        json.writeStartObject();
        json.writeArrayFieldStart("tokens");
        for (Token token : tokens) {
            json.writeStartObject();
            json.writeStringField("token", token.term());
            json.writeNumberField("start_offset", token.start());
            json.writeNumberField("end_offset", token.end());
            json.writeStringField("type", token.type());
            json.writeNumberField("position", token.position());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }
}
