package dev.logbridge.dsl.query;

import dev.logbridge.dsl.RequestException;

/** Faults that Elasticsearch finds only when a shard builds the query, and reports in that form. */
public final class ShardFailure {
    private static final String TYPE = "query_shard_exception";

    private ShardFailure() {}

    public static RequestException of(String reason) {
        return new RequestException(400, TYPE, reason).inSearchPhase();
    }

    /** Refusals, and errors that Elasticsearch has its own type for, are not renamed. */
    public static RequestException from(RequestException cause) {
        if (cause.isRefusal() || cause.status() != 400) {
            return cause;
        }
        return switch (cause.type()) {
            case "illegal_argument_exception", "number_format_exception", "illegal_state_exception" ->
                new RequestException(400, TYPE, "failed to create query: " + cause.reason())
                        .causedBy(cause)
                        .inSearchPhase();
            default -> cause.inSearchPhase();
        };
    }

    public static RequestException tooManyClauses() {
        return of("failed to create query: maxClauseCount is set to " + QueryParser.MAX_CLAUSES);
    }
}
