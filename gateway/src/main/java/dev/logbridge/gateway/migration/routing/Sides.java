package dev.logbridge.gateway.migration.routing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.access.Credentials;
import dev.logbridge.gateway.http.RawRequest;
import dev.logbridge.gateway.http.RawResponse;
import dev.logbridge.gateway.migration.copy.Replica;
import dev.logbridge.gateway.server.LocalCalls;
import dev.logbridge.gateway.server.Presentation;
import dev.logbridge.gateway.upstream.Endpoint;
import dev.logbridge.gateway.upstream.JsonSlices;
import dev.logbridge.gateway.upstream.Message;
import dev.logbridge.gateway.upstream.UpstreamAccess;
import dev.logbridge.gateway.upstream.UpstreamCaller;
import dev.logbridge.translator.access.Caller;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The two places that can answer a caller. Each reply is labelled with the one that did. */
public final class Sides {
    static final String ELASTICSEARCH = "elasticsearch";
    static final String CLICKHOUSE = "clickhouse";
    static final String MIXED = "mixed";

    private final Endpoint upstream;
    private final LocalCalls local;
    private final UpstreamAccess access;

    public Sides(Endpoint upstream, LocalCalls local, UpstreamAccess access) {
        this.upstream = upstream;
        this.local = local;
        this.access = access;
    }

    /** Unchanged and streamed. */
    RawResponse pass(RawRequest request) {
        RawResponse reply = upstream.stream(request);
        reply.headers().set(Replica.BACKEND_HEADER, ELASTICSEARCH);
        return reply;
    }

    Message upstream(RawRequest request) {
        return Message.read(pass(request));
    }

    Endpoint relay() {
        return upstream;
    }

    /** The gateway's own routes, with no more rights than the upstream gives the sender. */
    RawResponse local(RawRequest request, UpstreamCaller.Use use) {
        return labelled(
                local.answer(request, headers -> UpstreamCaller.narrow(access.authenticate(headers), use, Set.of())));
    }

    RawResponse local(RawRequest request, Caller caller) {
        return labelled(local.answer(request, caller));
    }

    Message localWhole(RawRequest request, UpstreamCaller.Use use) {
        return Message.readWithinLimits(local(request, use));
    }

    RawResponse asSystem(RawRequest request) {
        return local(request, Caller.UNRESTRICTED);
    }

    private static RawResponse labelled(RawResponse reply) {
        reply.headers().set(Replica.BACKEND_HEADER, CLICKHOUSE);
        return reply;
    }

    RawResponse failure(RawRequest request, RequestException failure) {
        RawResponse reply = local.reject(request, failure);
        reply.headers()
                .set(Replica.BACKEND_HEADER, failure.type().startsWith("upstream_") ? ELASTICSEARCH : CLICKHOUSE);
        return reply;
    }

    Caller caller(RawRequest request) {
        var headers = new HashMap<String, String>();
        request.headers()
                .forEach(header -> headers.merge(
                        header.getKey().toLowerCase(Locale.ROOT), header.getValue(), (a, b) -> a + "," + b));
        return access.authenticate(headers);
    }

    /** The name that a rollout goes by. It grants nothing, so it need not be proven. */
    String user(RawRequest request) {
        HttpHeaders headers = request.headers();
        String authorization = headers.get("Authorization");
        if (headers.contains("es-security-runas-user")) {
            return headers.get("es-security-runas-user");
        }
        if (authorization == null) {
            return headers.get("X-Forwarded-For", "").split(",", -1)[0].strip();
        }
        return Credentials.parse(authorization)
                .filter(credentials -> credentials.scheme() == Credentials.Scheme.BASIC)
                .map(Credentials::name)
                .orElseGet(() -> {
                    try {
                        return caller(request) instanceof UpstreamCaller known ? known.user() : authorization;
                    } catch (RequestException _) {
                        return authorization;
                    }
                });
    }

    /** Lays out the reply to a {@link Call#plain} request as the caller asked. */
    static RawResponse present(Call call, Message reply, String backend) {
        reply.headers().set(Replica.BACKEND_HEADER, backend);
        if (!reply.isJson() || reply.body().length == 0) {
            return reply.raw();
        }
        Presentation asked = Presentation.of(call.params());
        if (asked.yaml()) {
            reply.headers().set("Content-Type", "application/yaml");
        }
        return reply.withBody((reply.succeeded() ? asked : asked.unfiltered()).apply(reply.body()))
                .raw();
    }

    static String backend(boolean upstream, boolean local) {
        return upstream && local ? MIXED : local ? CLICKHOUSE : ELASTICSEARCH;
    }

    /** What stands in a joined reply for an item whose side gave no answer. */
    static ObjectNode itemError(RequestException failure) {
        ObjectNode item = Json.MAPPER.createObjectNode().put("status", failure.status());
        item.putObject("error").put("type", failure.type()).put("reason", failure.reason());
        return item;
    }

    /** The items of a reply, which must be as many as were asked for. */
    static List<byte[]> items(Message reply, String key, int count) {
        List<byte[]> items = JsonSlices.elements(reply.body(), key);
        if (items.size() != count) {
            throw new RequestException(
                    502, "upstream_failed_exception", "expected " + count + " " + key + " but got " + items.size());
        }
        return items;
    }

    static HttpHeaders jsonHeaders() {
        return new DefaultHttpHeaders()
                .set("Content-Type", "application/json")
                .set("X-Elastic-Product", "Elasticsearch");
    }

    static byte[] bytes(JsonNode json) {
        return json.toString().getBytes(StandardCharsets.UTF_8);
    }
}
