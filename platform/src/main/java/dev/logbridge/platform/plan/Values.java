package dev.logbridge.platform.plan;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.sql.SqlType;
import dev.logbridge.platform.store.Slot;
import java.util.List;

/** The SQL for an expression's values, in the cheapest form that can hold them. */
record Values(Sql sql, Form form, ValueType type) {
    enum Form {
        /** Exactly one value. */
        ONE,
        /** Exactly one value, of a type that could also be NULL. */
        FILLED,
        /** One value, or NULL. */
        OPTIONAL,
        /** An array with no NULL in it. */
        LIST
    }

    static Values none(ValueType type) {
        return new Values(new Sql.Cast(Sql.NULL, new SqlType.OrNull(SqlType.of(type))), Form.OPTIONAL, type);
    }

    static Values one(Sql sql, ValueType type) {
        return new Values(sql, Form.ONE, type);
    }

    static Values optional(Sql sql, ValueType type) {
        return new Values(sql, Form.OPTIONAL, type);
    }

    static Values list(Sql sql, ValueType type) {
        return new Values(sql, Form.LIST, type);
    }

    /** ClickHouse gives a bare number the narrowest type, which would not mix with a column's. */
    static Values constant(Value value) {
        Sql literal = new Sql.Literal(value);
        return one(value instanceof Value.Whole ? Fn.toInt64.of(literal) : literal, value.type());
    }

    static Values concat(List<Values> parts, ValueType type) {
        List<Values> present = parts.stream().filter(part -> !part.isNone()).toList();
        if (present.size() <= 1) {
            return present.isEmpty() ? none(type) : present.getFirst();
        }
        return list(Fn.arrayConcat.of(present.stream().map(Values::asList).toList()), type);
    }

    boolean isNone() {
        return sql instanceof Sql.Cast(Sql value, var _) && value.equals(Sql.NULL);
    }

    boolean isList() {
        return form == Form.LIST;
    }

    Sql asList() {
        if (isNone()) {
            return new Sql.Cast(Fn.array.of(), new SqlType.ArrayOf(SqlType.of(type)));
        }
        return switch (form) {
            case ONE, FILLED -> Fn.array.of(assumed());
            case OPTIONAL -> Fn.arrayResize.of(Fn.array.of(Fn.assumeNotNull.of(sql)), Fn.isNotNull.of(sql));
            case LIST -> sql;
        };
    }

    /** The value of a form that is not a list, and any value where there is none. */
    Sql assumed() {
        return form == Form.OPTIONAL || form == Form.FILLED ? Fn.assumeNotNull.of(sql) : sql;
    }

    Sql present() {
        if (isNone()) {
            return Sql.FALSE;
        }
        return switch (form) {
            case ONE, FILLED -> Sql.TRUE;
            case OPTIONAL -> Slot.presenceOf(sql).orElseGet(() -> Fn.isNotNull.of(sql));
            case LIST -> Fn.notEmpty.of(sql);
        };
    }

    /** The one value that stands for a list in a sort. */
    Values extreme(boolean greatest) {
        return isList() ? ifPresent((greatest ? Fn.arrayMax : Fn.arrayMin).of(sql), type) : this;
    }

    Values ifPresent(Sql result, ValueType resultType) {
        return optional(Fn.multiIf.of(present(), result, Sql.NULL), resultType);
    }
}
