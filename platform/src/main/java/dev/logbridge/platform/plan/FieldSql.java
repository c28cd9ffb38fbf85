package dev.logbridge.platform.plan;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.plan.FieldResolver.Access;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Test;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.store.Layout;
import dev.logbridge.platform.store.Slot;
import java.util.List;

/** Reads fields and nested elements from the slots that the logical phase found. */
record FieldSql(RowContext row, FieldResolver resolver) {
    private static final long NANOS_PER_MILLI = 1_000_000;

    Values read(Expression.Field field) {
        return Values.concat(
                accesses(field).stream()
                        .map(access -> read(access, field.readAs()))
                        .toList(),
                field.type());
    }

    Values storedText(String field) {
        return Values.concat(
                accesses(new Expression.Field(field, FieldType.TOKENS)).stream()
                        .map(this::stored)
                        .toList(),
                ValueType.STRING);
    }

    /** Whether no log holds one of the field's values twice. */
    boolean neverRepeats(Expression.Field field) {
        return field.readAs() == FieldType.STRING
                && accesses(field).stream()
                        .map(Access::slot)
                        .allMatch(slot -> slot.type() == FieldType.STRING && !resolver.seen(slot.as(Slot.Shape.MARK)));
    }

    /** Tests each slot on its own, which keeps every one in its cheapest form. */
    Sql matches(Expression.Field field, Test test) {
        return Sql.or(accesses(field).stream()
                .map(access -> matches(access, field.readAs(), test))
                .toList());
    }

    Sql phrase(Filter.Phrase phrase) {
        return Sql.or(accesses(new Expression.Field(phrase.field(), FieldType.TOKENS)).stream()
                .map(access ->
                        row.lambdas().any(stored(access), text -> tokens(access).phrase(text, phrase)))
                .toList());
    }

    Sql has(String field) {
        return Sql.or(resolver.resolve(row.path(), field).stream()
                .map(access -> {
                    Values stored = stored(access);
                    return access.slot().type() == FieldType.TOKENS ? Fn.notEmpty.of(stored.sql()) : stored.present();
                })
                .toList());
    }

    /** The numbers of the elements at a path that lie within the current one. */
    Sql elements(String path) {
        if (path.equals(row.path())) {
            return Fn.array.of(row.element());
        }
        Sql all = allElements(path);
        return row.path().isEmpty() || !path.startsWith(row.path() + ".")
                ? all
                : row.lambdas()
                        .over(Fn.arrayFilter, all, inner -> Fn.equals.of(enclosing(row.path(), inner), row.element()));
    }

    /** Elements are numbered in document order, so the one around another is the last of its path not after it. */
    Sql enclosing(String path, Sql element) {
        return row.lambdas().over(Fn.arrayLast, allElements(path), outer -> Fn.lessOrEquals.of(outer, element));
    }

    List<Access> accesses(Expression.Field field) {
        return resolver.resolve(row.path(), field.name(), field.readAs());
    }

    TokenSql tokens(Access access) {
        return new TokenSql(row.lambdas(), resolver.hasIrregularTokens(access.slot()));
    }

    private Sql allElements(String path) {
        Slot slot = Slot.elements(path);
        return resolver.seen(slot)
                ? column(resolver.access(slot))
                : Values.none(ValueType.LONG).asList();
    }

