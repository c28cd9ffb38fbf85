package dev.logbridge.platform;

/** @param bytes a namespace that shares a table is charged in proportion to its logs */
public record NamespaceStats(long logs, long bytes) {}
