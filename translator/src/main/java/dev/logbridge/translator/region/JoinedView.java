package dev.logbridge.translator.region;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.QueryListener;
import dev.logbridge.platform.StoredLog;
import dev.logbridge.platform.View;
import dev.logbridge.platform.query.Group;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.query.RawQuery;
import dev.logbridge.translator.search.Concurrently;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The views of several regions as one, this gateway's first. A query that reads only one of them goes there whole. */
final class JoinedView implements View {
    private final List<View> parts;
    private final Map<Namespace, Integer> partOf;
    private final boolean owner;

    JoinedView(List<View> parts, Map<Namespace, Integer> partOf) {
        this(parts, partOf, true);
    }

    private JoinedView(List<View> parts, Map<Namespace, Integer> partOf, boolean owner) {
        this.parts = parts;
        this.partOf = partOf;
        this.owner = owner;
    }

    @Override
    public List<Hit> find(RawQuery query) {
        Map<View, List<Namespace>> shares = shares(query.namespaces(), Function.identity());
        if (shares.size() == 1) {
            return shares.keySet().iterator().next().find(query);
        }
        int wanted = (int) Math.min((long) query.offset() + query.limit(), Integer.MAX_VALUE);
        List<List<Hit>> found = inEach(
                shares,
                (part, namespaces) -> part.find(new RawQuery(
                        namespaces, query.filter(), query.steps(), query.sort(), query.values(), 0, wanted)));
        boolean descending = !query.sort().isEmpty() && query.sort().getLast().descending();
        Comparator<Hit> order = Comparator.comparing(Hit::keys, Order.ASCENDING)
                .thenComparing(Hit::sortValues, Order.by(query.sort()))
                .thenComparingLong(hit -> descending ? -hit.sequence() : hit.sequence());
        return Order.slices(
                found.stream().flatMap(List::stream).sorted(order), Hit::keys, query.offset(), query.limit());
    }

    @Override
    public List<Group> aggregate(GroupedQuery query) {
        Map<View, List<Namespace>> shares = shares(query.namespaces(), Function.identity());
        if (shares.size() <= 1) {
            return shares.keySet().stream().findAny().orElse(parts.getFirst()).aggregate(query);
        }
        return new JoinedGroups(
                        query,
                        field -> query.namespaces().stream().anyMatch(namespace -> isMultiValued(namespace, field)),
                        partial -> inEach(
                                        shares,
                                        (part, namespaces) -> part.aggregate(GroupedQuery.of(
                                                namespaces,
                                                partial.filter(),
                                                partial.steps(),
                                                partial.calculations(),
                                                partial.selection())))
                                .stream()
                                .flatMap(List::stream)
                                .toList())
                .groups();
    }

    @Override
    public List<StoredLog> fetch(List<Hit> hits) {
        Map<View, List<Hit>> shares = shares(hits, Hit::namespace);
        var unread = new HashMap<View, Iterator<StoredLog>>();
        Iterator<List<StoredLog>> fetched = inEach(shares, View::fetch).iterator();
        shares.keySet().forEach(part -> unread.put(part, fetched.next().iterator()));
        return hits.stream()
                .map(hit -> Objects.requireNonNull(unread.get(part(hit.namespace())))
                        .next())
                .toList();
    }

    private <T> Map<View, List<T>> shares(List<T> items, Function<T, Namespace> namespace) {
        var shares = new IdentityHashMap<View, List<T>>();
        items.forEach(item -> shares.computeIfAbsent(part(namespace.apply(item)), _ -> new ArrayList<>())
                .add(item));
        return shares;
    }

    /** In the order of the map. It waits for all, so that none still reads when its view is closed. */
    static <K, V, R> List<R> inEach(Map<K, V> shares, BiFunction<K, V, R> work) {
        var tasks = new ArrayList<Concurrently.Task<R>>();
        shares.forEach((key, share) -> tasks.add(Concurrently.start(() -> work.apply(key, share))));
        tasks.forEach(Concurrently.Task::close);
        return tasks.stream().map(Concurrently.Task::join).toList();
    }

    @Override
    public Map<String, Set<FieldType>> fields(Namespace namespace) {
        return part(namespace).fields(namespace);
    }

    @Override
    public boolean isMultiValued(Namespace namespace, String field) {
        return part(namespace).isMultiValued(namespace, field);
    }

    @Override
    public Optional<TimeBounds> timeBounds(Namespace namespace, String field) {
        return part(namespace).timeBounds(namespace, field);
    }

    @Override
    public View observed(@Nullable Duration timeout, QueryListener listener) {
        return new JoinedView(
                parts.stream().map(part -> part.observed(timeout, listener)).toList(), partOf, false);
    }

    @Override
    public void close() {
        if (owner) {
            parts.forEach(View::close);
        }
    }

    private View part(Namespace namespace) {
        return parts.get(Objects.requireNonNull(partOf.get(namespace)));
    }
}
