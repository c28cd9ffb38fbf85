package dev.logbridge.platform.tenant;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Hands out turns to run a query. Each tenant has a line, served in order of arrival. When turns are short for all,
 * the lines are served in rotation, so the length of one does not delay another.
 *
 * <p>A tenant floods when it has wanted more turns than there are cores for some time. It is then held to half of the
 * cores, but only for as long as another tenant is querying: alone, it can use the whole machine.
 */
final class Turns {
    private static final long FLOOD_NANOS = Duration.ofSeconds(2).toNanos();
    private static final long HOLD_NANOS = Duration.ofSeconds(3).toNanos();
    private static final int MOST_TURNS_WHEN_HELD = 4;

    private final int total;
    private final int cores;
    private final LongSupplier nanos;
    /** The lines that have somebody waiting, the one served longest ago first. */
    private final SequencedSet<Line> rotation = new LinkedHashSet<>();

    private int running;
    private int waiting;
    /** The last to ask for a turn while wanting few. */
    private @Nullable Line calm;

    private long calmAt;

    /** @param cores 0 never holds a tenant back */
    Turns(int total, int cores, LongSupplier nanos) {
        this.total = total;
        this.cores = cores;
        this.nanos = nanos;
    }

    private int heldTurns() {
        return Math.clamp(cores / 2, 1, MOST_TURNS_WHEN_HELD);
    }

    synchronized int running() {
        return running;
    }

    synchronized int waiting() {
        return waiting;
    }

    private void grant() {
        while (running < total) {
            Line line = rotation.stream().filter(Line::hasRoom).findFirst().orElse(null);
            if (line == null) {
                return;
            }
            rotation.remove(line);
            CountDownLatch next = line.waiters.removeFirst();
            if (!line.waiters.isEmpty()) {
                rotation.add(line);
            }
            waiting--;
            running++;
            line.own++;
            next.countDown();
        }
    }

    /** Its state is guarded by the monitor of the whole. */
    final class Line {
        private final int width;
        private final int length;
        private final SequencedSet<CountDownLatch> waiters = new LinkedHashSet<>();
        private final boolean holdsOthers;
        private int own;
        private boolean crowded;
        private long crowdedAt;

        /** @param holdsOthers whether its queries are a reason to hold a flooding tenant back */
        Line(int width, int length, boolean holdsOthers) {
            this.holdsOthers = holdsOthers;
            this.width = width;
            this.length = length;
        }

        /** @return false if the line is full or the patience ran out; otherwise the caller must {@link #leave} */
        boolean enter(Duration patience) throws InterruptedException {
            var granted = new CountDownLatch(1);
            synchronized (Turns.this) {
                waiters.add(granted);
                waiting++;
                rotation.add(this);
                noteArrival();
                grant();
                if (waiters.size() > length) {
                    return !withdraw(granted);
                }
            }
            try {
                return granted.await(patience.toNanos(), TimeUnit.NANOSECONDS) || !withdraw(granted);
            } catch (InterruptedException e) {
                if (!withdraw(granted)) {
                    leave();
                }
                throw e;
            }
        }

        /** The threads that a query starting now may have, or 0 for all. */
        int threads() {
            synchronized (Turns.this) {
                return isHeld() ? Math.max(1, cores / 2 / heldTurns()) : 0;
            }
        }

        private void noteArrival() {
            int wanted = own + waiters.size();
            if (wanted == 1) {
                crowded = false;
            } else if (!crowded && cores > 0 && wanted > cores) {
                crowded = true;
                crowdedAt = nanos.getAsLong();
            }
            if (!crowded && holdsOthers) {
                calm = this;
                calmAt = nanos.getAsLong();
            }
        }

        private boolean isHeld() {
            long now = nanos.getAsLong();
            return crowded
                    && now - crowdedAt > FLOOD_NANOS
                    && calm != null
                    && calm != this
                    && now - calmAt < HOLD_NANOS;
        }

        private boolean hasRoom() {
            return own < (isHeld() ? Math.min(width, heldTurns()) : width);
        }

        void leave() {
            synchronized (Turns.this) {
                own--;
                running--;
                grant();
            }
        }

        /** @return false if the turn was granted first */
        private boolean withdraw(CountDownLatch waiter) {
            synchronized (Turns.this) {
                if (!waiters.remove(waiter)) {
                    return false;
                }
                waiting--;
                if (waiters.isEmpty()) {
                    rotation.remove(this);
                }
                return true;
            }
        }
    }
}
