package dev.logbridge.translator.region;

import java.io.IOException;

/**
 * Another Logbridge.
 *
 * @param skipUnavailable whether a search goes on without it, unless the caller says otherwise
 */
public record Region(String name, boolean skipUnavailable, Link link) {
    /** A region's number goes into six bits of its logs' sequence numbers, and 0 is this gateway's. */
    public static final int MAX_REGIONS = 63;

    @FunctionalInterface
    public interface Link {
        /** Takes a message to the other gateway's {@link RegionHost}, and brings back its answer. */
        byte[] call(byte[] message) throws IOException;
    }
}
