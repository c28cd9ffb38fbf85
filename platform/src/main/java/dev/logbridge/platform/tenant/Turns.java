package dev.logbridge.platform.tenant;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Hands out turns to run a query. Each tenant has a line, served in order of arrival. When turns are short for all,
 * the lines are served in rotation, so the length of one does not delay another.
 */
final class Turns {
    private final int total;
    /** The lines that have somebody waiting, the one served longest ago first. */
    private final SequencedSet<Line> rotation = new LinkedHashSet<>();

    private int running;
    private int waiting;

    Turns(int total) {
        this.total = total;
    }

    synchronized int running() {
        return running;
    }

    synchronized int waiting() {
        return waiting;
    }

    /** Every change frees at most one turn or adds one waiter, so one grant restores the balance. */
    private void grantNext() {
        if (running == total) {
            return;
        }
        for (Line line : rotation) {
            if (line.own < line.width) {
                rotation.remove(line);
                CountDownLatch next = line.waiters.removeFirst();
                if (!line.waiters.isEmpty()) {
                    rotation.add(line);
                }
                waiting--;
                running++;
                line.own++;
                next.countDown();
                return;
            }
        }
    }

    /** Its state is guarded by the monitor of the whole. */
    final class Line {
        private final int width;
        private final int length;
        private final SequencedSet<CountDownLatch> waiters = new LinkedHashSet<>();
        private int own;

        Line(int width, int length) {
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
                grantNext();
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

        void leave() {
            synchronized (Turns.this) {
                own--;
                running--;
                grantNext();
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
