package dev.logbridge.platform.store;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.sql.SqlType;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * One place where a field's values are kept. A field has a slot for each type and shape that it has been seen with.
 *
 * @param scope the path of the nested elements that hold the field, or empty for the log itself
 */
public record Slot(String scope, String field, FieldType type, Shape shape) {
    /** Recorded for a namespace in which some log has no single value of the time field. */
    public static final Slot UNTIMED = new Slot("", "", FieldType.TIME, Shape.MARK);

    public enum Shape {
        /** At most one value a log. */
        SINGLE,
        LIST,
        /** For each value of the {@code LIST} slot, the number of the nested element that it belongs to. */
        OWNERS,
        /** The table's sort key. For nanoseconds, it holds milliseconds beside the {@code SINGLE} slot. */
        KEY,
        /** Holds nothing, and records a fact. For tokens: some were stacked or escaped. For strings: a log may hold one twice. */
        MARK
    }

    /** The numbers of the nested elements at a path. */
    public static Slot elements(String path) {
        return new Slot(path, "", FieldType.LONG, Shape.LIST);
    }

    public Slot as(Shape other) {
        return new Slot(scope, field, type, other);
    }

    /** Whether this slot gives values of its field. */
    public boolean holdsValues() {
        return shape == Shape.SINGLE || shape == Shape.LIST || (shape == Shape.KEY && type == FieldType.TIME);
    }

    public boolean canHaveColumn() {
        return shape != Shape.KEY && shape != Shape.MARK;
    }

    public boolean isList() {
        return shape == Shape.LIST || shape == Shape.OWNERS;
    }

    public Storage storage() {
        return shape == Shape.OWNERS ? Storage.INT64 : Storage.of(type);
    }

    /** Names the slot in the overflow and in its column, so that writers agree without asking each other. */
    public long key() {
        String identity = type + " " + shape + " " + scope.length() + " " + scope + field;
        try {
            return ByteBuffer.wrap(MessageDigest.getInstance("SHA-256")
                                    .digest(identity.getBytes(StandardCharsets.UTF_8)))
                            .getLong()
                    >>> 1;
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    public Sql.Name columnName() {
        return new Sql.Name("f_" + Layout.readable(field) + "_" + Long.toString(key(), Character.MAX_RADIX));
    }

    /** Reads the slot from the overflow arrays, with the type that its column would have. */
    public Sql overflowLookup() {
        Overflow overflow = storage().overflow();
        Sql key = Sql.of(key());
        if (isList()) {
            var value = new Sql.Name("overflow_value");
            var name = new Sql.Name("overflow_key");
            return Fn.arrayFilter.of(
                    new Sql.Lambda(List.of(value, name), Fn.equals.of(name, key)),
                    overflow.valuesColumn(),
                    overflow.keysColumn());
        }
        Fn element = type == FieldType.TOKENS ? Fn.arrayElement : Fn.arrayElementOrNull;
        return element.of(overflow.valuesColumn(), Fn.indexOf.of(overflow.keysColumn(), key));
    }

    /** If the value is an {@link #overflowLookup} of one value, a test for it that reads only the keys. */
    public static Optional<Sql> presenceOf(Sql value) {
        return value instanceof Sql.Call(Fn element, List<Sql> arguments)
                        && element == Fn.arrayElementOrNull
                        && arguments.getLast() instanceof Sql.Call(Fn position, List<Sql> sought)
                        && position == Fn.indexOf
                        && Arrays.stream(Overflow.values())
                                .anyMatch(overflow -> overflow.keysColumn().equals(sought.getFirst()))
                ? Optional.of(Fn.has.of(sought))
                : Optional.empty();
    }

    public SqlType columnType(boolean dictionary) {
        SqlType plain = storage().sqlType();
        // Text that is present is never an empty string, so it needs no null map.
        SqlType cell = isList() || type == FieldType.TOKENS ? plain : new SqlType.OrNull(plain);
        SqlType coded = dictionary ? new SqlType.Dictionary(cell) : cell;
        return isList() ? new SqlType.ArrayOf(coded) : coded;
    }
}
