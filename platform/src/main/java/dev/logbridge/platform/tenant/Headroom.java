package dev.logbridge.platform.tenant;

import dev.logbridge.platform.PlatformException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Turns large work away before it exhausts the heap, which would end the process for every tenant. It reads the real
 * heap, so nothing has to be given back: ask just before taking a large piece. Small work is never refused.
 */
public final class Headroom {
    /** Less than this is not worth asking for. */
    public static final int STEP = 2 << 20;

    /** Where long-lived objects are, under any collector. */
    private static final List<MemoryPoolMXBean> TENURED = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
            .toList();

    /** The rest is for young objects that are still alive, and for work that has asked and not yet allocated. */
    private static final long CEILING = (long) (Runtime.getRuntime().maxMemory() * 0.45);

    /** Forced collections take a fifth of the time at most, unless work would wait too long for the next. */
    private static final int REST_PER_PAUSE = 4;

    private static final Duration LONGEST_REST = Duration.ofMillis(700);

    private static final AtomicLong RESERVED = new AtomicLong();

    private static long lastCollection = System.nanoTime();
    private static long nextCollection = lastCollection;

    private Headroom() {}

    /** Adds up the small pieces of one job, and asks for room at every step. Several threads may share it. */
    public static final class Tally {
        private final AtomicLong total = new AtomicLong();

        public void add(long bytes) {
            long after = total.addAndGet(bytes);
            if (after / STEP != (after - bytes) / STEP) {
                check(STEP);
            }
        }
    }

    public static void require(long bytes) {
        if (bytes >= STEP) {
            check(bytes);
        }
    }

    /** For work that takes its memory bit by bit, which others must reckon with before it shows. */
    public static <T> T reserving(long bytes, Supplier<T> work) {
        if (bytes < STEP) {
            return work.get();
        }
        RESERVED.addAndGet(bytes);
        try {
            check(0);
            return work.get();
        } finally {
            RESERVED.addAndGet(-bytes);
        }
    }

    private static void check(long bytes) {
        if (!fits(bytes) && !(bytes + RESERVED.get() < CEILING && fitsOnceCollected(bytes))) {
            throw new PlatformException(
                    PlatformException.Kind.NO_MEMORY, "the gateway has no memory for this request at present");
        }
    }

    private static boolean fits(long bytes) {
        return TENURED.stream().mapToLong(pool -> pool.getUsage().getUsed()).sum() + RESERVED.get() + bytes <= CEILING;
    }

    private static boolean fitsOnceCollected(long bytes) {
        collectUnlessDoneSince(System.nanoTime(), bytes);
        return fits(bytes);
    }

    /** What fills the heap may be garbage, so nothing is refused on the word of a collection from before it asked. */
    private static synchronized void collectUnlessDoneSince(long asked, long bytes) {
        if (fits(bytes) || lastCollection - asked >= 0) {
            return;
        }
        LockSupport.parkNanos(nextCollection - System.nanoTime());
        lastCollection = System.nanoTime();
        System.gc();
        long end = System.nanoTime();
        nextCollection = end + Math.min((end - lastCollection) * REST_PER_PAUSE, LONGEST_REST.toNanos());
    }
}
