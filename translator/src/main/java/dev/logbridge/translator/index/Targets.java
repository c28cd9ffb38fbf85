package dev.logbridge.translator.index;

import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.View;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.translator.access.Clearance;
import dev.logbridge.translator.access.Right;
import dev.logbridge.translator.mapping.FieldMapping;
import dev.logbridge.translator.mapping.IndexSettings;
import dev.logbridge.translator.mapping.Mapping;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one search reads: its indices, a view of their logs, the time of the request and the fields that it defines. */
public final class Targets implements AutoCloseable {
    private final IndexCatalog catalog;
    private final List<ResolvedIndex> resolved;
    private final List<Index> indices;
    private final View view;
    private final long now;
    private final Map<String, FieldMapping> runtimeFields;
    private final Map<Namespace, Map<String, Set<FieldType>>> storedTypes;
    private volatile @Nullable List<FieldScope> scopes;

    /** @param now in milliseconds */
    Targets(IndexCatalog catalog, List<ResolvedIndex> resolved, View view, long now) {
        this(catalog, resolved, view, now, Map.of(), new ConcurrentHashMap<>());
    }

    private Targets(
            IndexCatalog catalog,
            List<ResolvedIndex> resolved,
            View view,
            long now,
            Map<String, FieldMapping> runtimeFields,
            Map<Namespace, Map<String, Set<FieldType>>> storedTypes) {
        this.catalog = catalog;
        this.resolved = List.copyOf(resolved);
        this.indices = resolved.stream().map(ResolvedIndex::index).toList();
        this.view = view;
        this.now = now;
        this.runtimeFields = runtimeFields;
        this.storedTypes = storedTypes;
    }

    /** Opens other indices of the same catalog, for a query that looks something up. The caller closes them. */
    public Targets open(String expression) {
        return Clearance.current().withPurpose(Right.READ).run(() -> catalog.open(expression, IndexOptions.SEARCH));
    }

    public List<ResolvedIndex> resolved() {
        return resolved;
    }

    public List<Index> indices() {
        return indices;
    }

    public List<Namespace> namespaces() {
        return indices.stream().map(Index::namespace).toList();
    }

    public Index index(Namespace namespace) {
        for (Index index : indices) {
            if (index.namespace().id() == namespace.id()) {
                return index;
            }
        }
        throw new IllegalArgumentException("not among the targets: " + namespace);
    }

    public View view() {
        return view;
    }

    public long now() {
        return now;
    }

    /** @param sameLogs an observed form of this view */
    public Targets withView(View sameLogs) {
        return new Targets(catalog, resolved, sameLogs, now, runtimeFields, storedTypes);
    }

    /** @param wider takes over the duty to close this view */
    public Targets widenedTo(List<ResolvedIndex> all, View wider) {
        return new Targets(catalog, all, wider, now);
    }

    public Targets withNow(long millis) {
        return new Targets(catalog, resolved, view, millis, runtimeFields, storedTypes);
    }

    public Targets only(Predicate<Index> keep) {
        return narrowedTo(
                resolved.stream().filter(each -> keep.test(each.index())).toList());
    }

    private Targets narrowedTo(List<ResolvedIndex> some) {
        return new Targets(catalog, some, view, now, runtimeFields, storedTypes);
    }

    /** The field hides any mapped field of its name. */
    public Targets withRuntimeField(FieldMapping field) {
        var fields = new HashMap<>(runtimeFields);
        fields.put(field.name(), field);
        return new Targets(catalog, resolved, view, now, Map.copyOf(fields), storedTypes);
    }

    public Map<String, FieldMapping> runtimeFields() {
        return runtimeFields;
    }

    Set<FieldType> storedTypes(Index index, String field) {
        return storedTypes.computeIfAbsent(index.namespace(), view::fields).getOrDefault(field, Set.of());
    }

    public List<FieldScope> scopes() {
        record Likeness(Mapping mapping, IndexSettings searchSettings) {}
        List<FieldScope> known = scopes;
        if (known == null) {
            var groups = new LinkedHashMap<Likeness, List<ResolvedIndex>>();
            for (ResolvedIndex each : resolved) {
                IndexSettings settings = resolved.size() == 1
                        ? IndexSettings.EMPTY
                        : each.index()
                                .settings()
                                .filter(key -> key.startsWith("index.query") || key.startsWith("index.max_"));
                groups.computeIfAbsent(new Likeness(each.index().mapping(), settings), _ -> new ArrayList<>())
                        .add(each);
            }
            known = groups.values().stream()
                    .map(group -> new FieldScope(groups.size() == 1 ? this : narrowedTo(group)))
                    .toList();
            scopes = known;
        }
        return known;
    }

