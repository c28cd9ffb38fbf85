package dev.logbridge.platform.write;

/** After a conflict, version and operation are those that the id has now, or -1 if it has none. */
public record WriteResult(Outcome outcome, String id, long version, long operation) {
    public enum Outcome {
        CREATED,
        REPLACED,
        DELETED,
        NOT_FOUND,
        CONFLICT,
        /** The log's {@link Origin} is stored already, so nothing was done. */
        REPEAT
    }
}
