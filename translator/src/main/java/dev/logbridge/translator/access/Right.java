package dev.logbridge.translator.access;

/** What a caller may do to an index. */
public enum Right {
    /** See that it exists, and its mapping, settings and size. Each of the others brings this one with it. */
    DESCRIBE,
    READ,
    /** Add, change and delete its logs, and create it by a first write. */
    WRITE,
    /** Everything else, and all of the above. */
    ADMIN;

    public boolean includes(Right other) {
        return this == other || this == ADMIN || other == DESCRIBE;
    }
}
