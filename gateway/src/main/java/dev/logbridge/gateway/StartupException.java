package dev.logbridge.gateway;

/** A reason not to start that the operator can put right. The message says how. */
public final class StartupException extends RuntimeException {
    public StartupException(String message) {
        super(message);
    }

    public StartupException(String message, Throwable cause) {
        super(message, cause);
    }
}
