package dev.logbridge.compat.support;

import dev.logbridge.gateway.compare.Answer;
import dev.logbridge.gateway.compare.Difference;
import java.util.List;
import java.util.stream.Collectors;

/** How our answer stands to Elasticsearch's. */
public record Verdict(Answer expected, Answer actual, List<Difference> differences) {
    private static final int SHOWN = 4;

    public enum Outcome {
        MATCHED,
        REFUSED,
        DIFFERS
    }

    public Outcome outcome() {
        if (differences.isEmpty()) {
            return Outcome.MATCHED;
        }
        return actual.refusal().isPresent() ? Outcome.REFUSED : Outcome.DIFFERS;
    }

    public String describe() {
        if (outcome() == Outcome.REFUSED) {
            return actual.refusal().orElseThrow();
        }
        String more = differences.size() > SHOWN ? "\n  and " + (differences.size() - SHOWN) + " more" : "";
        return differences.stream().limit(SHOWN).map(Difference::toString).collect(Collectors.joining("\n  ")) + more;
    }

    public void requireMatch(String context) {
        if (!differences.isEmpty()) {
            throw new Mismatch(context + "\n  " + describe());
        }
    }
}
