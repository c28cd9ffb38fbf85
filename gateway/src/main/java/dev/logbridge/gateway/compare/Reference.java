package dev.logbridge.gateway.compare;

import java.util.Optional;

/**
 * The server that gave the expected reply. A comparison asks it further, read-only questions: whether a hit that we
 * chose at a cut-off is a valid one, and what the exact value behind an estimate is.
 */
@FunctionalInterface
public interface Reference {
    /** Without a server, hits at a cut-off are held to their sort values, and estimates to a fixed margin. */
    Reference UNAVAILABLE = _ -> Optional.empty();

    Optional<Answer> ask(Question question);
}
