package dev.logbridge.gateway.access;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.translator.access.Caller;
import java.util.Map;

/** Says who sent a request. It is asked for every request, on the request's own thread, and may block. */
@FunctionalInterface
public interface Authenticator {
    /** Lets everybody do everything. */
    Authenticator NONE = _ -> Caller.UNRESTRICTED;

    /**
     * @param headers by lower-case name
     * @throws RequestException such as {@link #rejection}, which must not repeat the credentials
     */
    Caller authenticate(Map<String, String> headers);

    /**
     * Whether a large body may be read before {@link #authenticate} has passed its request. Saying no keeps strangers
     * from taking up the memory for bodies. It must not block.
     */
    default boolean acceptsBodyAtOnce(Map<String, String> headers) {
        return true;
    }

    static RequestException rejection(String reason) {
        return new RequestException(401, "security_exception", reason);
    }
}
