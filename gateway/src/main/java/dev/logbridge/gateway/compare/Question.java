package dev.logbridge.gateway.compare;

import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A request, as far as a comparison needs to know it.
 *
 * @param target the path with its query string, already encoded
 * @param body empty when there is none
 */
public record Question(String method, String target, String body) {
    public static Question post(String target, String body) {
        return new Question("POST", target, body);
    }

    public String path() {
        return target.split("\\?", 2)[0];
    }

    /** The decoded URL parameters, in the order given. */
    public Map<String, String> parameters() {
        var parameters = new LinkedHashMap<String, String>();
        new QueryStringDecoder(target).parameters().forEach((name, values) -> parameters.put(name, values.getLast()));
        return parameters;
    }
}
