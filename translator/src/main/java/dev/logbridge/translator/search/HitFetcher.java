package dev.logbridge.translator.search;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.highlight.Highlight;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.dsl.search.HitOptions;
import dev.logbridge.dsl.search.InnerHits;
import dev.logbridge.dsl.search.SourceFilter;
import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.StoredLog;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.translator.highlight.Highlighter;
import dev.logbridge.translator.index.FieldScope;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.mapping.MetaFields;
import dev.logbridge.translator.query.QueryTranslator;
import dev.logbridge.translator.script.ScriptCompiler;
import dev.logbridge.translator.script.ScriptField;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns the platform's hits into Elasticsearch's: fetches their logs, and adds what the request asks each to carry. */
public final class HitFetcher {
    private record Scripted(String name, int slot, ScriptField script) {}

    private record NamedQuery(String name, int slot) {}

    private final HitOptions options;
    private final SortPlan sort;
    private final Targets targets;
    private final SourceWriter sourceWriter;
    private final @Nullable Highlighter highlighter;
    private final Map<Expression, Integer> slots = new LinkedHashMap<>();
    private final Map<Namespace, MappedFields> mappedFields = new HashMap<>();
    private final List<Scripted> scriptFields = new ArrayList<>();
    private final List<NamedQuery> namedQueries = new ArrayList<>();
    private final @Nullable Integer ignoredSlot;
    private List<NestedHits> nestedHits = List.of();

    HitFetcher(HitOptions options, SortPlan sort, Targets targets, Query query, Map<String, Filter> named) {
        this.options = options;
        this.sort = sort;
        this.targets = targets;
        this.sourceWriter = SourceWriter.of(options.source());
        Highlight highlight = options.highlight();
        this.highlighter = highlight == null ? null : Highlighter.create(highlight, query, targets);
        for (FieldScope scope : targets.scopes()) {
            checkSourceIsKept(scope);
            var fields = new MappedFields(options, scope, this::slot);
            scope.indices().forEach(index -> mappedFields.put(index.namespace(), fields));
        }
        boolean anyIgnored = targets.namespaces().stream()
                .anyMatch(namespace -> targets.view().fields(namespace).containsKey(MetaFields.IGNORED));
        this.ignoredSlot = anyIgnored ? slot(new Expression.Field(MetaFields.IGNORED, FieldType.STRING)) : null;
        IndexLimit.SCRIPT_FIELDS.check(targets.indices(), options.scriptFields().size());
        for (HitOptions.ScriptField field : options.scriptFields()) {
            ScriptField script = ScriptCompiler.field(field.script(), targets);
            scriptFields.add(new Scripted(field.name(), slot(script.expression()), script));
        }
        named.forEach((name, filter) -> namedQueries.add(new NamedQuery(name, slot(new Expression.Holds(filter)))));
    }

    /** @param query the search's own query, for highlighting and {@code matched_queries} */
    public static HitFetcher create(HitOptions options, SortPlan sort, Targets targets, @Nullable Query query) {
        return query == null
                ? new HitFetcher(options, sort, targets, Query.MATCH_ALL, Map.of())
                : new HitFetcher(options, sort, targets, query, QueryTranslator.named(query, targets));
    }

    /** Adds the {@code inner_hits} that these queries ask for. */
    HitFetcher withInnerHitsOf(List<Query> queries) {
        nestedHits = queries.stream()
                .flatMap(query -> NestedHits.plan(query, targets, this).stream())
                .toList();
        return this;
    }

    /** What the Raw query must return with each hit. More may follow these. */
    public List<Expression> values() {
        return List.copyOf(slots.keySet());
    }

    /** One for each hit, in the same order. */
    public List<SearchHit> fetch(List<Hit> hits) {
        List<StoredLog> logs = hits.isEmpty() ? List.of() : targets.view().fetch(hits);
        var fetched = new ArrayList<SearchHit>(hits.size());
        for (int i = 0; i < hits.size(); i++) {
            fetched.add(describe(hits.get(i), logs.get(i), null));
        }
        nestedHits.forEach(inner -> inner.addTo(hits, fetched));
        return fetched;
    }

    SearchHits page(InnerHits request, Total total, List<SearchHit> hits) {
        return request.size() == 0 ? new SearchHits(total, null, hits) : page(total, hits);
    }

    /** @param total null if it was not counted */
    public SearchHits page(@Nullable Total total, List<SearchHit> hits) {
        // The best score is that of all the matches, so a page past the last of them has one too.
        Float beyondLastPage = total != null && total.value() > 0 ? 1f : null;
        Float maxScore = sort.byRelevance() || options.trackScores()
                ? hits.stream()
                        .map(SearchHit::score)
                        .filter(Objects::nonNull)
                        .max(Float::compare)
                        .orElse(beyondLastPage)
                : null;
        return new SearchHits(total, maxScore, hits);
    }

    /** @param element the nested element that the hit stands for, or null for the whole log */
    SearchHit describe(Hit hit, StoredLog log, @Nullable NestedElement element) {
        Index index = targets.index(hit.namespace());
        MappedFields mapped = Objects.requireNonNull(mappedFields.get(hit.namespace()));
        boolean scored = sort.readsScore() || options.trackScores();
        var result = new SearchHit(
                options, index.name(), log, scored ? sort.scores().of(hit.namespace()) : null, sort.sortValues(hit));
        result.nestedIdentity = element;
        // An element reads as a source that holds nothing else.
        byte[] source = element == null
                ? log.source()
                : SourceTrees.write(SourceTrees.holding(element.path(), element.object()));
        if (options.source().enabled() && mapped.sourceEnabled()) {
            result.source = element == null ? sourceWriter.apply(source) : sourceWriter.apply(element);
        }
        if (ignoredSlot != null) {
            result.ignoredFields = hit.values().get(ignoredSlot).stream()
                    .map(Value::asText)
                    .distinct()
                    .toList();
        }
        result.fields = mapped.read(hit, mapped.readsSource() ? SourceTrees.read(source) : null, result.ignoredFields);
        for (Scripted field : scriptFields) {
            var cell = new Value.Many(hit.values().get(field.slot()));
            if (!cell.values().isEmpty()) {
                result.fields.put(field.name(), (json, _) -> field.script().write(cell, json));
            }
        }
        if (highlighter != null) {
            result.highlight = highlighter.highlight(index, source);
        }
        if (!namedQueries.isEmpty()) {
            result.matchedQueries = namedQueries.stream()
                    .filter(query -> hit.values().get(query.slot()).contains(new Value.Bool(true)))
                    .map(NamedQuery::name)
                    .toList();
        }
        return result;
    }

    private void checkSourceIsKept(FieldScope scope) {
        SourceFilter filter = options.source();
        if (!scope.mapping().sourceEnabled() && filter.enabled() && !filter.equals(SourceFilter.ALL)) {
            throw RequestException.illegalArgument("unable to fetch fields from _source field: _source is disabled in"
                    + " the mappings for index [" + scope.indices().getFirst().name() + "]");
        }
    }

    /** Adds to {@link #values}, and tells where. */
    int slot(Expression expression) {
        return slots.computeIfAbsent(expression, _ -> slots.size());
    }
}
