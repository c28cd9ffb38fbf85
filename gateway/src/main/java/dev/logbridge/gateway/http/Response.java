package dev.logbridge.gateway.http;

import dev.logbridge.translator.Reply;
import java.util.HashMap;
import java.util.Map;

/** What a handler answers. */
public record Response(int status, Map<String, String> headers, Body body) {
    public sealed interface Body {
        record Structured(Reply reply) implements Body {}

        record Text(String text) implements Body {}
    }

    public Response {
        headers = Map.copyOf(headers);
    }

    public static Response of(Reply reply) {
        return json(reply.status(), reply);
    }

    public static Response json(int status, Reply reply) {
        return new Response(status, Map.of(), new Body.Structured(reply));
    }

    public static Response text(String text) {
        return new Response(200, Map.of(), new Body.Text(text));
    }

    public static Response empty(int status) {
        return new Response(status, Map.of(), new Body.Text(""));
    }

    public static Response acknowledged() {
        return of((json, _) -> {
            json.writeStartObject();
            json.writeBooleanField("acknowledged", true);
            json.writeEndObject();
        });
    }

    public Response withHeader(String name, String value) {
        var extended = new HashMap<>(headers);
        extended.put(name, value);
        return new Response(status, extended, body);
    }
}