    /** Translates once per distinct mapping, and applies each result to its own indices. */
    public Filter filter(Function<FieldScope, Filter> translate) {
        Map<Filter, Set<Namespace>> results = perScope(translate);
        if (results.size() == 1) {
            return results.keySet().iterator().next();
        }
        var alternatives = new ArrayList<Filter>();
        results.forEach((filter, where) -> alternatives.add(Filter.allOf(new Filter.InNamespaces(where), filter)));
        return Filter.anyOf(alternatives);
    }

    /** As {@link #filter}. Whole numbers are widened beside fractions, and a {@code Nothing} fits any type. */
    public Expression expression(Function<FieldScope, Expression> translate) {
        Map<Expression, Set<Namespace>> results = perScope(translate);
        Set<ValueType> types = results.keySet().stream()
                .filter(expression -> !(expression instanceof Expression.Nothing))
                .map(Expression::type)
                .collect(Collectors.toSet());
        if (types.isEmpty()) {
            return results.keySet().stream().findFirst().orElse(new Expression.Nothing(ValueType.STRING));
        }
        if (types.size() > 1
                && !Set.of(ValueType.LONG, ValueType.DOUBLE, ValueType.BOOLEAN).containsAll(types)) {
            throw RequestException.illegalArgument(
                            "the indices give this value different types: " + new TreeSet<>(types))
                    .inSearchPhase();
        }
        ValueType type = types.size() == 1 ? types.iterator().next() : ValueType.DOUBLE;
        var branches = new ArrayList<Map.Entry<Expression, Set<Namespace>>>(results.entrySet());
        Expression joined = converted(branches.removeLast().getKey(), type);
        for (Map.Entry<Expression, Set<Namespace>> branch : branches) {
            joined = new Expression.Choose(
                    new Filter.InNamespaces(branch.getValue()), converted(branch.getKey(), type), joined);
        }
        return joined;
    }

    private static Expression converted(Expression values, ValueType type) {
        if (values instanceof Expression.Nothing) {
            return new Expression.Nothing(type);
        }
        return values.type() == type ? values : new Expression.Call(BasicFunction.TO_DOUBLE, List.of(values), type);
    }

    private <T> Map<T, Set<Namespace>> perScope(Function<FieldScope, T> translate) {
        var results = new LinkedHashMap<T, Set<Namespace>>();
        for (FieldScope scope : scopes()) {
            results.computeIfAbsent(translate.apply(scope), _ -> new LinkedHashSet<>())
                    .addAll(scope.targets().namespaces());
        }
        return results;
    }

    /** The logs that the aliases of the search let through. */
    public Filter aliasFilter(BiFunction<JsonValue, Targets, Filter> translate) {
        if (resolved.stream().allMatch(each -> each.aliasFilters().isEmpty())) {
            return Filter.ALL;
        }
        Map<List<String>, List<ResolvedIndex>> groups = resolved.stream()
                .collect(Collectors.groupingBy(ResolvedIndex::aliasFilters, LinkedHashMap::new, Collectors.toList()));
        var alternatives = new ArrayList<Filter>();
        groups.forEach((queries, group) -> {
            // A request's own fields must not change what an alias lets through.
            var some = new Targets(catalog, group, view, now, Map.of(), storedTypes);
            Filter passes = queries.isEmpty()
                    ? Filter.ALL
                    : Filter.anyOf(queries.stream()
                            .map(query -> translate.apply(Json.parse(query.getBytes(StandardCharsets.UTF_8)), some))
                            .toList());
            Filter inGroup = groups.size() == 1 ? Filter.ALL : new Filter.InNamespaces(Set.copyOf(some.namespaces()));
            alternatives.add(Filter.allOf(inGroup, passes));
        });
        return Filter.anyOf(alternatives);
    }

    /** The field as the first index that has it maps it. */
    public Optional<FieldMapping> field(String name) {
        return scopes().stream().flatMap(scope -> scope.field(name).stream()).findFirst();
    }

    public List<String> matching(String pattern) {
        return scopes().stream()
                .flatMap(scope -> scope.matching(pattern).stream())
                .distinct()
                .sorted()
                .toList();
    }

    /** Whether some log may have several values. */
    public boolean isMultiValued(String name) {
        return scopes().stream()
                .anyMatch(scope -> scope.field(name)
                        .filter(field -> runtimeFields.containsKey(name)
                                || (field.computed().isEmpty()
                                        && scope.indices().stream()
                                                .anyMatch(index ->
                                                        view.isMultiValued(index.namespace(), field.storedName()))))
                        .isPresent());
    }

    /** The values for sorting and arithmetic: where types are mixed, the numbers. Empty if no index has the field. */
    public Optional<FieldValues> values(String name) {
        return new MixedTypes(this, name).values(false);
    }

    /** The values for grouping and counting: where types are mixed, all of them as strings. */
    public Optional<FieldValues> groupingValues(String name) {
        return new MixedTypes(this, name).values(true);
    }

    @Override
    public void close() {
        view.close();
    }
}
