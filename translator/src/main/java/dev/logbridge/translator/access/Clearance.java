package dev.logbridge.translator.access;

import dev.logbridge.dsl.RequestException;
import java.util.Locale;
import java.util.function.Supplier;

/**
 * The caller that a thread works for. The index catalog consults it whenever it resolves a name, so no feature has a
 * check of its own to forget. A thread inherits it from the one that starts it, and a thread that no request started
 * is unrestricted: never hand a caller's work to a shared pool without {@link #run}.
 *
 * @param purpose the right that an index needs for the request to find it
 */
public record Clearance(Caller caller, Right purpose) {
    public static final Clearance UNRESTRICTED = new Clearance(Caller.UNRESTRICTED, Right.DESCRIBE);

    private static final InheritableThreadLocal<Clearance> CURRENT = new InheritableThreadLocal<>();

    public static Clearance current() {
        Clearance bound = CURRENT.get();
        return bound == null ? UNRESTRICTED : bound;
    }

    public <T> T run(Supplier<T> work) {
        Clearance outer = current();
        CURRENT.set(this);
        try {
            return work.get();
        } finally {
            CURRENT.set(outer);
        }
    }

    public Clearance withPurpose(Right other) {
        return new Clearance(caller, other);
    }

    public boolean isUnrestricted() {
        return caller == Caller.UNRESTRICTED;
    }

    public void require(Right right, String index) {
        if (!caller.may(right, index)) {
            throw refusal(right, index);
        }
    }

    /** @param name as the caller wrote it, so that the error tells nothing of what it stands for */
    public RequestException refusal(Right right, String name) {
        return refusal("[" + right.name().toLowerCase(Locale.ROOT) + "] on [" + name + "]");
    }

    public RequestException refusal(String action) {
        return new RequestException(
                403, "security_exception", "action " + action + " is unauthorized for user [" + caller.name() + "]");
    }
}
