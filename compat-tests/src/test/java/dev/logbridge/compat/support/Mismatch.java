package dev.logbridge.compat.support;

/** A failed comparison. It has no stack trace, which would show the runner and say nothing of the case. */
public final class Mismatch extends AssertionError {
    public Mismatch(String message) {
        super(message);
        setStackTrace(new StackTraceElement[0]);
    }
}
