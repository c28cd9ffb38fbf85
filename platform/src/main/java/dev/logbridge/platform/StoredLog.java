package dev.logbridge.platform;

/**
 * A log as it was sent.
 *
 * @param version how many times its id has been written, or the writer's own version
 * @param operation the number of the write within its namespace, from 0
 * @param routing the writer's routing key, or empty
 */
public record StoredLog(String id, long version, long operation, String routing, byte[] source) {}
