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

    static RequestException rejection(String reason) {
        return new RequestException(401, "security_exception", reason);
    }
}
