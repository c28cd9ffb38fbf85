package dev.logbridge.translator.document;

import dev.logbridge.dsl.RequestException;

/** Whether a write must be searchable before it is answered. */
public enum Refresh {
    NONE,
    /** The same as waiting, but the reply says that a refresh was forced. */
    FORCE,
    WAIT;

    public static Refresh parse(String parameter) {
        return switch (parameter) {
            case "false" -> NONE;
            case "", "true" -> FORCE;
            case "wait_for" -> WAIT;
            default -> throw RequestException.illegalArgument("Unknown value for refresh: [" + parameter + "].");
        };
    }
}
