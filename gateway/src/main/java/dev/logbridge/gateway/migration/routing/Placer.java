package dev.logbridge.gateway.migration.routing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.http.RawRequest;
import dev.logbridge.gateway.migration.copy.Topology;
import dev.logbridge.gateway.migration.flags.Flag;
import dev.logbridge.gateway.migration.flags.FlagStore;
import dev.logbridge.gateway.migration.flags.Flags;
import dev.logbridge.gateway.migration.sync.Follower;
import dev.logbridge.gateway.migration.sync.Readiness;
import dev.logbridge.translator.access.Caller;
import dev.logbridge.translator.access.Clearance;
import dev.logbridge.translator.access.Right;
import dev.logbridge.translator.index.Alias;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.index.IndexOptions;
import dev.logbridge.translator.mapping.Wildcards;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Resolves names on both sides, and finds the side that holds everything that they stand for. */
public final class Placer {
    /** @param flag {@link Flag#NONE} unless a pattern matches */
    record Destination(String index, Flag flag) {}

    private final FlagStore store;
    private final Follower follower;
    private final Readiness readiness;
    private final IndexCatalog catalog;
    private final Sides sides;

    public Placer(FlagStore store, Readiness readiness, IndexCatalog catalog, Sides sides) {
        this.store = store;
        this.follower = readiness.follower();
        this.readiness = readiness;
        this.catalog = catalog;
        this.sides = sides;
    }

    Flags flags() {
        return store.current();
    }

    /** For a search. */
    Place forSearch(RawRequest request, String expression, String expandWildcards) {
        var reach = new Reach(expression, expandWildcards, false);
        Predicate<Flag> exclusive = flag -> flag.onlyClickHouse() && flag.read() == Flag.Reads.CLICKHOUSE;
        if (reach.touches(exclusive)) {
            return reach.place(reach.isWholeHere(exclusive) ? Place.Side.LOCAL : Place.Side.DIVIDED, exclusive);
        }
        Flag.Reads reads = reach.remote.values().stream()
                .map(index -> index.flag(reach.flags))
                .distinct()
                .map(flag ->
                        flag.rollout() == null || flag.rollout().includes(() -> sides.user(request), request.headers())
                                ? flag.read()
                                : Flag.Reads.ELASTICSEARCH)
                .min(Comparator.naturalOrder())
                .orElse(Flag.Reads.ELASTICSEARCH);
        return switch (reach.elsewhere ? Flag.Reads.ELASTICSEARCH : reads) {
            case ELASTICSEARCH -> Place.UPSTREAM;
            case SHADOW -> reach.place(Place.Side.SHADOW, _ -> true);
            case CLICKHOUSE ->
                reach.place(reach.isWholeHere(exclusive) ? Place.Side.LOCAL_FIRST : Place.Side.NOT_READY, _ -> true);
        };
    }

    /** For a request that belongs to the side that takes the indices' writes. */
    Place forOwner(String expression, String expandWildcards) {
        if (!flags().anyOnlyClickHouse()) {
            return Place.UPSTREAM;
        }
        var reach = new Reach(expression, expandWildcards, true);
        if (!reach.touches(Flag::onlyClickHouse)) {
            return Place.UPSTREAM;
        }
        boolean all = !reach.elsewhere && reach.touched().allMatch(Flag::onlyClickHouse);
        List<Index> owned = reach.local.stream()
                .filter(index -> reach.flags.of(index).onlyClickHouse())
                .toList();
        return new Place(all ? Place.Side.LOCAL : Place.Side.DIVIDED, reach.patterns(Flag::onlyClickHouse), owned);
    }

