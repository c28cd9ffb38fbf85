package dev.logbridge.gateway.http;

import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.translator.ReplyStyle;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A routed request, as a handler sees it.
 *
 * @param pathValues the decoded segments that the route's placeholders matched
 * @param headers by lower-case name
 * @param body decompressed; the handler may keep it
 */
public record Request(
        String method,
        Map<String, String> pathValues,
        Map<String, String> params,
        Map<String, String> headers,
        byte[] body,
        ReplyStyle style) {

    public String path(String placeholder) {
        return optionalPath(placeholder).orElseThrow();
    }

    public Optional<String> optionalPath(String placeholder) {
        return Optional.ofNullable(pathValues.get(placeholder));
    }

    /** The comma-separated parts of a segment; none if this path has no such placeholder. */
    public List<String> pathList(String placeholder) {
        return split(pathValues.getOrDefault(placeholder, ""));
    }

    public Optional<String> param(String name) {
        return Optional.ofNullable(params.get(name));
    }

    public String param(String name, String fallback) {
        return params.getOrDefault(name, fallback);
    }

    public List<String> list(String name) {
        return split(param(name, ""));
    }

    /** A parameter with no value is true. */
    public boolean bool(String name, boolean fallback) {
        return bool(params, name, fallback);
    }

    public static boolean bool(Map<String, String> params, String name, boolean fallback) {
        String value = params.get(name);
        return switch (value) {
            case null -> fallback;
            case "", "true" -> true;
            case "false" -> false;
            default ->
                throw RequestException.illegalArgument(
                        "Failed to parse value [" + value + "] as only [true] or [false] are allowed.");
        };
    }

    public int intParam(String name, int fallback) {
        return number(name, "int", Integer::valueOf).orElse(fallback);
    }

    public Optional<Long> longParam(String name) {
        return number(name, "long", Long::valueOf);
    }

    private <T> Optional<T> number(String name, String kind, Function<String, T> parser) {
        try {
            return param(name).map(parser);
        } catch (NumberFormatException _) {
            throw RequestException.illegalArgument(
                    "Failed to parse " + kind + " parameter [" + name + "] with value [" + params.get(name) + "]");
        }
    }

    public Optional<String> header(String name) {
        return Optional.ofNullable(headers.get(name.toLowerCase(Locale.ROOT)));
    }

    public boolean hasBody() {
        return body.length > 0;
    }

    public byte[] requiredBody() {
        if (!hasBody()) {
            throw new RequestException(400, "parse_exception", "request body is required");
        }
        return body;
    }

    /** An empty body reads as an empty object. */
    public JsonValue json() {
        return Json.parseRequest(body);
    }

    public JsonValue requiredJson() {
        return Json.parseRequest(requiredBody());
    }

    public Request withBody(byte[] replacement) {
        return new Request(method, pathValues, params, headers, replacement, style);
    }

    static List<String> split(String commaSeparated) {
        return Arrays.stream(commaSeparated.split(","))
                .filter(part -> !part.isEmpty())
                .toList();
    }
}
