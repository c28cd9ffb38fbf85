package dev.logbridge.compat.benchmark;

/** The tables of the report, in order. */
enum Table {
    INGEST(Group.INGEST, "Ingest in batches of 5,000", "logs", true, "5x"),
    DISK(Group.INGEST, "Disk before tuning", "MiB", false, "2x"),
    FIRST_SIGHT(Group.PANELS, "Dashboard panels, never seen before", "ms", false, "2x"),
    RECURRING(Group.PANELS, "Recurring dashboard panels, after tuning", "ms", false, "5x"),
    DISCOVER(Group.DISCOVER, "Discover with its histogram, after tuning", "ms", false, "2x"),
    LOOKUPS(Group.DISCOVER, "The newest 500 hits for a new value, after tuning", "ms", false, "at most 20 ms slower"),
    TUNED_DISK(Group.PANELS, "Disk after tuning", "MiB", false, "1.67x"),
    CLIENTS(Group.CLIENTS, "16 clients loading dashboards", "dashboards a second", true, "5x"),
    SLIDING(Group.SLIDING, "A dashboard over a sliding window, during ingest", "ms", false, "10x"),
    QUERIES(Group.QUERIES, "Query families, never seen before", "ms", false, "2x"),
    TUNED_QUERIES(Group.QUERIES, "Query families, after tuning", "ms", false, "2x"),
    AGGREGATIONS(Group.AGGREGATIONS, "Aggregations never seen before, few values", "ms", false, "2x"),
    WIDE_AGGREGATIONS(Group.AGGREGATIONS, "Aggregations never seen before, many values", "ms", false, "2x"),
    SMALL_QUERIES(Group.SMALL, "Query families, small index", "ms", false, ""),
    SMALL_AGGREGATIONS(Group.SMALL, "Aggregations, small index", "ms", false, ""),
    WRITES(Group.WRITES, "Single-document writes", "ms", false, ""),
    MEMORY(Group.INGEST, "Peak memory of all processes", "MiB", false, ""),
    START_UP(Group.INGEST, "Start-up", "ms", false, "within 5 s");

    /** What the command line picks from. */
    enum Group {
        INGEST,
        SMALL,
        QUERIES,
        AGGREGATIONS,
        PANELS,
        DISCOVER,
        CLIENTS,
        SLIDING,
        WRITES
    }

    final Group group;
    final String title;
    final String unit;
    final boolean moreIsBetter;
    final String target;

    Table(Group group, String title, String unit, boolean moreIsBetter, String target) {
        this.group = group;
        this.title = title;
        this.unit = unit;
        this.moreIsBetter = moreIsBetter;
        this.target = target;
    }
}
