package dev.logbridge.translator.search;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.dsl.search.InnerHits;
import dev.logbridge.platform.StoredLog;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.query.RawQuery;
import dev.logbridge.platform.query.SortKey;
import dev.logbridge.platform.query.Step;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.query.QueryTranslator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Answers the {@code inner_hits} of one {@code nested} query, with one statement for a whole page of hits. */
final class NestedHits {
    private final String name;
    private final String path;
    private final InnerHits request;
    private final Targets targets;
    private final Filter matching;
    private final SortPlan sort;
    private final HitFetcher fetcher;
    private final int allElementsSlot;
    private final int matchingElementsSlot;

    private NestedHits(Query.Nested query, InnerHits request, Targets targets, HitFetcher parents) {
        IndexLimit.INNER_RESULT_WINDOW.check(targets.indices(), (long) request.from() + request.size());
        if (request.collapseField() != null) {
            throw RequestException.unsupported("[collapse] in the [inner_hits] of a [nested] query");
        }
        this.path = query.path();
        this.name = Objects.requireNonNullElse(request.name(), path);
        this.request = request;
        this.targets = targets;
        this.matching = QueryTranslator.translateNested(query.query(), targets, path);
        this.sort = SortTranslator.translate(request.sort(), targets);
        var named = new LinkedHashMap<String, Filter>();
        inspect(query.query(), named, true);
        this.fetcher = new HitFetcher(request.options(), sort, targets, query.query(), named);
        this.allElementsSlot = parents.slot(new Expression.InElements(path, Filter.ALL, Expression.Property.ELEMENT));
        this.matchingElementsSlot =
                parents.slot(new Expression.InElements(path, matching, Expression.Property.ELEMENT));
    }

    /** Finds those that the query asks for, and has the parents' fetcher bring what they need. */
    static List<NestedHits> plan(Query query, Targets targets, HitFetcher parents) {
        InnerHits request = query instanceof Query.Nested nested ? nested.innerHits() : null;
        if (request != null && query instanceof Query.Nested nested) {
            boolean mapped =
                    targets.scopes().stream().anyMatch(scope -> scope.mapping().isNested(nested.path()));
            return mapped ? List.of(new NestedHits(nested, request, targets, parents)) : List.of();
        }
        var all = new LinkedHashMap<String, NestedHits>();
        for (Query child : query.children()) {
            for (NestedHits hits : plan(child, targets, parents)) {
                if (all.put(hits.name, hits) != null) {
                    throw RequestException.illegalArgument(
                            "[inner_hits] already contains an entry for key [" + hits.name + "]");
                }
            }
        }
        return List.copyOf(all.values());
    }

    void addTo(List<Hit> parents, List<SearchHit> described) {
        Map<Long, List<Hit>> byParent = find(parents).stream().collect(Collectors.groupingBy(Hit::sequence));
        for (int i = 0; i < parents.size(); i++) {
            Hit parent = parents.get(i);
            var mapping = targets.index(parent.namespace()).mapping();
            if (!mapping.isNested(path)) {
                continue;
            }
            StoredLog log = described.get(i).log();
            List<NestedElement> elements = NestedElement.at(path, SourceTrees.read(log.source()), mapping);
            long[] numbers = parent.values().get(allElementsSlot).stream()
                    .mapToLong(Value::asLong)
                    .sorted()
                    .toArray();
            var hits = new ArrayList<SearchHit>();
            for (Hit hit : byParent.getOrDefault(parent.sequence(), List.of())) {
                int position = Arrays.binarySearch(
                        numbers, hit.values().getLast().getFirst().asLong());
                hits.add(fetcher.describe(hit, log, elements.get(position)));
            }
            Total total =
                    Total.exactly(parent.values().get(matchingElementsSlot).size());
            described.get(i).addInnerHits(name, fetcher.page(request, total, hits));
        }
    }

    private List<Hit> find(List<Hit> parents) {
        if (parents.isEmpty() || request.size() == 0) {
            return List.of();
        }
        List<Value> sequences = parents.stream()
                .<Value>map(hit -> new Value.Whole(hit.sequence()))
                .toList();
        var keys = new ArrayList<>(sort.keys());
        keys.add(new SortKey(Expression.Property.ELEMENT, false, false));
        var values = new ArrayList<>(fetcher.values());
        values.add(Expression.Property.ELEMENT);
        return targets.view()
                .find(new RawQuery(
                        targets.namespaces(),
                        new Filter.Matches(Expression.Property.SEQUENCE, new Test.OneOf(sequences)),
                        List.of(
                                new Step.GroupBy(Expression.Property.SEQUENCE),
                                new Step.Enter(path),
                                new Step.Keep(matching)),
                        keys,
                        values,
                        request.from(),
                        request.size()));
    }

    /** Collects the named queries of this level, and refuses inner hits below it. */
    private void inspect(Query query, Map<String, Filter> named, boolean atThisLevel) {
        if (query instanceof Query.Nested deeper && deeper.innerHits() != null) {
            throw RequestException.unsupported("[inner_hits] within other [inner_hits]");
        }
        if (atThisLevel && query instanceof Query.Named(String queryName, Query inner)) {
            named.put(queryName, QueryTranslator.translateNested(inner, targets, path));
        }
        query.children().forEach(child -> inspect(child, named, atThisLevel && !(query instanceof Query.Nested)));
    }
}
