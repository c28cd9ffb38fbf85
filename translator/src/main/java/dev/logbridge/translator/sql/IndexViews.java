package dev.logbridge.translator.sql;

import dev.logbridge.dsl.sql.DataType;
import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.SqlViews;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.mapping.FieldKind;
import dev.logbridge.translator.mapping.Mapping;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Says which views there are, and which columns they have: one for each index, data stream and series of indices. */
public final class IndexViews {
    /** ClickHouse analyses every column of a view for each query on it. */
    private static final int MAX_COLUMNS = 2000;

    private final IndexCatalog catalog;
    private final SqlViews views;
    private Map<String, Known> known = Map.of();

    private record Known(List<Index> indices, SqlViews.Definition definition) {
        /** A mapping is immutable, so one that has changed is another object. */
        boolean isOf(List<Index> others) {
            return indices.size() == others.size()
                    && IntStream.range(0, others.size())
                            .allMatch(i ->
                                    indices.get(i).mapping() == others.get(i).mapping()
                                            && indices.get(i)
                                                    .namespace()
                                                    .equals(others.get(i).namespace()));
        }
    }

    public IndexViews(IndexCatalog catalog, SqlViews views) {
        this.catalog = catalog;
        this.views = views;
    }

    /** Brings the views up to date. Not thread-safe. */
    public void update() {
        var current = new LinkedHashMap<String, Known>();
        members().forEach((name, indices) -> {
            Known last = known.get(name);
            current.put(name, last != null && last.isOf(indices) ? last : new Known(indices, define(name, indices)));
        });
        known = current;
        views.show(current.values().stream().map(Known::definition).toList());
    }

    private Map<String, List<Index>> members() {
        var members = new TreeMap<String, List<Index>>();
        var plain = new TreeMap<String, Index>();
        var series = new HashSet<String>();
        for (Index index : catalog.indices()) {
            String name = index.name();
            if (index.closed() || index.settings().bool("index.blocks.read", false)) {
                continue;
            }
            if (index.dataStream() != null) {
                members.computeIfAbsent(index.dataStream(), _ -> new ArrayList<>())
                        .add(index);
            } else if (!index.hidden() && !name.startsWith(".")) {
                plain.put(name, index);
                members.put(name, List.of(index));
                int stem = views.family(name).length();
                if (stem > 0 && stem < name.length()) {
                    series.add(name.substring(0, stem + 1));
                }
            }
        }
        series.forEach(prefix -> members.put(
                prefix + "*",
                List.copyOf(plain.subMap(prefix, prefix + Character.MAX_VALUE).values())));
        return members;
    }

    private static SqlViews.Definition define(String name, List<Index> indices) {
        Map<Mapping, List<Namespace>> byMapping = indices.stream()
                .collect(Collectors.groupingBy(
                        Index::mapping, LinkedHashMap::new, Collectors.mapping(Index::namespace, Collectors.toList())));
        List<SqlViews.Column> columns = byMapping.keySet().stream()
                .flatMap(mapping -> mapping.matching("*").stream())
                .distinct()
                .sorted()
                .flatMap(field -> column(field, byMapping).stream())
                .limit(MAX_COLUMNS)
                .toList();
        return new SqlViews.Definition(
                name, indices.stream().map(Index::namespace).toList(), columns);
    }

    private static Optional<SqlViews.Column> column(String name, Map<Mapping, List<Namespace>> mappings) {
        Set<FieldType> types = EnumSet.noneOf(FieldType.class);
        var fields = new LinkedHashSet<String>();
        var constants = new HashMap<Namespace, String>();
        mappings.forEach((mapping, namespaces) -> mapping.field(name)
                .filter(field -> Fields.isColumn(field) && field.kind() != FieldKind.FLATTENED)
                .ifPresent(field -> {
                    boolean isText = Fields.typeOf(field) == DataType.TEXT;
                    types.add(isText ? FieldType.STRING : field.kind().storedAs());
                    fields.add(field.storedName());
                    if (isText) {
                        Fields.keywordsOf(field).forEach(keyword -> fields.add(keyword.storedName()));
                    }
                    if (field.computed().orElse(null) instanceof Expression.Constant(Value.Text(String text))) {
                        namespaces.forEach(namespace -> constants.put(namespace, text));
                    }
                }));
        return types.isEmpty()
                ? Optional.empty()
                : Optional.of(new SqlViews.Column(name, common(types), List.copyOf(fields), constants));
    }

    private static FieldType common(Set<FieldType> types) {
        if (types.size() == 1) {
            return types.iterator().next();
        }
        return Set.of(FieldType.LONG, FieldType.FLOAT, FieldType.DOUBLE).containsAll(types)
                ? FieldType.DOUBLE
                : Set.of(FieldType.TIME, FieldType.TIME_NANOS).containsAll(types) ? FieldType.TIME : FieldType.STRING;
    }
}
