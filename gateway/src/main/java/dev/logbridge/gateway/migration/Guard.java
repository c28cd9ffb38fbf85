package dev.logbridge.gateway.migration;

import dev.logbridge.gateway.migration.copy.Topology;
import dev.logbridge.gateway.migration.flags.Flag;
import dev.logbridge.gateway.migration.flags.Flags;
import dev.logbridge.gateway.migration.sync.Readiness;
import dev.logbridge.gateway.migration.sync.Repairs;
import dev.logbridge.translator.index.Index;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Finds what speaks against one change of the flags. */
final class Guard {
    private final Flags before;
    private final Flags after;
    private final String pattern;
    private final Topology topology;
    private final SortedMap<String, Index> local = new TreeMap<>();
    private final Readiness readiness;
    private final Repairs repairs;

    Guard(
            Flags before,
            Flags after,
            String pattern,
            Topology topology,
            List<Index> local,
            Readiness readiness,
            Repairs repairs) {
        this.before = before;
        this.after = after;
        this.pattern = pattern;
        this.topology = topology;
        local.forEach(index -> this.local.put(index.name(), index));
        this.readiness = readiness;
        this.repairs = repairs;
    }

    /** From memory, except for the indices that have not been dual-written. */
    List<String> objections(Map<String, String> missedWrites) {
        var objections = new ArrayList<String>();
        after.named(pattern).ifPresent(flag -> {
            if (flag.read() == Flag.Reads.CLICKHOUSE && flag.write() == Flag.Writes.ELASTICSEARCH) {
                objections.add("ClickHouse would be read and not written; set [write] to both");
            }
            if (flag.read() != Flag.Reads.CLICKHOUSE && flag.onlyClickHouse()) {
                objections.add("Elasticsearch would be read and would miss writes; set [write] to both");
            }
        });
        missedWrites.forEach((missed, since) -> {
            boolean itself = missed.equals(pattern)
                    && after.named(pattern).filter(Flag::onlyClickHouse).isEmpty();
            if (itself || returning().anyMatch(index -> covers(missed, index))) {
                objections.add("Elasticsearch has missed writes to [" + missed + "] since " + since);
            }
        });
        advancing().forEach(index -> missing(index).ifPresent(objections::add));
        local.values().stream().filter(this::isOrphan).forEach(index -> {
            boolean wanted = after.of(index).dual()
                    && after.of(index).read() == Flag.Reads.CLICKHOUSE
                    && !after.of(index).equals(before.of(index));
            if (wanted || isReturning(index)) {
                objections.add("[" + index.name() + "] is in ClickHouse and not in Elasticsearch");
            }
        });
        return objections;
    }

    private Optional<String> missing(Topology.Remote index) {
        Optional<String> missing = repairs.missing(index);
        if (missing.isPresent()) {
            return missing;
        }
        if (!index.flag(before).dual() && !repairs.audit().isUntouched(index.name())) {
            return Optional.of(
                    "[" + index.name() + "] has had writes that did not go to ClickHouse; set [write] to both first");
        }
        Index copy = local.get(index.name());
        Set<String> aliasesHere = copy == null ? Set.of() : copy.aliases().keySet();
        return index.aliases().stream()
                .filter(alias -> index.flag(after).onlyClickHouse() && !aliasesHere.contains(alias))
                .findFirst()
                .map(alias -> "ClickHouse lacks the alias [" + alias + "] of [" + index.name() + "]");
    }

    /** The indices that ClickHouse is to be trusted with, more than it was. */
    Stream<Topology.Remote> advancing() {
        return topology.indices().values().stream().filter(index -> {
            Flag was = index.flag(before);
            Flag now = index.flag(after);
            if (was.onlyClickHouse() || was.equals(now)) {
                return false;
            }
            boolean trusted = was.read() == Flag.Reads.CLICKHOUSE && !was.forced();
            return now.onlyClickHouse() || (now.read() == Flag.Reads.CLICKHOUSE && !trusted && !index.closed());
        });
    }

    private boolean isReturning(Index index) {
        return before.of(index).onlyClickHouse() && !after.of(index).onlyClickHouse();
    }

    private Stream<Index> returning() {
        return local.values().stream().filter(this::isReturning);
    }

    private boolean isOrphan(Index index) {
        return topology.index(index.name())
                .filter(remote -> readiness
                        .ledger()
                        .of(index.name())
                        .map(copy -> copy.uuid().equals(remote.uuid()))
                        .orElse(true))
                .isEmpty();
    }

    private static boolean covers(String pattern, Index index) {
        return Flag.covers(pattern, index.name())
                || (index.dataStream() != null && Flag.covers(pattern, index.dataStream()));
    }

    /** The indices here that are to be dual-written, and were not. */
    List<Index> joining() {
        return local.values().stream()
                .filter(index -> after.of(index).dual() && !before.of(index).dual())
                .toList();
    }

    /** The indices whose logs may exist nowhere else, and so must never be made to match Elasticsearch's. */
    List<String> diverging(Set<String> missedPatterns) {
        return Stream.concat(
                        returning().filter(index -> missedPatterns.stream().anyMatch(missed -> covers(missed, index))),
                        joining().stream().filter(this::isOrphan))
                .map(Index::name)
                .toList();
    }
}
