package dev.logbridge.platform.sql;

import dev.logbridge.platform.ValueType;

/** A ClickHouse type. */
public sealed interface SqlType {
    enum Simple implements SqlType {
        UInt8,
        UInt32,
        UInt64,
        Int32,
        Int64,
        Int128,
        Float32,
        Float64,
        Bool,
        String,
        IPv6
    }

    record OrNull(SqlType inner) implements SqlType {}

    record ArrayOf(SqlType element) implements SqlType {}

    record Dictionary(SqlType inner) implements SqlType {}

    static Simple of(ValueType type) {
        return switch (type) {
            case LONG -> Simple.Int64;
            case DOUBLE -> Simple.Float64;
            case STRING -> Simple.String;
            case BOOLEAN -> Simple.Bool;
            case IP -> Simple.IPv6;
        };
    }
}
