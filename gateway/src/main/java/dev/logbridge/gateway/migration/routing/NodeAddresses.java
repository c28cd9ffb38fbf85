package dev.logbridge.gateway.migration.routing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.logbridge.gateway.http.RawRequest;
import dev.logbridge.gateway.http.RawResponse;
import dev.logbridge.gateway.standby.Forwarder;
import dev.logbridge.gateway.upstream.Message;
import io.netty.handler.codec.http.HttpHeaders;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives the gateway's address for every node, so that a client that sniffs does not go around it. */
record NodeAddresses(Sides sides, @Nullable String published, int defaultPort) {
    RawResponse nodes(Call call) {
        if (!call.method().equals("GET")
                || Stream.of(0, 1).map(call::after).anyMatch(List.of("stats", "usage", "hot_threads")::contains)) {
            return sides.pass(call.raw());
        }
        Message reply = sides.upstream(call.plain(new byte[0]));
        if (reply.succeeded() && reply.isJson()) {
            JsonNode json = reply.json();
            for (JsonNode node : json.path("nodes")) {
                if (node.path("http") instanceof ObjectNode http) {
                    http.replace("publish_address", TextNode.valueOf(address(call)));
                    http.putArray("bound_address").add(address(call));
                }
            }
            reply = reply.withBody(json);
        }
        return Sides.present(call, reply, Sides.ELASTICSEARCH);
    }

    RawResponse table(Call call) {
        if (!call.param("h").contains("http") && !call.param("h").contains("*")) {
            return sides.pass(call.raw());
        }
        HttpHeaders headers = call.raw().headers().copy().remove("Accept-Encoding");
        Message reply = sides.upstream(new RawRequest(
                call.method(), call.raw().uri(), headers, call.raw().body()));
        Message addresses = sides.upstream(call.plain(new byte[0], Map.of("format", "json", "h", "http", "s", "")));
        if (!reply.succeeded() || !addresses.succeeded()) {
            return reply.raw();
        }
        String known = addresses.json().findValuesAsText("http").stream()
                .filter(address -> address.contains(":"))
                .map(Pattern::quote)
                .collect(Collectors.joining("|"));
        String text = known.isEmpty()
                ? reply.text()
                : reply.text().replaceAll("(?<![\\d.])(" + known + ")(?!\\d)", Matcher.quoteReplacement(address(call)));
        return reply.withBody(text.getBytes(StandardCharsets.UTF_8)).raw();
    }

    /** The caller chose the header, so only what an address can hold is repeated. */
    private String address(Call call) {
        HttpHeaders headers = call.raw().headers();
        String called = headers.get(Forwarder.FORWARDED, headers.get("Host", "localhost"));
        String address = Objects.requireNonNullElse(published, called.replaceAll("[^\\w.:\\[\\]-]", ""));
        return address.matches(".*:\\d+") ? address : address + ":" + defaultPort;
    }
}
