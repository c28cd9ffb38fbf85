package dev.logbridge.translator;

/**
 * The shape that a caller expects, from its URL parameters and the version that the gateway reports.
 *
 * @param typedKeys aggregation names carry their kind, as in {@code sterms#hosts}
 * @param totalHitsAsNumber {@code hits.total} is a number and not an object
 * @param documentTypes hits and write results carry {@code _type}
 */
public record ReplyStyle(boolean typedKeys, boolean totalHitsAsNumber, boolean documentTypes) {}
