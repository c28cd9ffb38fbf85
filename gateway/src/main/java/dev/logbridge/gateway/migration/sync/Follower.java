package dev.logbridge.gateway.migration.sync;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.migration.copy.Definition;
import dev.logbridge.gateway.migration.copy.Origin;
import dev.logbridge.gateway.migration.copy.Topology;
import dev.logbridge.gateway.migration.flags.Flag;
import dev.logbridge.gateway.migration.flags.FlagStore;
import dev.logbridge.gateway.migration.flags.Flags;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.index.IndexNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the upstream's names at hand, and the definitions of dual-written indices equal to the upstream's. It reads the
 * result instead of repeating requests, so it also follows what Elasticsearch does by itself: dynamic mappings,
 * rollovers and expiry.
 */
public final class Follower {
    private final Origin origin;
    private final Copies copies;
    private final Ledger ledger;
    private final FlagStore flags;
    private final IndexCatalog catalog;
    private final ReentrantLock refreshing = new ReentrantLock();
    private final Map<String, String> defects = new ConcurrentHashMap<>();
    private volatile @Nullable Topology known;
    private volatile @Nullable String trouble;
    private @Nullable Flags followed;
    private long lastStart = System.nanoTime();

    public Follower(Origin origin, Copies copies, Ledger ledger, FlagStore flags, IndexCatalog catalog) {
        this.origin = origin;
        this.copies = copies;
        this.ledger = ledger;
        this.flags = flags;
        this.catalog = catalog;
    }

    /** As last read; empty if the upstream has never answered. */
    public Optional<Topology> known() {
        return Optional.ofNullable(known);
    }

    /** Why the index's definition could not be taken over. */
    Optional<String> defect(String index) {
        return Optional.ofNullable(defects.get(index));
    }

    /** A reading that began after this call did. Callers that wait together share one. */
    public Topology refresh() {
        long asked = System.nanoTime();
        refreshing.lock();
        try {
            Topology last = known;
            if (last != null && lastStart - asked > 0) {
                return last;
            }
            long started = System.nanoTime();
            Topology now = read();
            Flags current = flags.current();
            try {
                if (!current.equals(followed) || now != last) {
                    followed = null;
                    follow(now, current);
                    followed = current;
                }
            } finally {
                known = now;
            }
            lastStart = started;
            return now;
        } finally {
            refreshing.unlock();
        }
    }

    private Topology read() {
        try {
            Topology topology = origin.topology();
            trouble = null;
            return topology;
        } catch (RequestException e) {
            trouble = e.reason();
            throw e;
        }
    }

    /** Why the last reading failed. */
    public Optional<String> trouble() {
        return Optional.ofNullable(trouble);
    }

    /** The copy of an index, made now if there is none, with the definition that this topology has. */
    Index require(Topology.Remote index, Topology topology) {
        if (!isCurrent(index)) {
            define(origin.definitions(List.of(index), topology), topology);
        }
        return catalog.index(index.name())
                .filter(_ -> isCurrent(index))
                .orElseThrow(() -> IndexNames.notFound(index.name()));
    }

    boolean isCurrent(Topology.Remote index) {
        return ledger.of(index.name())
                        .filter(copy -> copy.uuid().equals(index.uuid()) && copy.definition() >= index.definition())
                        .isPresent()
                && catalog.exists(index.name());
    }

    private void follow(Topology topology, Flags current) {
        var changed = new ArrayList<Topology.Remote>();
        for (String name : ledger.names()) {
            if (!catalog.index(name).map(current::of).filter(Flag::dual).isPresent()) {
                continue;
            }
            if (ledger.of(name).filter(copy -> isDeleted(copy, topology)).isPresent()) {
                copies.delete(name);
                defects.remove(name);
            } else {
                topology.index(name).filter(index -> !isCurrent(index)).ifPresent(changed::add);
            }
        }
        List<Definition> definitions = origin.definitions(changed, topology);
        if (!tryDefine(definitions, topology)) {
            definitions.forEach(definition -> tryDefine(List.of(definition), topology));
        }
    }

    /** Absence alone is no proof: the upstream may have lost its data, or be another cluster. */
    private static boolean isDeleted(Ledger.Copy copy, Topology topology) {
        return !copy.diverged() && topology.deleted().contains(copy.uuid());
    }

    private boolean tryDefine(List<Definition> definitions, Topology topology) {
        try {
            define(definitions, topology);
            return true;
        } catch (RequestException _) {
            return false;
        }
    }

    private void define(List<Definition> definitions, Topology topology) {
        try {
            copies.define(definitions, copy -> isDeleted(copy, topology));
            definitions.forEach(definition -> defects.remove(definition.index().name()));
        } catch (RequestException e) {
            definitions.forEach(definition -> defects.put(definition.index().name(), e.reason()));
            throw e;
        }
    }
}
