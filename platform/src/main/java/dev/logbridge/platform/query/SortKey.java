package dev.logbridge.platform.query;

/** Sorts by an expression. Of several values, the least counts when ascending and the greatest when descending. */
public record SortKey(Expression value, boolean descending, boolean missingFirst) {}
