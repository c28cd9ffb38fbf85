package dev.logbridge.translator.region;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.QueryListener;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.View;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.query.RawQuery;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.fields.ResolvedNames;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.index.IndexOptions;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.mapping.Mapping;
import dev.logbridge.translator.mapping.StoredMappings;
import dev.logbridge.translator.search.Leases;
import dev.logbridge.translator.search.Matching;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Answers another region's gateway, with the rights that its key has here. It reads this region's indices only. */
public final class RegionHost implements AutoCloseable {
    private static final int MAX_VIEWS = 1000;
    private static final Duration KEEP_ALIVE = Duration.ofMinutes(5);

    private final IndexCatalog catalog;
    private final Leases<Held> views;
    private final ScheduledExecutorService sweeper = Executors.newSingleThreadScheduledExecutor(
            Thread.ofVirtual().name("region-expiry").factory());

    /** @param visible what the aliases that were named let through */
    private record Held(Targets targets, Filter visible) {}

    public RegionHost(IndexCatalog catalog, Clock clock) {
        this.catalog = catalog;
        views = new Leases<>("searches from other regions", MAX_VIEWS, clock);
        sweeper.scheduleWithFixedDelay(views::sweep, 1, 1, TimeUnit.MINUTES);
    }

    public Reply answer(byte[] message) {
        Messages.Question question;
        try {
            question = Wire.read(message, Messages.Question.class);
        } catch (IOException e) {
            throw RequestException.parsing(String.valueOf(e.getMessage()));
        }
        Messages.Answer answer;
        try {
            answer = answer(question);
        } catch (PlatformException e) {
            answer = new Messages.Failed(e.kind(), String.valueOf(e.getMessage()));
        } catch (RequestException e) {
            answer = new Messages.Refused(
                    e.status(), e.rootCause().type(), e.rootCause().reason());
        }
        String text =
                new String(Wire.write(answer, Messages.Answer.class, UnaryOperator.identity()), StandardCharsets.UTF_8);
        return (json, _) -> json.writeRawValue(text);
    }

    private Messages.Answer answer(Messages.Question question) {
        return switch (question) {
            case Messages.Open open -> open(open);
            case Messages.Resolve(List<String> expression, IndexOptions options) ->
                new Messages.Resolved(Regions.tree(new ResolvedNames(catalog, expression, options))
                        .toString());
            case Messages.Run run -> within(run.lease(), held -> run(run, held));
            case Messages.Fetch fetch -> within(fetch.lease(), held -> fetch(fetch.hits(), held));
            case Messages.Close(String lease) -> {
                views.release(lease);
                yield new Messages.Closed();
            }
        };
    }

    private Messages.Answer open(Messages.Open open) {
        if (open.version() != Messages.VERSION) {
            throw new PlatformException(
                    PlatformException.Kind.UNAVAILABLE,
                    "it speaks version " + Messages.VERSION + " between regions, not " + open.version());
        }
        Targets targets = catalog.open(open.expression(), open.options());
        try {
            var mappings = new LinkedHashMap<Mapping, Integer>();
            List<Messages.Described> indices = targets.indices().stream()
                    .map(index -> describe(
                            index, mappings.computeIfAbsent(index.mapping(), _ -> mappings.size()), targets.view()))
                    .toList();
            List<String> written =
                    mappings.keySet().stream().map(StoredMappings::write).toList();
            var held = new Held(targets, Matching.filter(Query.MATCH_ALL, targets));
            return new Messages.Opened(views.add(held, KEEP_ALIVE, targets::close), written, indices);
        } catch (RuntimeException e) {
            targets.close();
            throw e;
        }
    }

    private static Messages.Described describe(Index index, int mapping, View view) {
        Namespace namespace = index.namespace();
        Map<String, Set<FieldType>> fields = Map.copyOf(view.fields(namespace));
        var bounds = new HashMap<String, View.TimeBounds>();
        fields.keySet()
                .forEach(field -> view.timeBounds(namespace, field).ifPresent(found -> bounds.put(field, found)));
        return new Messages.Described(
                namespace,
                mapping,
                index.settings().toJson(true).toString(),
                List.copyOf(index.aliases().keySet()),
                index.dataStream(),
                fields,
                fields.keySet().stream()
                        .filter(field -> view.isMultiValued(namespace, field))
                        .collect(Collectors.toSet()),
                bounds);
    }

    private Messages.Answer within(String lease, Function<Held, Messages.Answer> work) {
        try (Leases<Held>.Lease held = views.acquire(lease, KEEP_ALIVE)
                .orElseThrow(() -> new PlatformException(
                        PlatformException.Kind.UNAVAILABLE,
                        "it no longer holds the logs that this search began with"))) {
            return work.apply(held.value());
        }
    }

    private static Messages.Answer run(Messages.Run run, Held held) {
        List<Namespace> namespaces = run.query().namespaces();
        requireOpened(namespaces, held);
        Long timeout = run.timeoutMillis();
        View view =
                held.targets().view().observed(timeout == null ? null : Duration.ofMillis(timeout), QueryListener.NONE);
        Filter filter = Filter.allOf(held.visible(), run.query().filter());
        return switch (run.query()) {
            case RawQuery raw -> {
                if (raw.limit() > Messages.MAX_ROWS) {
                    throw RequestException.unsupported("more than " + Messages.MAX_ROWS + " hits from another region");
                }
                yield new Messages.Hits(view.find(new RawQuery(
                        namespaces, filter, raw.steps(), raw.sort(), raw.values(), raw.offset(), raw.limit())));
            }
            case GroupedQuery grouped -> {
                Selection asked = grouped.selection();
                var bounded = new Selection(
                        asked.having(),
                        asked.order(),
                        asked.parentKeys(),
                        asked.limit(),
                        Math.min(asked.maxGroups(), Messages.MAX_ROWS));
                yield new Messages.Groups(view.aggregate(
                        GroupedQuery.of(namespaces, filter, grouped.steps(), grouped.calculations(), bounded)));
            }
        };
    }

    /** A sequence number would fetch any log of its table, so the hits are looked for again among the caller's. */
    private static Messages.Answer fetch(List<Hit> hits, Held held) {
        List<Namespace> namespaces =
                hits.stream().map(Hit::namespace).distinct().toList();
        requireOpened(namespaces, held);
        List<Value> sequences = hits.stream()
                .<Value>map(hit -> new Value.Whole(hit.sequence()))
                .distinct()
                .toList();
        Filter named = Filter.allOf(
                held.visible(), new Filter.Matches(Expression.Property.SEQUENCE, new Test.OneOf(sequences)));
        View view = held.targets().view();
        Map<Long, Namespace> found =
                view
                        .find(new RawQuery(namespaces, named, List.of(), List.of(), List.of(), 0, sequences.size()))
                        .stream()
                        .collect(Collectors.toMap(Hit::sequence, Hit::namespace));
        if (!hits.stream().allMatch(hit -> hit.namespace().equals(found.get(hit.sequence())))) {
            throw RequestException.illegalArgument("a log is not among those that the search began with");
        }
        return new Messages.Logs(view.fetch(hits));
    }

    private static void requireOpened(List<Namespace> namespaces, Held held) {
        if (!Set.copyOf(held.targets().namespaces()).containsAll(namespaces)) {
            throw RequestException.illegalArgument("an index is not among those that the search began with");
        }
    }

    @Override
    public void close() {
        sweeper.shutdownNow();
        views.releaseAll();
    }
}
