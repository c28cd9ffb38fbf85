package dev.logbridge.platform.write;

/** What must be true of an id for a write to happen. */
public sealed interface Precondition {
    Precondition NONE = new None();
    Precondition ABSENT = new Absent();

    record None() implements Precondition {}

    record Absent() implements Precondition {}

    /** The id is live and was last written by this operation. */
    record LastOperation(long operation) implements Precondition {}

    /** The writer's own version is above the stored one, and replaces it. */
    record NewerVersion(long version, boolean orEqual) implements Precondition {}

    /** The id's last write, or deletion, has the version {@code last} (-1: it has none), and gets any other. */
    record SwapVersion(long last, long version) implements Precondition {}
}
