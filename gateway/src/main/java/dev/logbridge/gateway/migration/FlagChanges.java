package dev.logbridge.gateway.migration;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.migration.copy.Origin;
import dev.logbridge.gateway.migration.copy.Replica;
import dev.logbridge.gateway.migration.copy.SharedDefinitions;
import dev.logbridge.gateway.migration.copy.Topology;
import dev.logbridge.gateway.migration.flags.Flag;
import dev.logbridge.gateway.migration.flags.FlagStore;
import dev.logbridge.gateway.migration.flags.Flags;
import dev.logbridge.gateway.migration.sync.Gaps;
import dev.logbridge.gateway.migration.sync.Ledger;
import dev.logbridge.gateway.migration.sync.Readiness;
import dev.logbridge.gateway.migration.sync.Repairs;
import dev.logbridge.gateway.migration.sync.Traffic;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexCatalog;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Changes a flag, if the guard finds nothing against it or the operator forces it. */
final class FlagChanges {
    private static final Duration REPAIR_PATIENCE = Duration.ofSeconds(3);
    private static final int MOST_NAMED = 20;

    private final FlagStore store;
    private final Origin origin;
    private final Replica replica;
    private final Readiness readiness;
    private final Repairs repairs;
    private final Traffic traffic;
    private final IndexCatalog catalog;
    private final Clock clock;
    private final ReentrantLock applying = new ReentrantLock();

    FlagChanges(
            FlagStore store,
            Origin origin,
            Replica replica,
            Readiness readiness,
            Repairs repairs,
            Traffic traffic,
            IndexCatalog catalog,
            Clock clock) {
        this.store = store;
        this.origin = origin;
        this.replica = replica;
        this.readiness = readiness;
        this.repairs = repairs;
        this.traffic = traffic;
        this.catalog = catalog;
        this.clock = clock;
    }

    /** @param flag null removes the pattern */
    FlagStore.Change change(String pattern, @Nullable Flag flag, boolean force, String user) {
        Flags before = store.current();
        Flags after = before.with(pattern, flag);
        Optional<Flag> old = before.named(pattern);
        boolean sameWrites =
                flag != null && old.filter(was -> was.write() == flag.write()).isPresent();
        boolean movesWrites =
                !sameWrites && (after.anyDual() || after.anyOnlyClickHouse() || before.anyOnlyClickHouse());
        boolean readsHere = flag == null ? !after.all().isEmpty() : flag.read() == Flag.Reads.CLICKHOUSE;
        var objections = new LinkedHashSet<String>();
        // Turning reads back waits for nothing: neither for writes, nor for an upstream that may be the trouble.
        if (movesWrites || readsHere) {
            try {
                objections.addAll(investigate(before, after, pattern, force));
            } catch (RequestException e) {
                if (e.status() == 400) {
                    throw e;
                }
                objections.add("the state of the sides cannot be read: " + e.reason());
            }
        }
        refuseUnless(force, pattern, objections);
        Supplier<FlagStore.Change> apply = () -> {
            applying.lock();
            try {
                if (!store.current().equals(before)) {
                    throw new RequestException(
                            409, "version_conflict_engine_exception", "the flags were changed meanwhile; try again");
                }
                Guard guard = guard(before, after, pattern);
                objections.addAll(objections(guard));
                refuseUnless(force, pattern, objections);
                Flag settled = flag == null
                        ? null
                        : flag.settled(
                                !objections.isEmpty() && flag.read() == Flag.Reads.CLICKHOUSE,
                                sameWrites ? old.orElseThrow().since() : clock.millis());
                var change = new FlagStore.Change(
                        clock.instant().toString(), user, pattern, settled, force, named(objections));
                apply(guard, change);
                return change;
            } finally {
                applying.unlock();
            }
        };
        return movesWrites ? traffic.between(apply) : apply.get();
    }

    private Guard guard(Flags before, Flags after, String pattern) {
        return new Guard(
                before,
                after,
                pattern,
                readiness.follower().known().orElse(Topology.EMPTY),
                catalog.indices(),
                readiness,
                repairs);
    }

    private List<String> objections(Guard guard) {
        try {
            return guard.objections(store.missedWrites());
        } catch (RequestException e) {
            return List.of("the state of the sides cannot be read: " + e.reason());
        }
    }

    /** The slow checks, made while writes go on. */
    private List<String> investigate(Flags before, Flags after, String pattern, boolean force) {
        Topology topology = readiness.follower().refresh();
        boolean alias = topology.index(pattern).isEmpty()
                && !topology.streams().containsKey(pattern)
                && !topology.behind(pattern).isEmpty();
        if (alias && after.named(pattern).isPresent()) {
            throw RequestException.illegalArgument(
                    "[" + pattern + "] is an alias, which is routed by its indices; give a pattern that matches "
                            + topology.behind(pattern).getFirst().name());
        }
        if (guard(before, after, pattern)
                .advancing()
                .anyMatch(index -> readiness.missing(index).isPresent())) {
            repairs.hurry(REPAIR_PATIENCE);
        }
        Guard guard = guard(before, after, pattern);
        var objections = new ArrayList<>(objections(guard));
        if (objections.isEmpty()) {
            guard.advancing()
                    .filter(index -> !index.closed())
                    .forEach(index -> repairs.audit().recount(index.name()).ifPresent(objections::add));
        }
        if (objections.isEmpty() || force) {
            after.all().stream()
                    .filter(flag -> flag.onlyClickHouse()
                            && (flag.pattern().equals(pattern)
                                    && before.named(pattern)
                                            .filter(Flag::onlyClickHouse)
                                            .isEmpty()))
                    .flatMap(flag -> SharedDefinitions.copy(origin, replica, flag.pattern()).stream())
                    .filter(SharedDefinitions.Failure::needed)
                    .forEach(failure -> objections.add(failure.toString()));
        }
        return objections;
    }

    /** What makes an index suspect is stored before the flag that would trust it. */
    private void apply(Guard guard, FlagStore.Change change) {
        Ledger ledger = readiness.ledger();
        ledger.update(guard.diverging(store.missedWrites().keySet()), Ledger.Copy::asDiverged);
        List<String> joining = guard.joining().stream().map(Index::name).toList();
        for (String index : joining) {
            readiness
                    .gaps()
                    .add(Gaps.Gap.anywhere(
                            index,
                            "it was not written to both sides all the time since it was copied",
                            clock.millis()));
        }
        repairs.excuseUntouched(joining);
        readiness.gaps().store();
        store.apply(change);
        boolean stillAlone = change.flag() != null && change.flag().onlyClickHouse();
        if (!stillAlone && store.missedWrites().containsKey(change.pattern())) {
            store.forgetMissedWrites(change.pattern());
        }
    }

    private static void refuseUnless(boolean force, String pattern, Collection<String> objections) {
        if (!force && !objections.isEmpty()) {
            throw new RequestException(
                    409,
                    "illegal_state_exception",
                    "cannot change [" + pattern + "]: " + String.join("; ", named(objections))
                            + ". [force] overrides this, and is recorded.");
        }
    }

    static List<String> named(Collection<String> problems) {
        Stream<String> rest = problems.size() > MOST_NAMED
                ? Stream.of("and " + (problems.size() - MOST_NAMED) + " more")
                : Stream.empty();
        return Stream.concat(problems.stream().limit(MOST_NAMED), rest).toList();
    }
}
