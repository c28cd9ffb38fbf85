package dev.logbridge.platform.plan;

import dev.logbridge.platform.store.Slot;

/** How a statement uses a slot, which is what tuning learns from. */
public record FieldUse(Slot slot, Kind kind) {
    public enum Kind {
        READ,
        EQUALITY,
        WORDS
    }
}