    /** For a request that only one side can take. Fails if it looks anything up in an index that is not whole there. */
    void checkLookups(RawRequest request, JsonNode body, Place place) {
        String lookups = flags().anyOnlyClickHouse() ? Mentions.lookups(body) : "";
        if (lookups.isEmpty()) {
            return;
        }
        var reach = new Reach(lookups, "", false);
        boolean whole = place.side() == Place.Side.LOCAL
                ? reach.isWholeHere(Flag::onlyClickHouse)
                : !reach.touches(Flag::onlyClickHouse);
        if (!whole) {
            throw reach.place(Place.Side.DIVIDED, Flag::onlyClickHouse).refusal(sides.caller(request));
        }
    }

    /** The upstream's indices among these that are written to both sides. */
    List<String> dual(String expression) {
        var reach = new Reach(expression, "all", false);
        return reach.remote.values().stream()
                .filter(index -> index.flag(reach.flags).dual())
                .map(Topology.Remote::name)
                .toList();
    }

    /** Where a write to an index, an alias or a data stream lands. */
    Destination destination(String written) {
        Flags flags = flags();
        String name = terms(written).getFirst();
        List<Topology.Remote> remote = follower.known().orElse(Topology.EMPTY).behind(name);
        Optional<Index> here = writeIndex(name);
        if (here.isPresent() && flags.of(here.get()).onlyClickHouse()) {
            Alias alias = here.get().aliases().get(name);
            // The alias may have its write index among those that only the upstream has.
            if (alias == null
                    || alias.isWriteIndex()
                    || remote.stream().allMatch(index -> index.flag(flags).onlyClickHouse())) {
                return new Destination(here.get().name(), flags.of(here.get()));
            }
        }
        if (remote.isEmpty()) {
            return new Destination(name, flags.of(name));
        }
        Topology.Remote chosen = remote.stream()
                .filter(index -> !index.flag(flags).onlyClickHouse())
                .max(Comparator.comparing((Topology.Remote index) -> here.filter(
                                        own -> own.name().equals(index.name()))
                                .isPresent())
                        .thenComparing(Topology.Remote::created))
                .orElse(remote.getLast());
        return new Destination(chosen.name(), chosen.flag(flags));
    }

    private Optional<Index> writeIndex(String name) {
        try {
            return catalog.writeIndex(name);
        } catch (RequestException _) {
            return Optional.empty();
        }
    }

    /** Excluding a name that is not there is an error, so a side is not asked to exclude what only the other has. */
    String tailored(String expression, Place place) {
        if (!expression.contains(",-") || !flags().anyOnlyClickHouse()) {
            return expression;
        }
        Topology topology = follower.known().orElse(Topology.EMPTY);
        boolean here = place.side() == Place.Side.LOCAL;
        return Arrays.stream(expression.split(",", -1))
                .filter(term -> {
                    boolean ours = term.startsWith("-") && catalog.exists(term.substring(1));
                    boolean theirs = term.startsWith("-")
                            && !topology.behind(term.substring(1)).isEmpty();
                    return ours == theirs || ours == here;
                })
                .collect(Collectors.joining(","));
    }

    boolean existsHere(String name) {
        return catalog.exists(terms(name).getFirst());
    }

    /** The name that rights on a destination go by. */
    String rightsName(Destination destination) {
        return catalog.index(destination.index()).map(Index::rightsName).orElse(destination.index());
    }

    /** The names in an expression that ClickHouse does not have yet. */
    Stream<String> freeNames(String expression) {
        return plainNames(expression).filter(name -> !catalog.exists(name));
    }

    private Stream<String> plainNames(String expression) {
        return terms(expression).stream().filter(term -> !Wildcards.isPattern(term) && !term.startsWith("-"));
    }

    /**
     * ClickHouse's part of a change over both sides, as its own routes would find it for this caller. Fails on a name
     * that they would refuse.
     */
    List<String> toChange(Caller caller, String expression, IndexOptions options) {
        List<String> named = plainNames(expression)
                .filter(name -> !forOwner(name, "").local().isEmpty())
                .toList();
        IndexOptions lenient = options.with(Map.of("ignore_unavailable", "true", "allow_no_indices", "true")::get);
        return new Clearance(caller, Right.ADMIN).run(() -> {
            named.forEach(name -> catalog.indices(name, options));
            return catalog.indices(expression, lenient).stream()
                    .filter(index -> flags().of(index).onlyClickHouse())
                    .map(Index::name)
                    .toList();
        });
    }

