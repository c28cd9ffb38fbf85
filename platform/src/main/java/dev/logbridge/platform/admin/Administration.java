package dev.logbridge.platform.admin;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.logbridge.platform.Metadata;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.ingest.Ingest;
import dev.logbridge.platform.read.Reader;
import dev.logbridge.platform.store.Catalog;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Plans, stores and converges on a {@link Declaration}. A plan is always worked out afresh from what is there, so
 * nothing needs to remember how far a run came.
 */
public final class Administration {
    private static final Logger LOG = LoggerFactory.getLogger(Administration.class);
    private static final String KIND = "platform.declared";
    private static final String KEY = "state";
    private static final Duration BETWEEN_ROUNDS = Duration.ofSeconds(20);
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Catalog catalog;
    private final NodeSteps nodes;
    private final TenantSteps tenants;
    private final TenantMoves moves;
    private final ColumnSteps columns;
    private final TierSteps tiers;
    private final Runnable purge;
    private final AtomicBoolean purgeIsDue = new AtomicBoolean();
    private final AtomicBoolean roundIsDue = new AtomicBoolean(true);
    private volatile Declaration target;
    private volatile @Nullable Step running;
    private volatile Outcome last = new Outcome(Declaration.EMPTY, List.of());
    private long lastRoundNanos;

    /**
     * @param pending includes the step that is running
     * @param failures of the last round, which is tried again
     * @param troubles why each node that is out of service is, by its name
     */
    public record Status(
            List<Step> pending, @Nullable Step running, List<String> failures, Map<String, String> troubles) {}

    private record Outcome(Declaration target, List<String> failures) {}

    /**
     * @param purge removes from disk what has expired
     * @param withoutPurging runs a task while nothing is being removed from disk
     */
    public Administration(
            Catalog catalog,
            Ingest ingest,
            Reader reader,
            Runnable purge,
            Consumer<Runnable> withoutPurging,
            Clock clock) {
        this.catalog = catalog;
        this.purge = purge;
        nodes = new NodeSteps(catalog.cluster());
        tenants = new TenantSteps(catalog);
        moves = new TenantMoves(catalog, ingest, reader, withoutPurging);
        columns = new ColumnSteps(catalog, ingest);
        tiers = new TierSteps(catalog, clock);
        target = catalog.metadata().get(KIND, KEY).map(Administration::parse).orElse(Declaration.EMPTY);
        columns.forbid(target);
    }

    /** @throws DeclarationException if the state cannot be reached */
    public List<Step> plan(Declaration wanted) {
        tenants.check(wanted);
        nodes.check(wanted.topology());
        moves.check(wanted);
        columns.check(wanted);
        tiers.check(wanted);
        return Stream.concat(
                        tenants.steps(target, wanted).stream(),
                        work(wanted, problem -> {
                                    throw problem;
                                })
                                .stream()
                                .map(Work::step))
                .toList();
    }

    /**
     * Stores the state, and returns its plan, which is then carried out in the background.
     *
     * @throws DeclarationException also if a step destroys data and that is not confirmed
     */
    public synchronized List<Step> declare(Declaration wanted, boolean confirmed) {
        List<Step> steps = plan(wanted);
        Optional<Step> destructive = steps.stream().filter(Step::destroysData).findFirst();
        if (destructive.isPresent() && !confirmed) {
            throw new DeclarationException("this step destroys data, and must be confirmed: "
                    + destructive.get().description());
        }
        // What destroys data is a setting, stored with the state. So no later step ever needs confirming.
        var changes = new ArrayList<>(catalog.placements().changesTo(tenants.settings(wanted)));
        changes.add(new Metadata.Change(KIND, KEY, print(wanted)));
        catalog.metadata().apply(changes);
        purgeIsDue.compareAndSet(false, destructive.isPresent());
        target = wanted;
        last = new Outcome(Declaration.EMPTY, List.of());
        roundIsDue.set(true);
        return steps;
    }

    public Status status() {
        Declaration wanted = target;
        Step current = running;
        Outcome outcome = last;
        var failures = new ArrayList<>(outcome.target() == wanted ? outcome.failures() : List.of());
        var pending = new ArrayList<Step>();
        work(wanted, problem -> failures.add(String.valueOf(problem.getMessage())))
                .forEach(work -> pending.add(work.step()));
        Stream.of(Optional.ofNullable(current), Optional.ofNullable(running))
                .flatMap(Optional::stream)
                .filter(step -> !pending.contains(step))
                .findFirst()
                .ifPresent(pending::addFirst);
        return new Status(pending, running, failures, catalog.cluster().troubles());
    }

    /** Takes the steps that are due. One thread calls it, often. */
    public void converge() {
        if (!roundIsDue.getAndSet(false) && System.nanoTime() - lastRoundNanos < BETWEEN_ROUNDS.toNanos()) {
            return;
        }
        lastRoundNanos = System.nanoTime();
        Declaration wanted = target;
        var failures = new ArrayList<String>();
        // Each stage is planned after the one before, which may have added a node or given a tenant another table.
        List<Supplier<List<Work>>> stages = List.of(
                () -> nodes.work(wanted.topology()).stream().limit(1).toList(),
                this::purging,
                () -> moves.work(wanted),
                () -> {
                    columns.forbid(wanted);
                    return columns.work(wanted);
                },
                () -> tiering(wanted, _ -> {}));
        for (Supplier<List<Work>> stage : stages) {
            stage.get().stream().takeWhile(_ -> wanted == target).forEach(work -> take(work, failures));
        }
        last = new Outcome(wanted, failures);
        moves.clearLeftovers();
    }

    private void take(Work work, List<String> failures) {
        running = work.step();
        try {
            work.action().run();
            LOG.info("Done: {}", work.step().description());
        } catch (PlatformException | DeclarationException e) {
            failures.add(work.step().description() + ": " + e.getMessage());
            LOG.warn("Could not {}, and will try again: {}", work.step().description(), e.getMessage());
        } finally {
            running = null;
        }
    }

    private List<Work> work(Declaration wanted, Consumer<PlatformException> unknown) {
        return Stream.of(
                        nodes.work(wanted.topology()),
                        purging(),
                        moves.work(wanted),
                        columns.work(wanted),
                        tiering(wanted, unknown))
                .flatMap(List::stream)
                .toList();
    }

    private List<Work> purging() {
        return purgeIsDue.get()
                ? List.of(Work.of("remove the logs that have expired", () -> {
                    purge.run();
                    purgeIsDue.set(false);
                }))
                : List.of();
    }

    /** @param unknown is told if the tiers cannot be looked at, which need not hold up the other steps */
    private List<Work> tiering(Declaration wanted, Consumer<PlatformException> unknown) {
        try {
            return tiers.work(wanted);
        } catch (PlatformException e) {
            unknown.accept(e);
            return List.of();
        }
    }

    private static Declaration parse(String json) {
        try {
            return JSON.readValue(json, Declaration.class);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String print(Declaration declaration) {
        try {
            return JSON.writeValueAsString(declaration);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
