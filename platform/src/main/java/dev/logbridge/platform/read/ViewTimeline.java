package dev.logbridge.platform.read;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.View;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Group;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.query.RawQuery;
import dev.logbridge.platform.query.Test;
import dev.logbridge.platform.rollup.Timeline;
import dev.logbridge.platform.store.Catalog;
import dev.logbridge.platform.store.FieldSchema;
import dev.logbridge.platform.store.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of a query as one {@link Timeline}. */
record ViewTimeline(
        List<TableView> tables,
        Expression.Field timeField,
        View.TimeBounds bounds,
        Version version,
        BiFunction<GroupedQuery, Boolean, List<Group>> scanner,
        Function<RawQuery, List<Hit>> finder,
        BooleanSupplier fewRows)
        implements Timeline {

    /** Empty unless every table is ordered by the same field, in milliseconds, and no log has several values of it. */
    static Optional<ViewTimeline> of(
            List<TableView> tables,
            BiFunction<GroupedQuery, Boolean, List<Group>> scanner,
            Function<RawQuery, List<Hit>> finder,
            BooleanSupplier fewRows) {
        Slot key = tables.isEmpty() ? null : tables.getFirst().table().timeKey().orElse(null);
        if (key == null
                || key.type() != FieldType.TIME
                || !tables.stream().allMatch(table -> table.table().timeKey().equals(Optional.of(key)))) {
            return Optional.empty();
        }
        if (schemas(tables)
                .anyMatch(schema -> schema.slots(key.field()).stream().anyMatch(slot -> !slot.equals(key)))) {
            return Optional.empty();
        }
        return schemas(tables)
                .flatMap(schema -> schema.sighting(key).stream())
                .reduce(FieldSchema.Sighting::merge)
                .map(seen -> new ViewTimeline(
                        tables,
                        new Expression.Field(key.field(), key.type()),
                        new View.TimeBounds(seen.earliest(), seen.latest()),
                        version(tables),
                        scanner,
                        finder,
                        fewRows));
    }

    static Version version(List<TableView> tables) {
        return new Version(
                tables.stream().map(table -> table.progress().visible()).toList(),
                tables.stream()
                        .map(table -> table.flusher().changeLog().expiries())
                        .toList());
    }

    @Override
    public boolean isSmall() {
        return fewRows.getAsBoolean();
    }

    @Override
    public boolean hasUntimedLogs() {
        return schemas(tables).anyMatch(schema -> schema.has(Slot.UNTIMED));
    }

    @Override
    public boolean isSingleValued(Expression.Field field) {
        return schemas(tables).noneMatch(schema -> schema.isMultiValued(field.name()));
    }

    @Override
    public boolean isUnchanged(Version other, long from, long to) {
        if (!other.expiries().equals(version.expiries())) {
            return false;
        }
        for (int i = 0; i < tables.size(); i++) {
            long ours = version.visible().get(i);
            long theirs = other.visible().get(i);
            if (ours != theirs && tables.get(i).flusher().changeLog().lastChange(from, to) > Math.min(ours, theirs)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public List<Group> scan(GroupedQuery query, boolean small) {
        return scanner.apply(query, small);
    }

    @Override
    public List<Hit> find(RawQuery query) {
        return finder.apply(query);
    }

    @Override
    public OptionalLong addedSince(Version earlier) {
        if (!earlier.expiries().equals(version.expiries())) {
            return OptionalLong.empty();
        }
        long added = 0;
        for (int i = 0; i < tables.size(); i++) {
            OptionalLong ofTable = tables.get(i)
                    .flusher()
                    .changeLog()
                    .added(earlier.visible().get(i), version.visible().get(i));
            if (ofTable.isEmpty()) {
                return ofTable;
            }
            added += ofTable.getAsLong();
        }
        return OptionalLong.of(added);
    }

    @Override
    public Filter writtenAfter(@Nullable Version earlier) {
        var ofTables = new ArrayList<Filter>();
        for (int i = 0; i < tables.size(); i++) {
            Value after =
                    earlier == null ? null : new Value.Whole(earlier.visible().get(i));
            var written = new Test.Range(
                    after, false, new Value.Whole(version.visible().get(i)), true);
            ofTables.add(Filter.allOf(
                    new Filter.InNamespaces(tables.get(i).tenants().stream()
                            .map(Catalog.Tenant::namespace)
                            .collect(Collectors.toSet())),
                    new Filter.Matches(Expression.Property.SEQUENCE, written)));
        }
        return Filter.anyOf(ofTables);
    }

    /** The same, but that its grouped queries first try another way. */
    ViewTimeline scanningBy(Function<GroupedQuery, Optional<List<Group>>> quicker) {
        return new ViewTimeline(
                tables,
                timeField,
                bounds,
                version,
                (query, small) -> quicker.apply(query).orElseGet(() -> scan(query, small)),
                finder,
                fewRows);
    }

    private static Stream<FieldSchema> schemas(List<TableView> tables) {
        return tables.stream().flatMap(table -> table.tenants().stream()).map(Catalog.Tenant::schema);
    }
}
