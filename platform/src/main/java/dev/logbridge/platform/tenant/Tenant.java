package dev.logbridge.platform.tenant;

/** Namespaces that share limits. */
record Tenant(String name, TenantLimits limits, IngestRate ingest, Turns.Line line) {}
