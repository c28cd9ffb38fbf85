package dev.logbridge.gateway.server;

import dev.logbridge.dsl.Limit;
import java.nio.ByteBuffer;

/** A guess at the memory that reading a body takes, beside the body itself. */
public final class ParsingCost {
    private static final long PER_TOKEN = 100;
    private static final long PER_BULK_LINE = 400;
    private static final long LOW_BITS = 0x7F7F7F7F7F7F7F7FL;

    private ParsingCost() {}

    /** @param logs whether it may hold logs, which are read as a stream, or else becomes a tree */
    public static long of(byte[] body, boolean logs) {
        long lines = count(body, '\n');
        if (logs && lines > 1) {
            return Math.min(lines, 2L * Limit.BULK_ITEMS.most()) * PER_BULK_LINE;
        }
        long tokens = count(body, ',') + count(body, ':') + count(body, '{') + count(body, '[');
        return Math.min(tokens, Limit.JSON_TOKENS.most()) * PER_TOKEN;
    }

    /** Eight bytes at a time, because all that is ingested passes through here. The last few are left out. */
    private static long count(byte[] body, char wanted) {
        ByteBuffer words = ByteBuffer.wrap(body);
        long pattern = wanted * 0x0101010101010101L;
        long count = 0;
        for (int at = 0; at + Long.BYTES <= body.length; at += Long.BYTES) {
            long differences = words.getLong(at) ^ pattern;
            count += Long.bitCount(~(((differences & LOW_BITS) + LOW_BITS) | differences | LOW_BITS));
        }
        return count;
    }
}
