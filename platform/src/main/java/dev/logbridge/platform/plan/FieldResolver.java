package dev.logbridge.platform.plan;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.store.Catalog;
import dev.logbridge.platform.store.Slot;
import java.util.Comparator;
import java.util.List;

/** The logical phase: from a use of a field to the slots that serve it, and the way to each. */
final class FieldResolver {
    private final TableScope scope;

    /** Where a slot's values are read from. */
    sealed interface Access {
        Slot slot();

        record SortKey(Slot slot) implements Access {}

        record Column(Slot slot, Sql.Name name) implements Access {}

        record InOverflow(Slot slot) implements Access {}
    }

    FieldResolver(TableScope scope) {
        this.scope = scope;
    }

    /** The slots, in the elements at this path, whose values can be read as the wanted type. */
    List<Access> resolve(String path, String field, FieldType wanted) {
        return resolve(path, field).stream()
                .filter(access -> Conversions.exists(access.slot().type(), wanted))
                .toList();
    }

    List<Access> resolve(String path, String field) {
        return scope.tenants().stream()
                .flatMap(tenant -> tenant.schema().slots(field).stream())
                .filter(slot -> slot.holdsValues() && slot.scope().equals(path))
                .distinct()
                .sorted(Comparator.comparing(Slot::type).thenComparing(Slot::shape))
                .map(this::access)
                .toList();
    }

    Access access(Slot slot) {
        if (slot.shape() == Slot.Shape.KEY) {
            return new Access.SortKey(slot);
        }
        return scope.table()
                .column(slot)
                .<Access>map(name -> new Access.Column(slot, name))
                .orElseGet(() -> new Access.InOverflow(slot));
    }

    boolean seen(Slot slot) {
        return scope.tenants().stream().anyMatch(tenant -> tenant.schema().has(slot));
    }

    boolean isFilled(Slot slot) {
        return scope.tenants().stream()
                .map(Catalog.Tenant::schema)
                .allMatch(schema ->
                        schema.filledSlots().contains(slot) || schema.slots().isEmpty());
    }

    /** Whether no nested element has several values in the slot. */
    boolean isSingleInElement(Slot slot) {
        Slot owners = slot.as(Slot.Shape.OWNERS);
        return scope.tenants().stream()
                .map(Catalog.Tenant::schema)
                .allMatch(schema -> schema.filledSlots().contains(owners) || !schema.has(owners));
    }

    boolean hasIrregularTokens(Slot slot) {
        return seen(slot.as(Slot.Shape.MARK));
    }
}
