package dev.logbridge.translator.search;

import dev.logbridge.dsl.query.Query;
import dev.logbridge.dsl.search.HitOptions;
import dev.logbridge.dsl.search.InnerHits;
import dev.logbridge.dsl.search.SearchRequest;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.query.RawQuery;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.query.Step;
import dev.logbridge.translator.index.Targets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Answers {@code collapse}: one hit per value of a field, and pages of each group as inner hits. */
final class Collapser {
    private record Expansion(
            InnerHits request,
            SortPlan sort,
            HitFetcher fetcher,
            @Nullable CollapseKey innerKey) {}

    private final Targets targets;
    private final CollapseKey key;
    private final List<Expansion> expansions = new ArrayList<>();

    Collapser(SearchRequest.Collapse collapse, Targets targets, Query query) {
        this.targets = targets;
        this.key = CollapseKey.of(collapse.field(), targets);
        for (InnerHits inner : collapse.innerHits()) {
            IndexLimit.RESULT_WINDOW.check(targets.indices(), (long) inner.from() + inner.size());
            String innerField = inner.collapseField();
            HitOptions options =
                    innerField == null ? inner.options() : inner.options().withDocValueField(innerField);
            SortPlan sort = SortTranslator.translate(inner.sort(), targets);
            expansions.add(new Expansion(
                    inner,
                    sort,
                    HitFetcher.create(options, sort, targets, query),
                    innerField == null ? null : CollapseKey.of(innerField, targets)));
        }
    }

    List<Hit> find(RawQuery page) {
        return key.leaders(targets.view(), page);
    }

    void addInnerHits(Filter matches, List<Hit> leaders, List<SearchHit> hits) {
        if (expansions.isEmpty() || leaders.isEmpty()) {
            return;
        }
        List<Value> keys = leaders.stream().map(key::keyOf).toList();
        Filter inGroups = Filter.allOf(matches, key.among(keys));
        try (var counting = Concurrently.start(() -> sizes(inGroups, keys.size()))) {
            for (Expansion expansion : expansions) {
                Map<Value, List<SearchHit>> pages = expand(expansion, matches, keys);
                String name = Objects.requireNonNullElse(expansion.request().name(), key.field());
                for (int i = 0; i < keys.size(); i++) {
                    Total total = Total.exactly(counting.join().getOrDefault(keys.get(i), 0L));
                    hits.get(i)
                            .addInnerHits(
                                    name,
                                    expansion
                                            .fetcher()
                                            .page(
                                                    expansion.request(),
                                                    total,
                                                    pages.getOrDefault(keys.get(i), List.of())));
                }
            }
        }
    }

    private Map<Value, Long> sizes(Filter inGroups, int groups) {
        GroupedQuery query = GroupedQuery.of(
                targets.namespaces(), inGroups, key.steps(), List.of(Calculation.COUNT), Selection.all(groups));
        return targets.view().aggregate(query).stream()
                .collect(Collectors.toMap(
                        row -> CollapseKey.keyOfRow(row.keys()),
                        row -> row.results().getFirst().asLong()));
    }

    private Map<Value, List<SearchHit>> expand(Expansion expansion, Filter matches, List<Value> keys) {
        var members = new ArrayList<Hit>();
        var owners = new ArrayList<Value>();
        CollapseKey innerKey = expansion.innerKey();
        if (innerKey == null) {
            members.addAll(targets.view().find(page(expansion, Filter.allOf(matches, key.among(keys)), key.steps())));
            members.forEach(member -> owners.add(CollapseKey.keyOfRow(member.keys())));
        } else {
            for (Value group : keys) {
                RawQuery page = page(expansion, Filter.allOf(matches, key.among(List.of(group))), List.of());
                List<Hit> leaders = innerKey.leaders(targets.view(), page);
                members.addAll(leaders);
                owners.addAll(Collections.nCopies(leaders.size(), group));
            }
        }
        List<SearchHit> fetched = expansion.fetcher().fetch(members);
        var pages = new HashMap<Value, List<SearchHit>>();
        for (int i = 0; i < fetched.size(); i++) {
            pages.computeIfAbsent(owners.get(i), _ -> new ArrayList<>()).add(fetched.get(i));
        }
        return pages;
    }

    private RawQuery page(Expansion expansion, Filter filter, List<Step> steps) {
        return new RawQuery(
                targets.namespaces(),
                filter,
                steps,
                expansion.sort().keys(),
                expansion.fetcher().values(),
                expansion.request().from(),
                expansion.request().size());
    }
}
