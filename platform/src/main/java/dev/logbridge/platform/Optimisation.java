package dev.logbridge.platform;

/** The ways in which the platform speeds itself up. Each can be switched off, to compare with the plain path. */
public enum Optimisation {
    COLUMN_PROMOTION,
    INDEXES,
    ROLLUPS,
    COLUMN_CACHE,
    SOURCE_CACHE,
    SHARED_RESULTS
}
