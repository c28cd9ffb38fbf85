package dev.logbridge.translator.analysis;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.da.DanishAnalyzer;
import org.apache.lucene.analysis.de.GermanAnalyzer;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.analysis.es.SpanishAnalyzer;
import org.apache.lucene.analysis.fi.FinnishAnalyzer;
import org.apache.lucene.analysis.fr.FrenchAnalyzer;
import org.apache.lucene.analysis.it.ItalianAnalyzer;
import org.apache.lucene.analysis.nl.DutchAnalyzer;
import org.apache.lucene.analysis.no.NorwegianAnalyzer;
import org.apache.lucene.analysis.pt.PortugueseAnalyzer;
import org.apache.lucene.analysis.ru.RussianAnalyzer;
import org.apache.lucene.analysis.sv.SwedishAnalyzer;
import org.apache.lucene.analysis.tr.TurkishAnalyzer;

/** The language analyzers, and their stop words. */
final class Languages {
    record Language(Supplier<CharArraySet> stopWords, BiFunction<CharArraySet, CharArraySet, Analyzer> analyzer) {}

    private static final Map<String, Language> BY_NAME = Map.ofEntries(
            language("danish", DanishAnalyzer::getDefaultStopSet, DanishAnalyzer::new),
            language("dutch", DutchAnalyzer::getDefaultStopSet, DutchAnalyzer::new),
            language("english", EnglishAnalyzer::getDefaultStopSet, EnglishAnalyzer::new),
            language("finnish", FinnishAnalyzer::getDefaultStopSet, FinnishAnalyzer::new),
            language("french", FrenchAnalyzer::getDefaultStopSet, FrenchAnalyzer::new),
            language("german", GermanAnalyzer::getDefaultStopSet, GermanAnalyzer::new),
            language("italian", ItalianAnalyzer::getDefaultStopSet, ItalianAnalyzer::new),
            language("norwegian", NorwegianAnalyzer::getDefaultStopSet, NorwegianAnalyzer::new),
            language("portuguese", PortugueseAnalyzer::getDefaultStopSet, PortugueseAnalyzer::new),
            language("russian", RussianAnalyzer::getDefaultStopSet, RussianAnalyzer::new),
            language("spanish", SpanishAnalyzer::getDefaultStopSet, SpanishAnalyzer::new),
            language("swedish", SwedishAnalyzer::getDefaultStopSet, SwedishAnalyzer::new),
            language("turkish", TurkishAnalyzer::getDefaultStopSet, TurkishAnalyzer::new));

    private Languages() {}

    static Optional<Language> named(String name) {
        return Optional.ofNullable(BY_NAME.get(name));
    }

    /** Reads {@code stopwords}: words, and names of lists such as {@code _english_}. */
    static CharArraySet stopWords(JsonObject options, CharArraySet fallback, boolean ignoreCase) {
        options.refuse("stopwords_path");
        Optional<JsonValue> given = options.get("stopwords");
        if (given.isEmpty()) {
            return new CharArraySet(fallback, ignoreCase);
        }
        var words = new CharArraySet(16, ignoreCase);
        for (String word : Options.list(given.get())) {
            if (!word.matches("_[a-z]+_")) {
                words.add(word);
            } else if (!word.equals("_none_")) {
                words.addAll(named(word.substring(1, word.length() - 1))
                        .orElseThrow(() -> RequestException.unsupported("the stop words [" + word + "]"))
                        .stopWords()
                        .get());
            }
        }
        return words;
    }

    private static Map.Entry<String, Language> language(
            String name, Supplier<CharArraySet> stopWords, BiFunction<CharArraySet, CharArraySet, Analyzer> analyzer) {
        return Map.entry(name, new Language(stopWords, analyzer));
    }
}
