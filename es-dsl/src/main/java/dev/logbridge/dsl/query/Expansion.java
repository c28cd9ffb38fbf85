package dev.logbridge.dsl.query;

/**
 * Which of a field's terms stand in for a fuzzy term, or for the end of a phrase.
 *
 * @param prefixLength leading characters that may not be edited
 * @param transpositions swapping two neighbours is one edit and not two
 */
public record Expansion(int prefixLength, int maxTerms, boolean transpositions) {}
