package dev.logbridge.dsl.aggregation;

import dev.logbridge.dsl.script.Script;

/** How {@code significant_terms} scores a term. */
public sealed interface Significance {
    record Jlh() implements Significance {}

    record Percentage() implements Significance {}

    record MutualInformation(boolean includeNegatives, boolean backgroundIsSuperset) implements Significance {}

    record ChiSquare(boolean includeNegatives, boolean backgroundIsSuperset) implements Significance {}

    record NormalizedDistance(boolean backgroundIsSuperset) implements Significance {}

    record Scripted(Script script) implements Significance {}
}
