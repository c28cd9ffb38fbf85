package dev.logbridge.platform;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A failure that a caller can act on. */
public final class PlatformException extends RuntimeException {
    public enum Kind {
        /** A queue is full. Nothing was done; try again later. */
        OVERLOADED,
        /** ClickHouse cannot be reached, or cannot do the work now. */
        UNAVAILABLE,
        TIMED_OUT,
        /** Nobody is waiting for the answer any more. */
        CANCELLED,
        /** The result has more rows than the query allowed. */
        TOO_MANY_GROUPS,
        /** The query needs more memory, or is larger, than ClickHouse permits. */
        TOO_LARGE,
        /** The gateway's heap has no room for the work at present. */
        NO_MEMORY,
        /** An expression failed on some log: {@code Expression.Required}, or a division by zero. */
        EVALUATION_FAILED,
        NAMESPACE_DELETED,
        /** The stored data cannot be opened by this version, or another gateway holds it. */
        STORE_REFUSED,
        INTERNAL
    }

    private final Kind kind;
    private Duration retryAfter = Duration.ZERO;

    public PlatformException(Kind kind, String message) {
        this(kind, message, null);
    }

    public PlatformException(Kind kind, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.kind = kind;
    }

    public static PlatformException overloaded(String message, Duration retryAfter) {
        var failure = new PlatformException(Kind.OVERLOADED, message);
        failure.retryAfter = retryAfter;
        return failure;
    }

    /** Zero if it is not known when there will be room. */
    public Duration retryAfter() {
        return retryAfter;
    }

    public Kind kind() {
        return kind;
    }
}
