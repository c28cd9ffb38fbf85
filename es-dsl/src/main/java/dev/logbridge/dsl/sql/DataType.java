package dev.logbridge.dsl.sql;

import java.util.Locale;

/** The type of a column, or of a part of an expression. */
public enum DataType {
    NULL,
    BOOLEAN,
    BYTE,
    SHORT,
    INTEGER,
    LONG,
    UNSIGNED_LONG,
    HALF_FLOAT,
    FLOAT,
    SCALED_FLOAT,
    DOUBLE,
    KEYWORD,
    TEXT,
    DATETIME,
    /** Replies call it a datetime too. */
    DATETIME_NANOS,
    IP;

    public boolean isNumeric() {
        return compareTo(BYTE) >= 0 && compareTo(DOUBLE) <= 0;
    }

    public boolean isWhole() {
        return isNumeric() && compareTo(HALF_FLOAT) < 0;
    }

    public boolean isSinglePrecision() {
        return this == FLOAT || this == HALF_FLOAT;
    }

    public boolean isText() {
        return this == KEYWORD || this == TEXT;
    }

    public boolean isTime() {
        return this == DATETIME || this == DATETIME_NANOS;
    }

    public String typeName() {
        return (isTime() ? DATETIME : this).name().toLowerCase(Locale.ROOT);
    }

    public String standardName() {
        return switch (this) {
            case BYTE -> "TINYINT";
            case SHORT -> "SMALLINT";
            case LONG -> "BIGINT";
            case UNSIGNED_LONG -> "NUMERIC";
            case FLOAT -> "REAL";
            case HALF_FLOAT -> "FLOAT";
            case SCALED_FLOAT -> "DOUBLE";
            case KEYWORD, TEXT, IP -> "VARCHAR";
            case DATETIME, DATETIME_NANOS -> "TIMESTAMP";
            case NULL, BOOLEAN, INTEGER, DOUBLE -> name();
        };
    }
}