    private Sql matches(Access access, FieldType readAs, Test test) {
        Slot slot = access.slot();
        if (readAs == FieldType.TOKENS) {
            return row.lambdas().any(stored(access), text -> tokens(access).matches(text, test));
        }
        if (access instanceof Access.SortKey && readAs == FieldType.TIME) {
            // On the bare key, so that the primary index applies.
            Sql timed = resolver.seen(Slot.UNTIMED) ? Fn.greater.of(Layout.TIME, Sql.of(Layout.NO_TIME)) : Sql.TRUE;
            return Sql.and(timed, TestSql.apply(test, Layout.TIME));
        }
        if (access instanceof Access.Column
                && slot.type() == readAs
                && slot.shape() == Slot.Shape.SINGLE
                && test instanceof Test.OneOf
                && (readAs == FieldType.STRING || readAs == FieldType.LONG || readAs == FieldType.IP)) {
            row.scope().uses().accept(new FieldUse(slot, FieldUse.Kind.EQUALITY));
        }
        Values values = read(access, readAs);
        if (test.equals(Test.ANY)) {
            return values.present();
        }
        if (values.isList() && test instanceof Test.OneOf(List<Value> wanted) && wanted.size() == 1) {
            Sql value = Values.constant(wanted.getFirst()).sql();
            // ClickHouse's has() does not find the empty string in a dictionary-coded array.
            return value.equals(Sql.of(""))
                    ? Fn.hasAny.of(values.sql(), Fn.array.of(value))
                    : Fn.has.of(values.sql(), value);
        }
        Sql condition = FilterSql.matches(values, test, row.lambdas());
        boolean keyed = slot.shape() == Slot.Shape.SINGLE && resolver.seen(slot.as(Slot.Shape.KEY));
        return keyed && test instanceof Test.Range range ? Sql.and(keyBounds(range, readAs), condition) : condition;
    }

    /** What a range on a time in nanoseconds says about the sort key, which is in milliseconds. */
    private static Sql keyBounds(Test.Range range, FieldType readAs) {
        if (readAs != FieldType.TIME && readAs != FieldType.TIME_NANOS) {
            return Sql.TRUE;
        }
        long unit = readAs == FieldType.TIME ? 1 : NANOS_PER_MILLI;
        Value lower =
                range.lower() instanceof Value.Whole(long value) ? new Value.Whole(Math.floorDiv(value, unit)) : null;
        Value upper =
                range.upper() instanceof Value.Whole(long value) ? new Value.Whole(Math.floorDiv(value, unit)) : null;
        return TestSql.apply(new Test.Range(lower, true, upper, true), Layout.TIME);
    }

    private Values read(Access access, FieldType readAs) {
        Values stored = stored(access);
        if (readAs != FieldType.TOKENS) {
            return Conversions.convert(stored, access.slot().type(), readAs, row.lambdas());
        }
        Sql tokens = row.lambdas()
                .map(stored, ValueType.STRING, tokens(access)::tokens)
                .sql();
        return Values.list(stored.isList() ? Fn.arrayFlatten.of(tokens) : tokens, ValueType.STRING);
    }

    private Values stored(Access access) {
        Slot slot = access.slot();
        ValueType type = slot.type().valueType();
        Sql column = column(access);
        if (access instanceof Access.SortKey) {
            return resolver.seen(Slot.UNTIMED)
                    ? Values.optional(Fn.nullIf.of(column, Sql.of(Layout.NO_TIME)), type)
                    : Values.one(column, type);
        }
        if (!slot.scope().isEmpty()) {
            Sql owners = column(resolver.access(slot.as(Slot.Shape.OWNERS)));
            if (slot.type() != FieldType.TOKENS && resolver.isSingleInElement(slot)) {
                return Values.optional(Fn.arrayElementOrNull.of(column, Fn.indexOf.of(owners, row.element())), type);
            }
            return Values.list(
                    row.lambdas()
                            .over(Fn.arrayFilter, column, owners, (_, owner) -> Fn.equals.of(owner, row.element())),
                    type);
        }
        if (slot.isList() || slot.type() == FieldType.TOKENS) {
            return slot.isList() ? Values.list(column, type) : Values.one(column, type);
        }
        return new Values(column, resolver.isFilled(slot) ? Values.Form.FILLED : Values.Form.OPTIONAL, type);
    }

    private Sql column(Access access) {
        if (access instanceof Access.InOverflow(Slot slot)) {
            row.scope().uses().accept(new FieldUse(slot, FieldUse.Kind.READ));
        }
        return switch (access) {
            case Access.SortKey _ -> Layout.TIME;
            case Access.Column(var _, Sql.Name name) -> name;
            case Access.InOverflow(Slot slot) -> slot.overflowLookup();
        };
    }
}
