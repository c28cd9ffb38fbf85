package dev.logbridge.gateway.server;

import dev.logbridge.dsl.RequestException;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A request line's path and parameters, decoded. */
public record Target(String path, List<String> segments, Map<String, String> params) {
    /** @param raw one character per byte, as Netty reads it */
    public static Target parse(String raw) {
        try {
            var uri = new QueryStringDecoder(
                    new String(raw.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8),
                    StandardCharsets.UTF_8,
                    true,
                    Integer.MAX_VALUE,
                    true);
            var segments = new ArrayList<String>();
            for (String segment : uri.rawPath().split("/")) {
                if (!segment.isEmpty()) {
                    // In a path, a plus is a plus.
                    segments.add(URLDecoder.decode(segment.replace("+", "%2B"), StandardCharsets.UTF_8));
                }
            }
            var params = new HashMap<String, String>();
            uri.parameters().forEach((name, values) -> params.put(name, values.getLast()));
            return new Target(uri.rawPath(), segments, Collections.unmodifiableMap(params));
        } catch (IllegalArgumentException e) {
            throw RequestException.illegalArgument("malformed URL: " + e.getMessage());
        }
    }
}
