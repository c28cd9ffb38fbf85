package dev.logbridge.translator.index;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.platform.Metadata;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.Platform;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.View;
import dev.logbridge.platform.write.Indexer;
import dev.logbridge.translator.access.Clearance;
import dev.logbridge.translator.access.Right;
import dev.logbridge.translator.mapping.LiveMapping;
import dev.logbridge.translator.mapping.LogIndexer;
import dev.logbridge.translator.mapping.Mapping;
import dev.logbridge.translator.mapping.Wildcards;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/**
 * Every index, alias and data stream. Reads come from memory and take no lock; changes go to disk one at a time. This
 * is where rights are enforced: each method shows only what the current {@link Clearance} permits.
 */
public final class IndexCatalog {
    private final Platform platform;
    private final Clock clock;
    private final CatalogStore store;
    private final ReentrantLock lock = new ReentrantLock();
    private final Set<LiveMapping> grown = ConcurrentHashMap.newKeySet();
    private volatile CatalogState state;

    public IndexCatalog(Platform platform, Clock clock) {
        this.platform = platform;
        this.clock = clock;
        this.store = new CatalogStore(platform.metadata());
        var entries = new TreeMap<String, IndexEntry>();
        for (Namespace namespace : platform.namespaces()) {
            store.readIndex(namespace, this::bringToLife).ifPresent(entry -> entries.put(namespace.name(), entry));
        }
        this.state = new CatalogState(entries, store.readStreams());
    }

    /** Reads logs again after a crash. Their fields were saved before they were, so nothing new is kept. */
    public static Indexer.Recovery recovery() {
        var mappings = new ConcurrentHashMap<Namespace, LiveMapping>();
        return (namespace, _, metadata) -> new LogIndexer(mappings.computeIfAbsent(
                namespace,
                _ -> new CatalogStore(metadata)
                        .readIndex(namespace, mapping -> new LiveMapping(mapping, new ReentrantLock(), _ -> {}))
                        .orElseThrow()
                        .mapping()));
    }

    /** For one thread. Call {@link #saveMappings} before committing what it has read. */
    public LogIndexer indexer(Index index) {
        IndexEntry entry = state.entries.get(index.name());
        if (entry == null || !entry.namespace().equals(index.namespace())) {
            throw new PlatformException(
                    PlatformException.Kind.NAMESPACE_DELETED, "no such index [" + index.name() + "]");
        }
        return new LogIndexer(entry.mapping());
    }

    private LiveMapping bringToLife(Mapping mapping) {
        return new LiveMapping(mapping, lock, grown::add);
    }

    public Optional<Index> index(String name) {
        CatalogState now = state;
        return now.entries.containsKey(name) && known(now).index(name)
                ? Optional.of(now.index(name))
                : Optional.empty();
    }

    /** All of them, hidden and closed too, by name. */
    public List<Index> indices() {
        CatalogState now = state;
        return known(now).among(List.copyOf(now.entries.keySet())).stream()
                .map(now::index)
                .toList();
    }

    public List<Index> aliased(String alias) {
        CatalogState now = state;
        return known(now).among(now.aliases.getOrDefault(alias, List.of())).stream()
                .map(now::index)
                .toList();
    }

    public Optional<DataStream> dataStream(String name) {
        CatalogState now = state;
        return Optional.ofNullable(now.streams.get(name)).filter(_ -> known(now).partly(name));
    }

    public List<DataStream> dataStreams() {
        CatalogState now = state;
        return known(now).among(List.copyOf(now.streams.keySet())).stream()
                .map(now.streams::get)
                .toList();
    }

    /** Whether an index, an alias or a data stream has this name. */
    public boolean exists(String name) {
        return known(state).partly(name);
    }

    private static Permitted known(CatalogState state) {
        return Permitted.in(state, Right.DESCRIBE);
    }

    /** @param expression names, wildcards and exclusions, separated by commas; empty for every index */
    public List<ResolvedIndex> resolve(String expression, IndexOptions options) {
        return IndexExpression.resolve(Permitted.in(state), expression, options, clock.millis());
    }

    public List<Index> indices(String expression, IndexOptions options) {
        return resolve(expression, options).stream().map(ResolvedIndex::index).toList();
    }

