package dev.logbridge.dsl.search;

import dev.logbridge.dsl.RequestException;
import java.util.function.Supplier;

/** Elasticsearch reads different parts of a search with different parsers, and each has its own error type. */
final class ErrorTypes {
    private ErrorTypes() {}

    static <T> T asContentError(Supplier<T> parser) {
        return retyped("x_content_parse_exception", parser);
    }

    static <T> T asIllegalArgument(Supplier<T> parser) {
        return retyped("illegal_argument_exception", parser);
    }

    private static <T> T retyped(String type, Supplier<T> parser) {
        try {
            return parser.get();
        } catch (RequestException e) {
            throw e.isRefusal() ? e : new RequestException(e.status(), type, e.reason());
        }
    }
}
