package dev.logbridge.dsl;

/** Bounds on the size of a request that Elasticsearch has no setting for. Each keeps memory within a 1 GiB heap. */
public enum Limit {
    JSON_TOKENS(1_000_000, "values, keys and brackets in one JSON text"),
    LOG_BYTES(32 << 20, "bytes in one log"),
    FIELDS(150_000, "fields, multi-fields and objects in one index"),
    BULK_ITEMS(250_000, "items in one bulk request"),
    BULK_INDICES(10_000, "indices in one bulk request"),
    SEARCHES(1000, "searches in one multi-search"),
    SEARCH_OBJECTS(40_000, "objects, such as clauses and aggregations, in one search"),
    SORT_KEYS(1000, "keys in one sort"),
    PERCENTILES(1000, "percents or values in one aggregation"),
    RESULTS(1_000_000, "results of aggregations, over all the buckets of one search"),
    QUERY_STRING(1_000_000, "characters in one query string"),
    QUERY_STRING_TOKENS(40_000, "words and operators in one query string"),
    PATTERN(32_766, "characters in one wildcard or prefix"),
    REPLY_BYTES(128 << 20, "bytes in one reply");

    private final int most;
    private final String counted;

    Limit(int most, String counted) {
        this.most = most;
        this.counted = counted;
    }

    public int most() {
        return most;
    }

    public void check(long count) {
        if (count > most) {
            throw RequestException.illegalArgument("the limit is " + most + " " + counted);
        }
    }

    public String checked(String text) {
        check(text.length());
        return text;
    }
}
