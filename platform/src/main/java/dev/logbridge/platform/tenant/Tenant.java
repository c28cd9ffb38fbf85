package dev.logbridge.platform.tenant;

/**
 * Namespaces that share limits.
 *
 * @param line for queries
 * @param writes for large batches
 */
record Tenant(String name, TenantLimits limits, IngestRate ingest, Turns.Line line, Turns.Line writes) {}
