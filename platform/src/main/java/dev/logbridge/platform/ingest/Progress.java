package dev.logbridge.platform.ingest;

/**
 * How far a table's searchable rows have come. Readers use it to see one moment, and caches to learn what changed.
 *
 * @param visible every write up to this sequence number is searchable
 * @param lastRetirement the newest visible write that replaced or deleted a log which has not been purged, or 0
 */
public record Progress(long visible, long lastRetirement) {}
