package dev.logbridge.translator.mapping;

import dev.logbridge.dsl.Limit;
import dev.logbridge.platform.tenant.Headroom;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;

/** An index's mapping as it grows with the logs, and the additions that are not on disk yet. */
public final class LiveMapping {
    /** Every mapping stays in the heap, so all of them together must leave room. */
    private static final Headroom.Tally GROWTH = new Headroom.Tally();

    private static final long BYTES_PER_FIELD = 2000;

    private final ReentrantLock lock;
    private final Consumer<LiveMapping> onGrowth;
    private final List<Property> unsaved = new ArrayList<>();
    private volatile Mapping current;

    /** @param lock held for every change, and by whoever saves the additions */
    public LiveMapping(Mapping initial, ReentrantLock lock, Consumer<LiveMapping> onGrowth) {
        this.current = initial;
        this.lock = lock;
        this.onGrowth = onGrowth;
    }

    public Mapping current() {
        return current;
    }

    /** Adds the properties that the function finds missing. If it throws, nothing changes. */
    void grow(Function<Mapping, List<Property>> findMissing) {
        lock.lock();
        try {
            List<Property> additions = findMissing.apply(current);
            if (!additions.isEmpty()) {
                Limit.FIELDS.check(current.size() + additions.size());
                GROWTH.add(BYTES_PER_FIELD * additions.size());
                unsaved.addAll(additions);
                // Announced first, so that a writer who sees the new fields also sees that they need saving.
                onGrowth.accept(this);
                current = current.plus(additions);
            }
        } finally {
            lock.unlock();
        }
    }

    /** The caller holds the lock, and has stored the whole of the new mapping. */
    public void replace(Mapping stored) {
        current = stored;
        unsaved.clear();
    }

    /** The caller holds the lock. */
    public List<Property> unsaved() {
        return List.copyOf(unsaved);
    }

    /** The caller holds the lock. */
    public void markSaved() {
        unsaved.clear();
    }
}
