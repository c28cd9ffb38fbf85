package dev.logbridge.translator.analysis;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.RequestException;

/** The lengths of n-grams. */
record Grams(int shortest, int longest) {
    /** Lucene sizes a buffer by the longest, and no term can be longer than this. */
    private static final int MAX_LENGTH = 32_766;

    static Grams read(JsonObject options) {
        var grams = new Grams(options.intValue("min_gram", 1), options.intValue("max_gram", 2));
        if (grams.longest > MAX_LENGTH) {
            throw RequestException.unsupported("a [max_gram] above " + MAX_LENGTH);
        }
        return grams;
    }

    Grams within(int maxDifference) {
        if (longest - shortest > maxDifference) {
            throw RequestException.illegalArgument("The difference between max_gram and min_gram in NGram Tokenizer "
                    + "must be less than or equal to: [" + maxDifference + "] but was [" + (longest - shortest)
                    + "]. This limit can be set by changing the [index.max_ngram_diff] index level setting.");
        }
        return this;
    }
}
