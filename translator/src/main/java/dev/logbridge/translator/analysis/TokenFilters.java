package dev.logbridge.translator.analysis;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.RequestException;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.LowerCaseFilter;
import org.apache.lucene.analysis.StopFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.cjk.CJKWidthFilter;
import org.apache.lucene.analysis.classic.ClassicFilter;
import org.apache.lucene.analysis.core.DecimalDigitFilter;
import org.apache.lucene.analysis.core.UpperCaseFilter;
import org.apache.lucene.analysis.de.GermanNormalizationFilter;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.analysis.en.EnglishMinimalStemFilter;
import org.apache.lucene.analysis.en.EnglishPossessiveFilter;
import org.apache.lucene.analysis.en.KStemFilter;
import org.apache.lucene.analysis.en.PorterStemFilter;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;
import org.apache.lucene.analysis.miscellaneous.KeepWordFilter;
import org.apache.lucene.analysis.miscellaneous.LengthFilter;
import org.apache.lucene.analysis.miscellaneous.LimitTokenCountFilter;
import org.apache.lucene.analysis.miscellaneous.RemoveDuplicatesTokenFilter;
import org.apache.lucene.analysis.miscellaneous.SetKeywordMarkerFilter;
import org.apache.lucene.analysis.miscellaneous.TrimFilter;
import org.apache.lucene.analysis.miscellaneous.TruncateTokenFilter;
import org.apache.lucene.analysis.miscellaneous.WordDelimiterIterator;
import org.apache.lucene.analysis.ngram.EdgeNGramTokenFilter;
import org.apache.lucene.analysis.ngram.NGramTokenFilter;
import org.apache.lucene.analysis.pattern.PatternCaptureGroupTokenFilter;
import org.apache.lucene.analysis.pattern.PatternReplaceFilter;
import org.apache.lucene.analysis.reverse.ReverseStringFilter;
import org.apache.lucene.analysis.snowball.SnowballFilter;
import org.apache.lucene.analysis.tr.ApostropheFilter;

/** The token filters, by type. None makes a token that spans several positions, which stored tokens cannot. */
final class TokenFilters {
    private TokenFilters() {}

    static Part<TokenStream> create(String type, JsonObject options, int maxGramDifference) {
        return switch (type) {
            case "lowercase" -> {
                options.refuse("language");
                yield new Part<>(LowerCaseFilter::new, true);
            }
            case "uppercase" -> new Part<>(UpperCaseFilter::new, true);
            case "trim" -> new Part<>(TrimFilter::new, true);
            case "cjk_width" -> new Part<>(CJKWidthFilter::new, true);
            case "decimal_digit" -> new Part<>(DecimalDigitFilter::new, true);
            case "german_normalization" -> new Part<>(GermanNormalizationFilter::new, true);
            case "asciifolding" -> {
                boolean keepsOriginal = options.bool("preserve_original", false);
                yield new Part<>(input -> new ASCIIFoldingFilter(input, keepsOriginal), ASCIIFoldingFilter::new, true);
            }
            default -> new Part<>(onTokens(type, options, maxGramDifference), false);
        };
    }

