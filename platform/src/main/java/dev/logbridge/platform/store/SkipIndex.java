package dev.logbridge.platform.store;

import dev.logbridge.platform.sql.Sql;

/** The indexes that tuning can give a column. */
public enum SkipIndex {
    /** Skips the granules that lack a value. */
    VALUES("v_", "bloom_filter(0.01) GRANULARITY 1"),
    /** Lists the rows that hold each token. */
    WORDS("w_", "text(tokenizer = " + TokenFormat.TOKENIZER + ")");

    private final String prefix;
    private final String type;

    SkipIndex(String prefix, String type) {
        this.prefix = prefix;
        this.type = type;
    }

    public Sql.Name on(Sql.Name column) {
        return new Sql.Name(prefix + column.name());
    }

    String type() {
        return type;
    }
}
