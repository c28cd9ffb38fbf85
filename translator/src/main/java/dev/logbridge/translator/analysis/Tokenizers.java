package dev.logbridge.translator.analysis;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.RequestException;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.classic.ClassicTokenizer;
import org.apache.lucene.analysis.core.KeywordTokenizer;
import org.apache.lucene.analysis.core.LetterTokenizer;
import org.apache.lucene.analysis.core.WhitespaceTokenizer;
import org.apache.lucene.analysis.email.UAX29URLEmailTokenizer;
import org.apache.lucene.analysis.ngram.EdgeNGramTokenizer;
import org.apache.lucene.analysis.ngram.NGramTokenizer;
import org.apache.lucene.analysis.path.PathHierarchyTokenizer;
import org.apache.lucene.analysis.path.ReversePathHierarchyTokenizer;
import org.apache.lucene.analysis.pattern.PatternTokenizer;
import org.apache.lucene.analysis.pattern.SimplePatternSplitTokenizer;
import org.apache.lucene.analysis.pattern.SimplePatternTokenizer;
import org.apache.lucene.analysis.standard.StandardTokenizer;
import org.apache.lucene.analysis.util.CharTokenizer;

/** The tokenizers, by type. */
final class Tokenizers {
    private static final int MAX_TOKEN_LENGTH = 255;

    private Tokenizers() {}

    static Supplier<Tokenizer> create(String type, JsonObject options, int maxGramDifference) {
        int longest = options.intValue("max_token_length", MAX_TOKEN_LENGTH);
        return switch (type) {
            case "standard" -> limited(StandardTokenizer::new, tokenizer -> tokenizer.setMaxTokenLength(longest));
            case "classic" -> limited(ClassicTokenizer::new, tokenizer -> tokenizer.setMaxTokenLength(longest));
            case "uax_url_email" ->
                limited(UAX29URLEmailTokenizer::new, tokenizer -> tokenizer.setMaxTokenLength(longest));
            case "whitespace" -> () -> new WhitespaceTokenizer(longest);
            case "letter" -> LetterTokenizer::new;
            case "keyword" -> {
                options.ignore("buffer_size");
                yield KeywordTokenizer::new;
            }
            case "pattern" -> {
                Pattern pattern = Options.pattern(options, options.text("pattern", "\\W+"));
                int group = options.intValue("group", -1);
                yield () -> new PatternTokenizer(pattern, group);
            }
            case "simple_pattern", "simple_pattern_split" -> {
                String pattern = options.text("pattern", "");
                yield type.equals("simple_pattern")
                        ? () -> new SimplePatternTokenizer(pattern)
                        : () -> new SimplePatternSplitTokenizer(pattern);
            }
            case "char_group" -> characterGroup(options, longest);
            case "path_hierarchy", "PathHierarchy" -> path(options);
            case "ngram", "nGram" -> grams(options, Grams.read(options).within(maxGramDifference), false);
            case "edge_ngram", "edgeNGram" -> grams(options, Grams.read(options), true);
            default -> throw RequestException.unsupported("the tokenizer [" + type + "]");
        };
    }

    private static <T extends Tokenizer> Supplier<Tokenizer> limited(Supplier<T> maker, Consumer<T> limit) {
        return () -> {
            T tokenizer = maker.get();
            limit.accept(tokenizer);
            return tokenizer;
        };
    }

    private static Supplier<Tokenizer> characterGroup(JsonObject options, int longest) {
        IntPredicate splits = Options.list(options, "tokenize_on_chars").stream()
                .map(entry -> Options.characterClass(entry).orElseGet(() -> single(Options.unescape(entry))))
                .reduce(_ -> false, IntPredicate::or);
        return () -> new CharTokenizer(TokenStream.DEFAULT_TOKEN_ATTRIBUTE_FACTORY, longest) {
            @Override
            protected boolean isTokenChar(int character) {
                return !splits.test(character);
            }
        };
    }

    private static IntPredicate single(String character) {
        if (character.length() != 1) {
            throw RequestException.illegalArgument("Invalid escaped char in [" + character + "]");
        }
        return other -> other == character.charAt(0);
    }

    private static Supplier<Tokenizer> path(JsonObject options) {
        options.ignore("buffer_size");
        char delimiter = Options.character(options, "delimiter", '/');
        char replacement = Options.character(options, "replacement", delimiter);
        int skip = options.intValue("skip", 0);
        return options.bool("reverse", false)
                ? () -> new ReversePathHierarchyTokenizer(delimiter, replacement, skip)
                : () -> new PathHierarchyTokenizer(delimiter, replacement, skip);
    }

    private static Supplier<Tokenizer> grams(JsonObject options, Grams grams, boolean edgesOnly) {
        String custom = options.text("custom_token_chars", "");
        IntPredicate keeps = Options.list(options, "token_chars").stream()
                .<IntPredicate>map(name -> name.equals("custom")
                        ? character -> custom.indexOf(character) >= 0
                        : Options.characterClass(name)
                                .orElseThrow(
                                        () -> RequestException.unsupported("the [token_chars] class [" + name + "]")))
                .reduce(IntPredicate::or)
                .orElse(_ -> true);
        if (edgesOnly) {
            return () -> new EdgeNGramTokenizer(grams.shortest(), grams.longest()) {
                @Override
                protected boolean isTokenChar(int character) {
                    return keeps.test(character);
                }
            };
        }
        return () -> new NGramTokenizer(grams.shortest(), grams.longest()) {
            @Override
            protected boolean isTokenChar(int character) {
                return keeps.test(character);
            }
        };
    }
}
