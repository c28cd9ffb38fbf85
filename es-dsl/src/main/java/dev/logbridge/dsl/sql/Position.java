package dev.logbridge.dsl.sql;

import dev.logbridge.dsl.RequestException;

/** A place in a statement's text. Both count from 1. */
public record Position(int line, int column) {
    public RequestException refusal(String feature) {
        return RequestException.unsupported(feature + " in SQL, at " + this);
    }

    /** For a statement that is well formed but does not fit its indices, or its own types. */
    public RequestException problem(String reason) {
        return new RequestException(400, "verification_exception", "Found 1 problem\n" + this + ": " + reason);
    }

    RequestException syntax(String reason) {
        return RequestException.parsing(this + ": " + reason);
    }

    @Override
    public String toString() {
        return "line " + line + ":" + column;
    }
}
