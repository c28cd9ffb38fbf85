package dev.logbridge.gateway.admin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.StartupException;
import dev.logbridge.gateway.access.Credentials;
import dev.logbridge.platform.admin.Step;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Calls the {@link StateRoutes} of a running gateway. */
public final class StateClient {
    private final HttpClient http;
    private final String base;
    private final @Nullable Credentials credentials;

    public record Progress(List<Step> pending, List<String> failures) {}

    /** The gateway may answer again soon, as after a restart or a takeover. */
    private static final class Outage extends Exception {
        Outage(String message) {
            super(message);
        }
    }

    public StateClient(URI gateway, @Nullable Credentials credentials, @Nullable SSLContext trust) {
        HttpClient.Builder client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(Duration.ofSeconds(10));
        http = (trust == null ? client : client.sslContext(trust)).build();
        base = gateway.toString().replaceFirst("/+$", "") + StateRoutes.PATH;
        this.credentials = credentials;
    }

    public List<Step> plan(JsonNode state) {
        return steps("POST", "/_plan", state);
    }

    public List<Step> declare(JsonNode state, boolean confirmed) {
        return steps("PUT", "?confirm=" + confirmed, state);
    }

    /** Empty while no gateway answers. */
    public Optional<Progress> progress() {
        try {
            JsonNode reply = send("GET", "", "");
            return Optional.of(new Progress(
                    steps(reply.path("pending")),
                    reply.path("failures").valueStream().map(JsonNode::asText).toList()));
        } catch (Outage _) {
            return Optional.empty();
        }
    }

    private List<Step> steps(String method, String target, JsonNode state) {
        try {
            return steps(send(method, target, state.toString()).path("steps"));
        } catch (Outage e) {
            throw new StartupException(String.valueOf(e.getMessage()));
        }
    }

    private static List<Step> steps(JsonNode steps) {
        return steps.valueStream()
                .map(step -> new Step(
                        step.path("step").asText(), step.path("destroys_data").asBoolean()))
                .toList();
    }

    private JsonNode send(String method, String target, String body) throws Outage {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(base + target))
                .timeout(Duration.ofMinutes(2))
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        if (credentials != null) {
            request.header("Authorization", credentials.header());
        }
        try {
            HttpResponse<byte[]> response = http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
            JsonNode reply = Json.MAPPER.readTree(response.body());
            if (response.statusCode() == 200) {
                return reply;
            }
            String reason = reply.at("/error/reason").asText(base + " answered " + response.statusCode());
            if (response.statusCode() > 500) {
                throw new Outage(reason);
            }
            throw new StartupException(reason);
        } catch (IOException e) {
            throw new Outage("No Logbridge answers at " + base + ": " + e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StartupException("Interrupted", e);
        }
    }
}
