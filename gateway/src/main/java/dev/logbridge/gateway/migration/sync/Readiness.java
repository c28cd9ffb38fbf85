package dev.logbridge.gateway.migration.sync;

import dev.logbridge.gateway.migration.copy.Progress;
import dev.logbridge.gateway.migration.copy.Topology;
import java.util.Locale;
import java.util.Optional;

/** Says whether ClickHouse holds all of an index, from memory. */
public record Readiness(Follower follower, Ledger ledger, Gaps gaps) {
    /** What is missing, for an index that is written to both sides. */
    public Optional<String> missing(Topology.Remote index) {
        String name = "[" + index.name() + "]";
        Ledger.Copy copy = ledger.of(index.name())
                .filter(known -> known.uuid().equals(index.uuid()))
                .orElse(null);
        Optional<String> defect = follower.isCurrent(index) ? Optional.empty() : follower.defect(index.name());
        if (defect.isPresent()) {
            return Optional.of("the definition of " + name + " cannot be copied: " + defect.get());
        }
        if (copy != null && copy.diverged()) {
            return Optional.of(name + " has writes in ClickHouse that Elasticsearch lacks");
        }
        if (copy == null || !copy.verified()) {
            Progress progress = copy == null ? null : copy.progress();
            return Optional.of(
                    progress == null
                            ? "the history of " + name + " has not been copied and verified; run logbridge migrate"
                            : "the backfill of %s is unfinished: %s, %d of %d logs"
                                    .formatted(
                                            name,
                                            progress.phase().name().toLowerCase(Locale.ROOT),
                                            progress.done(),
                                            progress.total()));
        }
        if (gaps.has(index.name())) {
            return gaps.of(index.name()).values().stream()
                    .findFirst()
                    .map(gap -> name + " has a gap that is not repaired yet: " + gap.reason());
        }
        return follower.isCurrent(index)
                ? Optional.empty()
                : Optional.of("the definition of " + name + " has changed since it was copied");
    }
}