    private List<String> terms(String expression) {
        if (expression.isEmpty() || expression.equals("_all")) {
            return List.of("*");
        }
        return Arrays.stream(expression.split(",", -1))
                .map(term -> {
                    try {
                        return catalog.resolveDateMath(term);
                    } catch (RequestException _) {
                        return term;
                    }
                })
                .toList();
    }

    /** What an expression stands for on each side. */
    private final class Reach {
        final Flags flags = flags();
        final SortedMap<String, Topology.Remote> remote;
        final List<Index> local;
        final List<String> unresolved;
        /** It may reach indices that are not known here: in another cluster, or in an upstream that has not answered. */
        final boolean elsewhere;

        Reach(String expression, String expandWildcards, boolean closedByDefault) {
            List<String> terms = terms(expression);
            boolean all = expandWildcards.contains("all");
            boolean hidden = all || expandWildcards.contains("hidden");
            boolean closed =
                    all || expandWildcards.contains("closed") || (closedByDefault && expandWildcards.isEmpty());
            Topology topology = follower.known().orElse(null);
            remote = Objects.requireNonNullElse(topology, Topology.EMPTY).resolve(terms, hidden, closed);
            local = resolveHere(terms, new IndexOptions(true, true, true, closed, hidden, false, false));
            boolean nothing = remote.isEmpty() && local.isEmpty();
            unresolved = terms.stream()
                    .filter(term -> nothing
                            || (!Wildcards.isPattern(term)
                                    && !term.startsWith("-")
                                    && !catalog.exists(term)
                                    && (topology == null
                                            || topology.behind(term).isEmpty())))
                    .toList();
            elsewhere = terms.stream()
                    .anyMatch(term -> term.contains(":")
                            || (topology == null
                                    && !term.startsWith("-")
                                    && !flags.of(term).onlyClickHouse()));
        }

        private List<Index> resolveHere(List<String> terms, IndexOptions options) {
            try {
                return catalog.indices(String.join(",", terms), options);
            } catch (RequestException _) {
                return List.of();
            }
        }

        /** The flags of every index that is reached. A copy that no flag uses does not count. */
        Stream<Flag> touched() {
            return Stream.of(
                            remote.values().stream().map(index -> index.flag(flags)),
                            local.stream().map(flags::of).filter(Flag::onlyClickHouse),
                            unresolved.stream().map(flags::of).filter(Flag::onlyClickHouse))
                    .flatMap(Function.identity());
        }

        boolean touches(Predicate<Flag> kind) {
            return touched().anyMatch(kind);
        }

        /** Whether ClickHouse would read the same indices as the upstream, each of them whole, beside its own. */
        boolean isWholeHere(Predicate<Flag> exclusive) {
            Set<String> copies = local.stream()
                    .filter(index -> !exclusive.test(flags.of(index)))
                    .map(Index::name)
                    .collect(Collectors.toSet());
            List<Topology.Remote> needed = remote.values().stream()
                    .filter(index -> !exclusive.test(index.flag(flags)))
                    .toList();
            return !elsewhere
                    && copies.size() == needed.size()
                    && needed.stream().allMatch(index -> {
                        Flag flag = index.flag(flags);
                        return copies.contains(index.name())
                                && (flag.forced()
                                        || (flag.dual()
                                                && readiness.missing(index).isEmpty()));
                    });
        }

        SortedSet<String> patterns(Predicate<Flag> kind) {
            return touched().filter(kind).map(Flag::pattern).collect(Collectors.toCollection(TreeSet::new));
        }

        Place place(Place.Side side, Predicate<Flag> kind) {
            return new Place(side, patterns(kind), local);
        }
    }
}
