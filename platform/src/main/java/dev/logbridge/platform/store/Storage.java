package dev.logbridge.platform.store;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.sql.SqlType;

/** How a value lies in a column. */
public enum Storage {
    STRING(SqlType.Simple.String, Overflow.STRINGS),
    INT64(SqlType.Simple.Int64, Overflow.LONGS),
    BYTE(SqlType.Simple.UInt8, Overflow.LONGS),
    FLOAT64(SqlType.Simple.Float64, Overflow.DOUBLES),
    FLOAT32(SqlType.Simple.Float32, Overflow.DOUBLES),
    ADDRESS(SqlType.Simple.IPv6, Overflow.ADDRESSES);

    private final SqlType.Simple sqlType;
    private final Overflow overflow;

    Storage(SqlType.Simple sqlType, Overflow overflow) {
        this.sqlType = sqlType;
        this.overflow = overflow;
    }

    public static Storage of(FieldType type) {
        return switch (type) {
            case STRING, TOKENS -> STRING;
            case LONG, TIME, TIME_NANOS, POINT -> INT64;
            case BOOLEAN -> BYTE;
            case DOUBLE -> FLOAT64;
            case FLOAT -> FLOAT32;
            case IP -> ADDRESS;
        };
    }

    public SqlType.Simple sqlType() {
        return sqlType;
    }

    public Overflow overflow() {
        return overflow;
    }
}
