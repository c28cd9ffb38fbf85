package dev.logbridge.gateway.server;

import dev.logbridge.dsl.Limit;

/** A guess at the memory that reading a body takes, beside the body itself. */
final class ParsingCost {
    private static final long PER_TOKEN = 100;
    private static final long PER_BULK_ITEM = 300;
    private static final int SHORTEST_BULK_ITEM = 16;

    private ParsingCost() {}

    /** @param logs whether it holds logs, which are read as a stream, or else becomes a tree */
    static long of(byte[] body, boolean logs) {
        if (logs) {
            return Math.min(body.length / SHORTEST_BULK_ITEM, Limit.BULK_ITEMS.most()) * PER_BULK_ITEM;
        }
        long tokens = 0;
        for (byte unit : body) {
            if (unit == ',' || unit == ':' || unit == '{' || unit == '[') {
                tokens++;
            }
        }
        return Math.min(tokens, Limit.JSON_TOKENS.most()) * PER_TOKEN;
    }
}
