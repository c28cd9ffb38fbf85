package dev.logbridge.translator.analysis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.LowerCaseFilter;
import org.apache.lucene.analysis.StopFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.core.KeywordAnalyzer;
import org.apache.lucene.analysis.core.KeywordTokenizer;
import org.apache.lucene.analysis.core.SimpleAnalyzer;
import org.apache.lucene.analysis.core.StopAnalyzer;
import org.apache.lucene.analysis.core.WhitespaceAnalyzer;
import org.apache.lucene.analysis.core.WhitespaceTokenizer;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;
import org.apache.lucene.analysis.miscellaneous.FingerprintFilter;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.util.automaton.TooComplexToDeterminizeException;

/** Builds analyzers from definitions, which may name the parts that an index's {@code analysis} settings define. */
public final class AnalyzerFactory {
    private static final Set<String> PLAIN_TYPES =
            Set.of("standard", "simple", "whitespace", "keyword", "stop", "pattern", "fingerprint");

    private final JsonNode analysis;
    private final int maxGramDifference;

    public AnalyzerFactory(JsonNode analysis, int maxGramDifference) {
        this.analysis = analysis;
        this.maxGramDifference = maxGramDifference;
    }

    public static boolean isBuiltIn(String name) {
        return PLAIN_TYPES.contains(name) || Languages.named(name).isPresent();
    }

    /** @param definition an object, or the name of a built-in analyzer */
    public Analyzer analyzer(JsonValue definition) {
        return checked(() -> build(definition, "custom", this::analyzer));
    }

    public Analyzer normalizer(JsonValue definition, boolean splitOnWhitespace) {
        return checked(() -> build(definition, "custom", (_, options) -> {
            List<Part<Reader>> charFilters = charFilters(options);
            List<Part<TokenStream>> filters = filters(options);
            if (!Stream.concat(charFilters.stream(), filters.stream()).allMatch(Part::normalizes)) {
                throw RequestException.illegalArgument(
                        "Custom normalizer [" + definition.path() + "] may not use a filter that needs tokens");
            }
            return new ChainAnalyzer(
                    charFilters, splitOnWhitespace ? WhitespaceTokenizer::new : KeywordTokenizer::new, filters);
        }));
    }

    /** Lucene checks its arguments when the parts are first put together, which must not wait for the first log. */
    private static Analyzer checked(Supplier<Analyzer> builder) {
        try {
            Analyzer analyzer = builder.get();
            analyzer.tokenStream("", "").close();
            return analyzer;
        } catch (IllegalArgumentException | TooComplexToDeterminizeException e) {
            throw RequestException.illegalArgument(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static <T> T build(JsonValue definition, String defaultType, BiFunction<String, JsonObject, T> builder) {
        JsonObject options = definition.isObject()
                ? definition.object()
                : new JsonValue(Json.MAPPER.createObjectNode(), definition.path()).object();
        // Options that are left over stay unread, because Elasticsearch too accepts and ignores them.
        return builder.apply(definition.isObject() ? options.text("type", defaultType) : definition.text(), options);
    }

    private Analyzer analyzer(String type, JsonObject options) {
        CharArraySet none = CharArraySet.EMPTY_SET;
        return switch (type) {
            case "custom" -> custom(options);
            case "standard" -> {
                var standard = new StandardAnalyzer(Languages.stopWords(options, none, false));
                standard.setMaxTokenLength(options.intValue("max_token_length", standard.getMaxTokenLength()));
                yield standard;
            }
            case "simple" -> new SimpleAnalyzer();
            case "whitespace" -> new WhitespaceAnalyzer();
            case "keyword" -> new KeywordAnalyzer();
            case "stop" ->
                new StopAnalyzer(Languages.stopWords(options, EnglishAnalyzer.ENGLISH_STOP_WORDS_SET, false));
            case "pattern" ->
                new ChainAnalyzer(
                        List.of(),
                        Tokenizers.create(type, options, maxGramDifference),
                        options.bool("lowercase", true)
                                ? List.of(new Part<>(LowerCaseFilter::new, true), stop(options))
                                : List.of(stop(options)));
            case "fingerprint" -> fingerprint(options);
            default -> {
                Languages.Language language = Languages.named(type)
                        .orElseThrow(() -> RequestException.unsupported("the analyzer type [" + type + "]"));
                yield language.analyzer()
                        .apply(
                                Languages.stopWords(
                                        options, language.stopWords().get(), false),
                                Options.words(options, "stem_exclusion"));
            }
        };
    }

    private Analyzer fingerprint(JsonObject options) {
        int size = options.intValue("max_output_size", 255);
        char separator = Options.character(options, "separator", ' ');
        return new ChainAnalyzer(
                List.of(),
                Tokenizers.create("standard", options, maxGramDifference),
                List.of(
                        new Part<>(LowerCaseFilter::new, false),
                        new Part<>(ASCIIFoldingFilter::new, false),
                        stop(options),
                        new Part<>(input -> new FingerprintFilter(input, size, separator), false)));
    }

    private static Part<TokenStream> stop(JsonObject options) {
        CharArraySet words = Languages.stopWords(options, CharArraySet.EMPTY_SET, false);
        return new Part<>(input -> new StopFilter(input, words), false);
    }

    private Analyzer custom(JsonObject options) {
        if (options.intValue("position_increment_gap", 100) != 100) {
            options.refuse("position_increment_gap");
        }
        JsonValue named = options.get("tokenizer")
                .orElseThrow(() -> RequestException.illegalArgument("analyzer ["
                        + options.value().path() + "] must specify either an analyzer type, or a tokenizer"));
        var filters = new ArrayList<>(filters(options));
        Supplier<Tokenizer> tokenizer = part("tokenizer", named, (type, own) -> {
            if (type.equals("lowercase")) {
                filters.addFirst(new Part<>(LowerCaseFilter::new, false));
            }
            return Tokenizers.create(type.equals("lowercase") ? "letter" : type, own, maxGramDifference);
        });
        return new ChainAnalyzer(charFilters(options), tokenizer, filters);
    }

    private List<Part<Reader>> charFilters(JsonObject options) {
        return parts(options, "char_filter", CharFilters::create);
    }

    private List<Part<TokenStream>> filters(JsonObject options) {
        return parts(options, "filter", (type, own) -> TokenFilters.create(type, own, maxGramDifference));
    }

    private <T> List<T> parts(JsonObject options, String kind, BiFunction<String, JsonObject, T> builder) {
        return options.get(kind).stream()
                .flatMap(given -> given.isArray()
                        ? given.array().stream()
                        : Options.list(given).stream()
                                .map(name -> new JsonValue(
                                        Json.MAPPER.getNodeFactory().textNode(name), given.path())))
                .map(reference -> part(kind, reference, builder))
                .toList();
    }

    private <T> T part(String kind, JsonValue reference, BiFunction<String, JsonObject, T> builder) {
        JsonNode defined = reference.isObject() ? null : analysis.path(kind).get(reference.text());
        return build(defined == null ? reference : new JsonValue(defined, reference.text()), "", builder);
    }
}
