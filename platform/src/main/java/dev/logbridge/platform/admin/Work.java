package dev.logbridge.platform.admin;

/** A step, and how to take it. Taking it again, also after a crash half-way, must be harmless. */
record Work(Step step, Runnable action) {
    static Work of(String description, Runnable action) {
        return new Work(new Step(description, false), action);
    }
}
