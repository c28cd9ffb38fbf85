package dev.logbridge.dsl.query;

import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The options of {@code query_string} and {@code simple_query_string}.
 *
 * @param defaultField with no {@code fields} either, the index's default fields are searched
 * @param match for bare words; its {@code minimumShouldMatch} is for the string as a whole
 * @param maxTerms how many terms a prefix, wildcard or regular expression may stand for
 */
public record StringOptions(
        @Nullable String defaultField,
        List<FieldPattern> fields,
        MatchOptions match,
        Quotes quotes,
        boolean analyzeWildcard,
        boolean allowLeadingWildcard,
        int maxStates,
        int maxTerms,
        @Nullable ZoneId zone) {

    public StringOptions {
        fields = List.copyOf(fields);
    }

    /** @param keepGaps removed stop words leave gaps in a phrase */
    public record Quotes(
            @Nullable String analyzer, @Nullable String fieldSuffix, boolean keepGaps) {}
}
