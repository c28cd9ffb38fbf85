package dev.logbridge.platform;

import java.nio.ByteBuffer;
import java.util.List;

/** A constant in a query, or a cell of a result. */
public sealed interface Value {
    None NONE = new None();

    record Whole(long value) implements Value {}

    record Real(double value) implements Value {}

    record Text(String value) implements Value {}

    record Bool(boolean value) implements Value {}

    /** An IPv6 address, most significant half first. IPv4 is mapped into {@code ::ffff:0:0/96}. */
    record Address(long high, long low) implements Value {
        public static Address of(byte[] sixteenBytes) {
            ByteBuffer buffer = ByteBuffer.wrap(sixteenBytes);
            return new Address(buffer.getLong(), buffer.getLong());
        }

        public byte[] bytes() {
            return ByteBuffer.allocate(16).putLong(high).putLong(low).array();
        }
    }

    /** Only in results. */
    record Many(List<Value> values) implements Value {
        public Many {
            values = List.copyOf(values);
        }
    }

    /** No value. Only in results. */
    record None() implements Value {}

    default ValueType type() {
        return switch (this) {
            case Whole _ -> ValueType.LONG;
            case Real _ -> ValueType.DOUBLE;
            case Text _ -> ValueType.STRING;
            case Bool _ -> ValueType.BOOLEAN;
            case Address _ -> ValueType.IP;
            case Many _, None _ -> throw new IllegalArgumentException("not a single value: " + this);
        };
    }

    default long asLong() {
        if (this instanceof Whole(long value)) {
            return value;
        }
        throw new IllegalStateException("not a whole number: " + this);
    }

    /** A number or boolean as a double, and NaN for no value. */
    default double asDouble() {
        return switch (this) {
            case Whole(long value) -> value;
            case Real(double value) -> value;
            case Bool(boolean value) -> value ? 1 : 0;
            case None _ -> Double.NaN;
            case Text _, Address _, Many _ -> throw new IllegalStateException("not a number: " + this);
        };
    }

    default String asText() {
        if (this instanceof Text(String value)) {
            return value;
        }
        throw new IllegalStateException("not text: " + this);
    }

    default List<Value> asList() {
        return switch (this) {
            case Many(List<Value> values) -> values;
            case None _ -> List.of();
            default -> List.of(this);
        };
    }
}
