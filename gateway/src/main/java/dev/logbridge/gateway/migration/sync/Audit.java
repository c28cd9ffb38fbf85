package dev.logbridge.gateway.migration.sync;

import dev.logbridge.gateway.migration.copy.Counts;
import dev.logbridge.gateway.migration.copy.Origin;
import dev.logbridge.gateway.migration.copy.Replica;
import dev.logbridge.gateway.migration.copy.Topology;
import dev.logbridge.gateway.migration.flags.Flag;
import dev.logbridge.gateway.migration.flags.Flags;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Finds writes that went around the gateway, and notes which indices are at rest, so that a crash spares them. */
public final class Audit {
    static final Duration PERIOD = Duration.ofMinutes(1);

    private final Origin origin;
    private final Replica replica;
    private final Readiness readiness;
    private final Ledger ledger;
    private final Gaps gaps;
    private final Clock clock;
    private final Map<String, Long> lastSeen = new ConcurrentHashMap<>();

    Audit(Origin origin, Replica replica, Readiness readiness, Clock clock) {
        this.origin = origin;
        this.replica = replica;
        this.readiness = readiness;
        this.clock = clock;
        ledger = readiness.ledger();
        gaps = readiness.gaps();
    }

    /** Whether Elasticsearch has taken no write to this index since it was last known to be whole. */
    public boolean isUntouched(String index) {
        return ledger.of(index)
                .filter(copy -> copy.verified() && copy.operations() == origin.operationsOf(index))
                .isPresent();
    }

    /** Compares the counts of a complete index, and has it repaired if they differ. */
    public Optional<String> recount(String index) {
        Optional<String> problem = Counts.disagreement(origin, replica, index);
        problem.ifPresent(reason -> {
            ledger.update(List.of(index), copy -> copy.withOperations(-1));
            gaps.add(Gaps.Gap.anywhere(index, reason, clock.millis()));
        });
        return problem;
    }

    /** A write in doubt may never have created its index. */
    void dropGapsOfAbsentIndices(Topology topology) {
        long longAgo = clock.millis() - PERIOD.toMillis();
        gaps.indices().stream()
                .filter(name -> topology.index(name).isEmpty())
                .forEach(name -> gaps.close(name, (_, gap) -> gap.due() < longAgo));
    }

    void check(Flag flag, Flags flags, Topology topology) {
        origin.operations(flag.pattern()).forEach((name, operations) -> {
            Topology.Remote index = topology.indices().get(name);
            if (index != null
                    && index.flag(flags).equals(flag)
                    && readiness.missing(index).isEmpty()) {
                check(name, operations);
            }
        });
    }

    private void check(String index, long operations) {
        if (ledger.of(index).filter(copy -> copy.operations() != operations).isEmpty()) {
            return;
        }
        boolean atRest = Objects.equals(lastSeen.put(index, operations), operations);
        if (recount(index).isEmpty() && atRest && !gaps.has(index)) {
            ledger.update(List.of(index), copy -> copy.withOperations(operations));
            lastSeen.remove(index);
        }
    }
}
