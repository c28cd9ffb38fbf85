package dev.logbridge.dsl;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A request that cannot be answered, with the status and error type that Elasticsearch gives it. */
public final class RequestException extends RuntimeException {
    /** Starts the reason of every refusal, so that callers can tell "we don't do that" from "that is wrong". */
    public static final String REFUSAL_PREFIX = "Logbridge does not support ";

    private static final int QUOTED_END = 4000;
    private static final String SEARCH_PHASE = "search_phase_execution_exception";

    private final int status;
    private final String type;
    private final String reason;
    private final Map<String, String> details;
    private final @Nullable RequestException causedBy;

    public RequestException(int status, String type, String reason) {
        this(status, type, abridged(reason), Map.of(), null);
    }

    /** A reason may quote the request, and a reply repeats it several times. */
    private static String abridged(String reason) {
        return reason.length() <= 2 * QUOTED_END
                ? reason
                : reason.substring(0, QUOTED_END) + "..." + reason.substring(reason.length() - QUOTED_END);
    }

    private RequestException(
            int status, String type, String reason, Map<String, String> details, @Nullable RequestException causedBy) {
        // Expected outcomes, thrown per bulk item: a stack trace would only cost time.
        super(reason, causedBy, false, false);
        this.status = status;
        this.type = type;
        this.reason = reason;
        this.details = details;
        this.causedBy = causedBy;
    }

    public static RequestException parsing(String reason) {
        return new RequestException(400, "parsing_exception", reason);
    }

    public static RequestException illegalArgument(String reason) {
        return new RequestException(400, "illegal_argument_exception", reason);
    }

    public static RequestException validation(String problem) {
        return new RequestException(
                400, "action_request_validation_exception", "Validation Failed: 1: " + problem + ";");
    }

    /** Refuses a valid Elasticsearch feature by name, such as {@code "the [percolate] query"}. */
    public static RequestException unsupported(String feature) {
        return illegalArgument(REFUSAL_PREFIX + feature);
    }

    /** Adds a key to the error object, such as {@code index}. */
    public RequestException with(String key, String value) {
        var extended = new LinkedHashMap<>(details);
        extended.put(key, value);
        return new RequestException(status, type, reason, Collections.unmodifiableMap(extended), causedBy);
    }

    public RequestException causedBy(RequestException cause) {
        return new RequestException(status, type, reason, details, cause);
    }

    /** The form of a failure that Elasticsearch meets on its shards rather than while parsing. */
    public RequestException inSearchPhase() {
        return type.equals(SEARCH_PHASE)
                ? this
                : new RequestException(status, SEARCH_PHASE, "all shards failed", Map.of("phase", "query"), this);
    }

    /** What goes into {@code error.root_cause}. */
    public RequestException rootCause() {
        return causedBy != null && type.equals(SEARCH_PHASE) ? causedBy : this;
    }

    public boolean isRefusal() {
        return reason.startsWith(REFUSAL_PREFIX) || (causedBy != null && causedBy.isRefusal());
    }

    public int status() {
        return status;
    }

    public String type() {
        return type;
    }

    public String reason() {
        return reason;
    }

    public Map<String, String> details() {
        return details;
    }

    public @Nullable RequestException cause() {
        return causedBy;
    }
}
