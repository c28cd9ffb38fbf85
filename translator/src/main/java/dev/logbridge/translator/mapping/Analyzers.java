package dev.logbridge.translator.mapping;

import dev.logbridge.dsl.RequestException;
import java.util.Optional;
import java.util.Set;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.core.KeywordAnalyzer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;

/** The analyzers of an index. */
public final class Analyzers {
    public static final Analyzers BUILT_IN = new Analyzers();

    private final Analyzer standard = new StandardAnalyzer();
    private final Analyzer keyword = new KeywordAnalyzer();

    public static Analyzers of(IndexSettings settings) {
        return BUILT_IN;
    }

    public Optional<Analyzer> named(String name) {
        return Set.of("standard", "default", "default_search").contains(name) ? Optional.of(standard) : Optional.empty();
    }

    public Analyzer require(String name) {
        return named(name).orElseThrow(() -> RequestException.illegalArgument("failed to find analyzer [" + name + "]"));
    }

    boolean hasNormalizer(String name) {
        return false;
    }

    Analyzer normalizer(String name, boolean splitOnWhitespace) {
        return keyword;
    }
}
