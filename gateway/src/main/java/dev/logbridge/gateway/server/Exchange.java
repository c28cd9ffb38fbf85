package dev.logbridge.gateway.server;

import dev.logbridge.dsl.RequestException;
import io.netty.handler.codec.http.HttpRequest;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** @param rejection why the request is to be answered without being handled */
record Exchange(
        HttpRequest head,
        Body body,
        boolean keepAlive,
        @Nullable RequestException rejection) {
    /** By lower-case name. */
    Map<String, String> headers() {
        var headers = new HashMap<String, String>();
        for (Map.Entry<String, String> header : head.headers()) {
            headers.merge(header.getKey().toLowerCase(Locale.ROOT), header.getValue(), (a, b) -> a + "," + b);
        }
        return headers;
    }

    Exchange rejected(RequestException reason, boolean keepOpen) {
        body.close();
        return new Exchange(head, body, keepOpen, reason);
    }
}
