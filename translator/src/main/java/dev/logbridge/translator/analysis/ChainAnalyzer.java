package dev.logbridge.translator.analysis;

import java.io.Reader;
import java.util.List;
import java.util.function.Supplier;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;

/** Character filters, a tokenizer and token filters. */
final class ChainAnalyzer extends Analyzer {
    private final List<Part<Reader>> charFilters;
    private final Supplier<Tokenizer> tokenizer;
    private final List<Part<TokenStream>> filters;

    ChainAnalyzer(List<Part<Reader>> charFilters, Supplier<Tokenizer> tokenizer, List<Part<TokenStream>> filters) {
        this.charFilters = charFilters;
        this.tokenizer = tokenizer;
        this.filters = filters;
    }

    @Override
    protected TokenStreamComponents createComponents(String field) {
        Tokenizer source = tokenizer.get();
        return new TokenStreamComponents(source, Part.applyAll(filters, source, Part::filter));
    }

    @Override
    protected Reader initReader(String field, Reader reader) {
        return Part.applyAll(charFilters, reader, Part::filter);
    }

    @Override
    protected Reader initReaderForNormalization(String field, Reader reader) {
        return Part.applyAll(charFilters, reader, Part::normalizer);
    }

    @Override
    protected TokenStream normalize(String field, TokenStream tokens) {
        return Part.applyAll(filters, tokens, Part::normalizer);
    }
}
