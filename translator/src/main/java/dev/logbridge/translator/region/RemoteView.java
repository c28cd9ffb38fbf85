package dev.logbridge.translator.region;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.QueryListener;
import dev.logbridge.platform.StoredLog;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.View;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Group;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.query.PlatformQuery;
import dev.logbridge.platform.query.RawQuery;
import dev.logbridge.platform.query.ScriptFunction;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A view that another region holds, as if its indices were here under the names {@code region:index}. The region's
 * number goes into the bits of a sequence number that a store leaves zero, which keeps logs of different regions apart.
 */
final class RemoteView implements View {
    private static final int NUMBER_SHIFT = 32;
    private static final int ID_SHIFT = 24;

    private final Conversation conversation;
    private final String lease;
    private final int number;
    private final Map<Namespace, Messages.Described> described;
    private final Map<Namespace, Namespace> ours;
    private final @Nullable Instant deadline;
    private final QueryListener listener;

    private RemoteView(
            Conversation conversation,
            String lease,
            int number,
            Map<Namespace, Messages.Described> described,
            Map<Namespace, Namespace> ours,
            @Nullable Instant deadline,
            QueryListener listener) {
        this.conversation = conversation;
        this.lease = lease;
        this.number = number;
        this.described = described;
        this.ours = ours;
        this.deadline = deadline;
        this.listener = listener;
    }

    /** @param number from 1 */
    static RemoteView of(Conversation conversation, int number, Messages.Opened opened) {
        var described = new LinkedHashMap<Namespace, Messages.Described>();
        var ours = new HashMap<Namespace, Namespace>();
        for (Messages.Described index : opened.indices()) {
            // A namespace of this store has a positive id.
            var namespace = new Namespace(
                    -((number << ID_SHIFT) + described.size()),
                    conversation.region().name() + ":" + index.namespace().name());
            described.put(namespace, index);
            ours.put(index.namespace(), namespace);
        }
        return new RemoteView(conversation, opened.lease(), number, described, ours, null, QueryListener.NONE);
    }

    Map<Namespace, Messages.Described> indices() {
        return described;
    }

    @Override
    public List<Hit> find(RawQuery query) {
        return run(query, Messages.Hits.class).hits().stream()
                .map(hit -> new Hit(
                        Objects.requireNonNull(ours.get(hit.namespace())),
                        hit.sequence() + offset(),
                        hit.keys(),
                        hit.sortValues(),
                        hit.values()))
                .toList();
    }

    @Override
    public List<Group> aggregate(GroupedQuery query) {
        return run(query, Messages.Groups.class).groups();
    }

    private <A extends Messages.Answer> A run(PlatformQuery query, Class<A> expected) {
        listener.onStatement(
                query,
                "-- planned and run in the region " + conversation.region().name());
        Long timeout = deadline == null
                ? null
                : Math.max(1, Duration.between(Instant.now(), deadline).toMillis());
        return conversation.ask(new Messages.Run(lease, timeout, query), expected, this::inItsOwnTerms);
    }

    private Object inItsOwnTerms(Object node) {
        return switch (node) {
            case Namespace namespace -> describe(namespace).namespace();
            case Filter.InNamespaces(Set<Namespace> some) ->
                new Filter.InNamespaces(some.stream()
                        .filter(described::containsKey)
                        .map(namespace -> describe(namespace).namespace())
                        .collect(Collectors.toSet()));
            case Expression.Property property
            when property == Expression.Property.SEQUENCE ->
                new Expression.Call(
                        BasicFunction.ADD,
                        List.of(property, new Expression.Constant(new Value.Whole(offset()))),
                        ValueType.LONG);
            case Expression.Property property
            when property == Expression.Property.NAMESPACE ->
                new Expression.Call(
                        ScriptFunction.CONCAT,
                        List.of(
                                new Expression.Constant(
                                        new Value.Text(conversation.region().name() + ":")),
                                property),
                        ValueType.STRING);
            default -> node;
        };
    }

    @Override
    public List<StoredLog> fetch(List<Hit> hits) {
        List<Hit> theirs = hits.stream()
                .map(hit -> new Hit(hit.namespace(), hit.sequence() - offset(), List.of(), List.of(), List.of()))
                .toList();
        return conversation
                .ask(new Messages.Fetch(lease, theirs), Messages.Logs.class, this::inItsOwnTerms)
                .logs();
    }

    @Override
    public Map<String, Set<FieldType>> fields(Namespace namespace) {
        return describe(namespace).fields();
    }

    @Override
    public boolean isMultiValued(Namespace namespace, String field) {
        return describe(namespace).multiValued().contains(field);
    }

    @Override
    public Optional<TimeBounds> timeBounds(Namespace namespace, String field) {
        return Optional.ofNullable(describe(namespace).timeBounds().get(field));
    }

    @Override
    public View observed(@Nullable Duration timeout, QueryListener observer) {
        return new RemoteView(
                conversation,
                lease,
                number,
                described,
                ours,
                timeout == null ? null : Instant.now().plus(timeout),
                observer);
    }

    /** Nobody waits for this, and a region that does not hear it lets the view expire. */
    @Override
    public void close() {
        CompletableFuture.runAsync(
                () -> new Conversation(conversation.region())
                        .ask(new Messages.Close(lease), Messages.Closed.class, UnaryOperator.identity()),
                Thread::startVirtualThread);
    }

    private long offset() {
        return (long) number << NUMBER_SHIFT;
    }

    private Messages.Described describe(Namespace namespace) {
        return Objects.requireNonNull(described.get(namespace));
    }
}
