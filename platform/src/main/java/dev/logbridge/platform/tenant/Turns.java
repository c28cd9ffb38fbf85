package dev.logbridge.platform.tenant;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Hands out turns to run a query. Each tenant has a line, served in order of arrival. When turns are short for all,
 * the lines are served in rotation, so the length of one does not delay another.
 *
 * <p>A tenant is crowded while it wants more turns than there are cores. Alone, it gets them. Beside another tenant it
 * gets one for each core, which still fills the machine, and after a second of that, half as many.
 */
final class Turns {
    private static final long FLOOD_NANOS = Duration.ofSeconds(1).toNanos();

    /** Floods come in waves, and each wave would otherwise begin with its second. */
    private static final long GRUDGE_NANOS = Duration.ofMinutes(1).toNanos();

    /** More would leave no turns for the others, so each gets more threads instead. */
    private static final int MOST_TURNS_WHEN_HELD = 8;

    private final int total;
    private final int cores;
    private final Bystanders bystanders;
    private final LongSupplier nanos;
    /** The lines that have somebody waiting, the one served longest ago first. */
    private final SequencedSet<Line> rotation = new LinkedHashSet<>();

    private int running;
    private int waiting;
    /** @param cores 0 never holds a tenant back */
    Turns(int total, int cores, Bystanders bystanders, LongSupplier nanos) {
        this.bystanders = bystanders;
        this.total = total;
        this.cores = cores;
        this.nanos = nanos;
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
        private final String tenant;
        private final int width;
        private final int length;
        private final SequencedSet<CountDownLatch> waiters = new LinkedHashSet<>();
        private final boolean holdsOthers;
        private int own;
        private boolean crowded;
        private long crowdedAt;
        private long floodedAt = nanos.getAsLong() - GRUDGE_NANOS;

        /** @param holdsOthers whether its work is a reason to hold a crowded tenant back */
        Line(String tenant, int width, int length, boolean holdsOthers) {
            this.tenant = tenant;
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
                return Math.ceilDiv(share(), MOST_TURNS_WHEN_HELD);
            }
        }

        private void noteArrival() {
            int wanted = own + waiters.size();
            long now = nanos.getAsLong();
            if (crowded && wanted > cores && now - crowdedAt > FLOOD_NANOS) {
                floodedAt = now;
            }
            if (wanted == 1) {
                crowded = false;
            } else if (!crowded && cores > 0 && wanted > cores) {
                crowded = true;
                crowdedAt = now;
            }
            if (!crowded && holdsOthers) {
                bystanders.note(tenant);
            }
        }

        /** The cores that it is held to, or 0 if it is not held. */
        private int share() {
            if (!crowded || !bystanders.hasOtherThan(tenant)) {
                return 0;
            }
            long now = nanos.getAsLong();
            return now - crowdedAt > FLOOD_NANOS || now - floodedAt < GRUDGE_NANOS ? Math.max(1, cores / 2) : cores;
        }

        private boolean hasRoom() {
            int share = share();
            return own < width && (share == 0 || own < Math.min(share, MOST_TURNS_WHEN_HELD));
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
