package dev.logbridge.translator.mapping;

import dev.logbridge.dsl.RequestException;

/** Failures of mappings and of the logs that they read. */
public final class MappingErrors {
    private MappingErrors() {}

    public static RequestException parsing(String reason) {
        return new RequestException(400, "mapper_parsing_exception", reason);
    }
}
