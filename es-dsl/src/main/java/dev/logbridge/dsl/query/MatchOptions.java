package dev.logbridge.dsl.query;

import org.jspecify.annotations.Nullable;

/**
 * How analysed text is matched.
 *
 * @param lenient whether a value that a field cannot take matches nothing or fails; null leaves it to the query
 * @param synonymPhrases a synonym of several words must occur as a phrase
 */
public record MatchOptions(
        Mode mode,
        Operator operator,
        @Nullable MinimumShouldMatch minimumShouldMatch,
        @Nullable String analyzer,
        int slop,
        @Nullable Fuzziness fuzziness,
        Expansion expansion,
        @Nullable Boolean lenient,
        ZeroTerms zeroTerms,
        boolean synonymPhrases) {

    public MatchOptions lenientUnlessSet(boolean fallback) {
        return new MatchOptions(
                mode,
                operator,
                minimumShouldMatch,
                analyzer,
                slop,
                fuzziness,
                expansion,
                lenient == null ? fallback : lenient,
                zeroTerms,
                synonymPhrases);
    }

    /** For one part of a Lucene string, to which the string's {@code minimum_should_match} does not apply. */
    public MatchOptions forPart(Mode partMode, @Nullable String partAnalyzer, int partSlop) {
        return new MatchOptions(
                partMode,
                operator,
                null,
                partAnalyzer,
                partSlop,
                fuzziness,
                expansion,
                lenient,
                zeroTerms,
                synonymPhrases);
    }

    public enum Mode {
        BEST_FIELDS,
        MOST_FIELDS,
        CROSS_FIELDS,
        PHRASE,
        PHRASE_PREFIX,
        BOOL_PREFIX;

        public boolean isPhrase() {
            return this == PHRASE || this == PHRASE_PREFIX;
        }
    }

    /** What text with no tokens matches. */
    public enum ZeroTerms {
        NONE,
        ALL,
        /** The clause is left out, as in a Lucene string. */
        NULL
    }
}
