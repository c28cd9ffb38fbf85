package dev.logbridge.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.access.Credentials;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * An Elasticsearch with security on and one empty index, {@code plain-logs}. Any key or cookie signs in, under its name, and
 * {@code root} may do everything. Whatever is not about templates succeeds for everybody, so that it is the gateway that
 * must keep callers out of ClickHouse. {@code name#2} is another key of that user; as in version 7, no reply tells keys
 * apart.
 */
public final class FakeUpstream implements AutoCloseable {
    private static final String STATE =
            "{'state_uuid':'1','metadata':{'indices':{'plain-logs':{'settings':{'index':{'uuid':'plain'}}}}}}";
    private static final String ERROR = "{'error':{'type':'security_exception','reason':'refused by the upstream'}}";

    private final Map<String, Grant> grants;
    private final HttpServer server;

    /** @param privileges on the indices that start with the prefix; {@code all} stands for every one */
    public record Grant(String prefix, Set<String> privileges) {
        public static Grant all(String prefix) {
            return new Grant(prefix, Set.of("all"));
        }

        boolean has(String privilege, String index) {
            return index.startsWith(prefix) && (privileges.contains("all") || privileges.contains(privilege));
        }
    }

    public FakeUpstream(Map<String, Grant> grants) {
        this.grants = grants;
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::answer);
        server.start();
    }

    /** For a {@link TestGateway} in front of it. */
    public String settings() {
        return "es_version: 7.10.2\nupstream: {url: 'http://127.0.0.1:%d', user: root, password: any}"
                .formatted(server.getAddress().getPort());
    }

    private void answer(HttpExchange exchange) throws IOException {
        byte[] body = exchange.getRequestBody().readAllBytes();
        String path = exchange.getRequestURI().getPath();
        String user = Credentials.parse(
                        Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst("Authorization"), ""))
                .map(key -> key.name().replaceFirst("#.*", ""))
                .orElse(Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst("Cookie"), ""));
        if (user.isEmpty()) {
            send(exchange, 401, ERROR);
        } else if (path.equals("/_security/_authenticate")) {
            send(exchange, 200, "{'username':'" + user + "'}");
        } else if (path.equals("/_security/user/_has_privileges")) {
            send(exchange, 200, privileges(user, Json.parse(body).node()));
        } else if (path.equals("/_security/user/_privileges")) {
            send(exchange, 200, "{'indices':[]}");
        } else if (path.startsWith("/_cluster/state/version")) {
            send(exchange, 200, STATE);
        } else if (path.matches("/_(\\w*template|ingest|ilm).*") && !user.equals("root")) {
            send(exchange, 403, ERROR);
        } else if (path.startsWith("/_resolve/index")) {
            send(exchange, 200, "{'indices':[],'aliases':[],'data_streams':[]}");
        } else if (path.startsWith("/_data_stream")) {
            send(exchange, 200, "{'data_streams':[]}");
        } else {
            send(exchange, 200, "{}");
        }
    }

    private String privileges(String user, JsonNode question) {
        Grant grant = user.equals("root") ? Grant.all("") : grants.getOrDefault(user, new Grant("", Set.of()));
        ObjectNode reply = Json.MAPPER.createObjectNode();
        question.path("cluster")
                .forEach(privilege -> reply.withObjectProperty("cluster").put(privilege.asText(), user.equals("root")));
        for (JsonNode index : question.at("/index/0/names")) {
            ObjectNode held = reply.withObjectProperty("index").putObject(index.asText());
            question.at("/index/0/privileges")
                    .forEach(privilege -> held.put(privilege.asText(), grant.has(privilege.asText(), index.asText())));
        }
        return reply.toString();
    }

    private static void send(HttpExchange exchange, int status, String json) throws IOException {
        try (exchange) {
            boolean head = exchange.getRequestMethod().equals("HEAD");
            byte[] body = head ? new byte[0] : json.replace('\'', '"').getBytes(StandardCharsets.UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            // On a connection that stays open, this server's second packet waits 40 ms for an acknowledgement.
            exchange.getResponseHeaders().set("Connection", "close");
            exchange.sendResponseHeaders(status, head ? -1 : body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
