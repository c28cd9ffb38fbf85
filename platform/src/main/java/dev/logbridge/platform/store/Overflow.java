package dev.logbridge.platform.store;

import dev.logbridge.platform.sql.Sql;
import java.util.Locale;

/** A pair of parallel arrays, of slot keys and of values, for the slots that have no column. */
public enum Overflow {
    STRINGS,
    LONGS,
    DOUBLES,
    ADDRESSES;

    public Storage storage() {
        return switch (this) {
            case STRINGS -> Storage.STRING;
            case LONGS -> Storage.INT64;
            case DOUBLES -> Storage.FLOAT64;
            case ADDRESSES -> Storage.ADDRESS;
        };
    }

    public Sql.Name keysColumn() {
        return new Sql.Name(name().toLowerCase(Locale.ROOT) + "_keys");
    }

    public Sql.Name valuesColumn() {
        return new Sql.Name(name().toLowerCase(Locale.ROOT) + "_values");
    }
}
