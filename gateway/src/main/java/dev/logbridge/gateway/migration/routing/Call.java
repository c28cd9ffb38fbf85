package dev.logbridge.gateway.migration.routing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.compare.Question;
import dev.logbridge.gateway.dialect.Dialect;
import dev.logbridge.gateway.dialect.TypedPath;
import dev.logbridge.gateway.http.RawRequest;
import dev.logbridge.gateway.server.ParsingCost;
import dev.logbridge.gateway.server.Target;
import dev.logbridge.gateway.upstream.Endpoint;
import dev.logbridge.platform.tenant.Headroom;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A request, read as far as routing needs. */
final class Call {
    private static final Set<String> LAYOUT = Set.of("filter_path", "pretty", "format");

    private final RawRequest raw;
    private final Dialect dialect;
    private final List<String> path;
    private final Map<String, String> params;
    private @Nullable JsonNode json;
    private @Nullable RequestException fault;

    Call(RawRequest raw, Dialect dialect) {
        this.raw = raw;
        this.dialect = dialect;
        Target target = Target.parse(raw.uri());
        path = dialect.hasTypes()
                ? TypedPath.of(raw.method(), target.segments()).segments()
                : target.segments();
        params = target.params();
    }

    RawRequest raw() {
        return raw;
    }

    String method() {
        return raw.method();
    }

    Map<String, String> params() {
        return params;
    }

    String param(String name) {
        return params.getOrDefault(name, "");
    }

    boolean onlyLooks() {
        return method().equals("GET") || method().equals("HEAD") || method().equals("OPTIONS");
    }

    boolean wantsLayout() {
        return LAYOUT.stream().anyMatch(params::containsKey);
    }

    boolean startsWithIndex() {
        return !path.isEmpty()
                && (!path.getFirst().startsWith("_") || path.getFirst().equals("_all"));
    }

    /** The indices that the path starts with, or nothing. */
    String expression() {
        return startsWithIndex() ? path.getFirst() : "";
    }

    /** Such as {@code _search}; empty for an index itself. */
    String api() {
        return after(-1);
    }

    /** A segment that follows the API, counted from 0, or nothing. */
    String after(int position) {
        int at = position + (startsWithIndex() ? 2 : 1);
        return at < path.size() ? path.get(at) : "";
    }

    /** Whether the body, if there is one, can be read here. */
    boolean isJson() {
        return raw.body().length == 0
                ? !params.containsKey("source")
                : raw.headers().get("Content-Type", "").contains("json");
    }

    /** A missing node if the body is not JSON, or is past a limit. */
    JsonNode json() {
        if (json == null) {
            byte[] text = raw.body().length > 0 ? raw.body() : param("source").getBytes(StandardCharsets.UTF_8);
            try {
                json = Headroom.reserving(ParsingCost.of(text, false), () -> Json.parseRequest(text))
                        .node();
            } catch (RequestException e) {
                json = MissingNode.getInstance();
                fault = e;
            }
        }
        return json;
    }

    /** Why {@link #json} is missing. */
    Optional<RequestException> fault() {
        return json().isMissingNode() ? Optional.ofNullable(fault) : Optional.empty();
    }

    /** A name, or an array of names, as a list with commas. */
    static String joined(JsonNode names) {
        return names.isArray()
                ? names.valueStream().map(JsonNode::asText).collect(Collectors.joining(","))
                : names.asText("");
    }

    RawRequest withBody(byte[] body) {
        return new RawRequest(method(), raw.uri(), raw.headers(), body);
    }

    /** A form whose reply can be read and joined: whole, uncompressed JSON. */
    RawRequest plain(byte[] body) {
        return plain(body, Map.of());
    }

    /** @param replaced parameters to set; one with an empty value is taken out */
    RawRequest plain(byte[] body, Map<String, String> replaced) {
        String[] parts = raw.uri().split("\\?", 2);
        var query = new StringJoiner("&", "?", "").setEmptyValue("");
        for (String pair : parts.length == 1 ? new String[0] : parts[1].split("&", -1)) {
            String name = QueryStringDecoder.decodeComponent(pair.split("=", 2)[0]);
            if (!LAYOUT.contains(name) && !replaced.containsKey(name)) {
                query.add(pair);
            }
        }
        replaced.forEach((name, value) -> {
            if (!value.isEmpty()) {
                query.add(name + "=" + URLEncoder.encode(value, StandardCharsets.UTF_8));
            }
        });
        HttpHeaders headers = raw.headers().copy().remove("Accept-Encoding");
        if (!headers.get("Accept", "").contains("json")) {
            // Elasticsearch wants both media types to name a version, or neither.
            String sent = headers.get("Content-Type", "");
            headers.set(
                    "Accept", sent.contains("compatible-with") ? sent.replace("x-ndjson", "json") : "application/json");
        }
        return new RawRequest(method(), parts[0] + query, headers, body);
    }

    /** The same request, for other indices than those that its path starts with. */
    RawRequest on(RawRequest request, Collection<String> indices) {
        String rest = startsWithIndex() ? request.uri().replaceFirst("^/+[^/?]*", "") : request.uri();
        return new RawRequest(
                method(), Endpoint.segment(String.join(",", indices)) + rest, request.headers(), request.body());
    }

    Call on(String expression) {
        return new Call(on(raw, List.of(expression)), dialect);
    }

    Question question() {
        return new Question(method(), raw.uri(), new String(raw.body(), StandardCharsets.UTF_8));
    }
}