    private static UnaryOperator<TokenStream> onTokens(String type, JsonObject options, int maxGramDifference) {
        return switch (type) {
            case "apostrophe" -> ApostropheFilter::new;
            case "classic" -> ClassicFilter::new;
            case "reverse" -> ReverseStringFilter::new;
            case "remove_duplicates" -> RemoveDuplicatesTokenFilter::new;
            case "porter_stem" -> PorterStemFilter::new;
            case "kstem" -> KStemFilter::new;
            case "stemmer" -> stemmer(options.text("language", options.text("name", "porter")));
            case "snowball" -> {
                if (!options.text("language", "English").equalsIgnoreCase("English")) {
                    options.refuse("language");
                }
                yield stemmer("porter2");
            }
            case "stop" -> {
                if (!options.bool("remove_trailing", true)) {
                    options.refuse("remove_trailing");
                }
                CharArraySet words = Languages.stopWords(
                        options, EnglishAnalyzer.ENGLISH_STOP_WORDS_SET, options.bool("ignore_case", false));
                yield input -> new StopFilter(input, words);
            }
            case "keep" -> {
                var words =
                        new CharArraySet(Options.words(options, "keep_words"), options.bool("keep_words_case", false));
                yield input -> new KeepWordFilter(input, words);
            }
            case "keyword_marker" -> {
                options.refuse("keywords_pattern");
                var words = new CharArraySet(Options.words(options, "keywords"), options.bool("ignore_case", false));
                yield input -> new SetKeywordMarkerFilter(input, words);
            }
            case "length" -> {
                int shortest = options.intValue("min", 0);
                int longest = options.intValue("max", Integer.MAX_VALUE);
                yield input -> new LengthFilter(input, shortest, longest);
            }
            case "truncate" -> {
                int length = options.intValue("length", 10);
                yield input -> new TruncateTokenFilter(input, length);
            }
            case "limit" -> {
                int count = options.intValue("max_token_count", 1);
                boolean consumesAll = options.bool("consume_all_tokens", false);
                yield input -> new LimitTokenCountFilter(input, count, consumesAll);
            }
            case "ngram", "nGram", "edge_ngram", "edgeNGram" -> {
                options.refuse("side");
                boolean edges = type.startsWith("edge");
                // The built-in edge filter, used by name, has other defaults than one that settings define.
                Grams grams = edges && !options.has("type")
                        ? new Grams(1, 1)
                        : Grams.read(options).within(edges ? Integer.MAX_VALUE : maxGramDifference);
                boolean original = options.bool("preserve_original", false);
                yield edges
                        ? input -> new EdgeNGramTokenFilter(input, grams.shortest(), grams.longest(), original)
                        : input -> new NGramTokenFilter(input, grams.shortest(), grams.longest(), original);
            }
            case "pattern_replace" -> {
                Pattern pattern =
                        Options.pattern(options, options.require("pattern").text());
                String replacement = Options.replacement(options, pattern);
                boolean all = options.bool("all", true);
                yield input -> new PatternReplaceFilter(input, pattern, replacement, all);
            }
            case "pattern_capture" -> {
                Pattern[] patterns = options.require("patterns").texts().stream()
                        .map(source -> Options.pattern(options, source))
                        .toArray(Pattern[]::new);
                boolean original = options.bool("preserve_original", true);
                yield input -> new PatternCaptureGroupTokenFilter(input, original, patterns);
            }
            case "word_delimiter" -> wordDelimiter(options);
            default -> throw RequestException.unsupported("the token filter [" + type + "]");
        };
    }

    private static UnaryOperator<TokenStream> stemmer(String language) {
        return switch (language.toLowerCase(Locale.ROOT)) {
            case "english", "porter" -> PorterStemFilter::new;
            case "light_english", "kstem" -> KStemFilter::new;
            case "minimal_english" -> EnglishMinimalStemFilter::new;
            case "possessive_english" -> EnglishPossessiveFilter::new;
            case "porter2" -> input -> new SnowballFilter(input, "English");
            default -> throw RequestException.unsupported("the stemmer [" + language + "]");
        };
    }

    @SuppressWarnings("deprecation") // Its successor makes tokens that span positions.
    private static UnaryOperator<TokenStream> wordDelimiter(JsonObject options) {
        options.refuse("type_table", "type_table_path");
        // In the order of Lucene's flags, from the lowest bit.
        List<Boolean> switches = List.of(
                options.bool("generate_word_parts", true),
                options.bool("generate_number_parts", true),
                options.bool("catenate_words", false),
                options.bool("catenate_numbers", false),
                options.bool("catenate_all", false),
                options.bool("preserve_original", false),
                options.bool("split_on_case_change", true),
                options.bool("split_on_numerics", true),
                options.bool("stem_english_possessive", true));
        int flags = IntStream.range(0, switches.size())
                .map(bit -> switches.get(bit) ? 1 << bit : 0)
                .sum();
        CharArraySet whole = Options.words(options, "protected_words");
        return input -> new org.apache.lucene.analysis.miscellaneous.WordDelimiterFilter(
                input, WordDelimiterIterator.DEFAULT_WORD_DELIM_TABLE, flags, whole);
    }
}
