package dev.logbridge.platform;

import dev.logbridge.platform.query.PlatformQuery;

/** Told of each statement before it is sent, possibly from several threads. */
@FunctionalInterface
public interface QueryListener {
    QueryListener NONE = (_, _) -> {};

    void onStatement(PlatformQuery query, String statement);
}