    /** The names of the indices, aliases and data streams that an expression matches. */
    public Set<String> names(String expression, IndexOptions options) {
        CatalogState now = state;
        Permitted permitted = Permitted.in(now);
        var names = new TreeSet<String>();
        for (String term : IndexExpression.localTerms(expression, clock.millis())) {
            if (term.startsWith("-")) {
                names.removeIf(name -> Wildcards.matches(term.substring(1), name));
            } else if (Wildcards.isPattern(term)) {
                IndexExpression.visibleNames(permitted, term, options).stream()
                        .filter(name -> now.members(name).stream()
                                .anyMatch(index -> now.entry(index).closed() ? options.closed() : options.open()))
                        .forEach(names::add);
            } else if (permitted.partly(term)) {
                names.add(term);
            }
        }
        return names;
    }

    /** Resolves the expression and opens a view of its logs, which the caller closes. */
    public Targets open(String expression, IndexOptions options) {
        long now = clock.millis();
        List<ResolvedIndex> resolved = IndexExpression.resolve(Permitted.in(state), expression, options, now);
        resolved.forEach(each -> each.index().require(Right.READ));
        View view = platform.view(
                resolved.stream().map(each -> each.index().namespace()).toList());
        // Mappings are read again after the view is open, so that they cover every field of its logs.
        CatalogState later = state;
        List<ResolvedIndex> current = resolved.stream()
                .map(each -> {
                    IndexEntry entry = later.entries.get(each.index().name());
                    return entry != null
                                    && entry.namespace().equals(each.index().namespace())
                            ? new ResolvedIndex(later.index(each.index().name()), each.aliasFilters())
                            : each;
                })
                .toList();
        return new Targets(this, current, view, now);
    }

    /** The index that takes writes sent to this name. Empty if nothing has the name. */
    public Optional<Index> writeIndex(String name) {
        CatalogState now = state;
        List<String> members = now.members(name);
        Permitted writable = Permitted.in(now, Right.WRITE);
        if (!(members.isEmpty() ? writable.index(name) : writable.partly(name))) {
            throw writable.refusal(name);
        }
        if (members.isEmpty()) {
            return Optional.empty();
        }
        String chosen = !now.aliases.containsKey(name)
                ? members.getLast()
                : members.stream()
                        .filter(index -> Objects.requireNonNullElse(
                                now.alias(index, name).writeIndex(), members.size() == 1))
                        .findFirst()
                        .orElseThrow(
                                () -> RequestException.illegalArgument("no write index is defined for alias [" + name
                                        + "]. The write index may be explicitly disabled using is_write_index=false or the alias"
                                        + " points to multiple indices without one being designated as a write index"));
        if (!writable.index(chosen)) {
            throw writable.refusal(name);
        }
        return Optional.of(requireOpen(now.index(chosen)));
    }

    /** The one open index that a name stands for. */
    public Index single(String name) {
        CatalogState now = state;
        String plain = resolveDateMath(name);
        Permitted.in(now).require(plain);
        List<String> members = now.members(plain);
        if (members.isEmpty()) {
            throw IndexNames.notFound(name).with("resource.type", "index_expression");
        }
        if (members.size() > 1) {
            throw RequestException.illegalArgument("alias [" + name + "] has more than one index associated with it "
                    + members + ", can't execute a single index op");
        }
        return requireOpen(now.index(members.getFirst()));
    }

    private static Index requireOpen(Index index) {
        if (index.closed()) {
            throw IndexNames.closed(index);
        }
        return index;
    }

    public String resolveDateMath(String name) {
        return DateMathNames.resolve(name, clock.millis());
    }

    /** Makes the callback's changes together. If it throws, nothing changes. */
    public void change(Consumer<CatalogEdit> changes) {
        var removed = new ArrayList<Namespace>();
        lock.lock();
        try {
            CatalogState before = state;
            var edit = new CatalogEdit(before, clock.millis(), this::bringToLife);
            changes.accept(edit);
            CatalogState after = edit.commit(platform, store);
            state = after;
            before.entries.forEach((name, entry) -> {
                if (!after.entries.containsKey(name)) {
                    removed.add(entry.namespace());
                }
            });
            removed.forEach(platform::deleteNamespace);
        } finally {
            lock.unlock();
        }
    }

    /** Stores the fields that indexers have added. Call it before committing the logs that brought them. */
    public void saveMappings() {
        if (grown.isEmpty()) {
            return;
        }
        lock.lock();
        try {
            var changes = new ArrayList<Metadata.Change>();
            for (IndexEntry entry : state.entries.values()) {
                if (grown.contains(entry.mapping())
                        && !entry.mapping().unsaved().isEmpty()) {
                    changes.add(
                            store.additions(entry.namespace(), entry.mapping().unsaved()));
                }
            }
            if (!changes.isEmpty()) {
                platform.metadata().apply(changes);
            }
            grown.forEach(LiveMapping::markSaved);
            grown.clear();
        } finally {
            lock.unlock();
        }
    }
}
