package dev.logbridge.platform.ingest;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * A Bloom filter of the ids written since start-up. Most ids that clients choose are new, and ClickHouse takes longer to
 * parse a lookup of them than to store their logs. Past about 20 million ids it rules out fewer and fewer.
 */
final class WrittenIds {
    private static final int WORD_BITS = 21;

    private volatile @Nullable AtomicLongArray words;

    void add(IdIndex.Key key) {
        long hash = hash(key);
        AtomicLongArray held = words;
        (held == null ? allocate() : held).accumulateAndGet(word(hash), bits(hash), (old, added) -> old | added);
    }

    boolean mayHold(IdIndex.Key key) {
        long hash = hash(key);
        AtomicLongArray held = words;
        return held != null && (held.get(word(hash)) & bits(hash)) == bits(hash);
    }

    private synchronized AtomicLongArray allocate() {
        AtomicLongArray held = Objects.requireNonNullElseGet(words, () -> new AtomicLongArray(1 << WORD_BITS));
        words = held;
        return held;
    }

    private static long hash(IdIndex.Key key) {
        long hash = key.namespace();
        for (int i = 0; i < key.id().length(); i++) {
            // Every surrogate counts alike, because a lone one comes back from ClickHouse as a question mark.
            char c = key.id().charAt(i);
            hash = (hash ^ (hash >>> 29) ^ (Character.isSurrogate(c) ? '?' : c)) * 0x9e3779b97f4a7c15L;
        }
        return hash ^ (hash >>> 32);
    }

    private static int word(long hash) {
        return (int) (hash >>> (Long.SIZE - WORD_BITS));
    }

    /** All in one word, which is one miss of the processor's cache. */
    private static long bits(long hash) {
        return 1L << hash | 1L << (hash >>> 6) | 1L << (hash >>> 12) | 1L << (hash >>> 18);
    }
}
