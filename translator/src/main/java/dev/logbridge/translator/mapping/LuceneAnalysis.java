package dev.logbridge.translator.mapping;

import dev.logbridge.platform.write.Analysis;
import java.io.CharArrayReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionIncrementAttribute;

/** Gives the platform the tokens that a Lucene analyzer finds. */
record LuceneAnalysis(Analyzer analyzer, String field, int positionGap) implements Analysis {
    @Override
    public int analyse(char[] chars, int offset, int length, TokenConsumer tokens) {
        try (TokenStream stream = analyzer.tokenStream(field, new CharArrayReader(chars, offset, length))) {
            CharTermAttribute term = stream.addAttribute(CharTermAttribute.class);
            PositionIncrementAttribute increment = stream.addAttribute(PositionIncrementAttribute.class);
            stream.reset();
            while (stream.incrementToken()) {
                tokens.accept(term.buffer(), term.length(), increment.getPositionIncrement());
            }
            stream.end();
            return increment.getPositionIncrement();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
