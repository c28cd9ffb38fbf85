package dev.logbridge.gateway.admin;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.StartupException;
import dev.logbridge.gateway.http.GatewayClient;
import dev.logbridge.platform.admin.Step;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Calls the {@link StateRoutes} of a running gateway. */
public record StateClient(GatewayClient gateway) {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    public record Progress(List<Step> pending, List<String> failures) {}

    public List<Step> plan(JsonNode state) {
        return steps("POST", "/_plan", state);
    }

    public List<Step> declare(JsonNode state, boolean confirmed) {
        return steps("PUT", "?confirm=" + confirmed, state);
    }

    /** Empty while no gateway answers, as during a restart or a takeover. */
    public Optional<Progress> progress() {
        try {
            JsonNode reply = send("GET", "", "");
            return Optional.of(new Progress(
                    steps(reply.path("pending")),
                    reply.path("failures").valueStream().map(JsonNode::asText).toList()));
        } catch (RequestException e) {
            if (e.status() > 500) {
                return Optional.empty();
            }
            throw new StartupException(e.reason(), e);
        }
    }

    private List<Step> steps(String method, String target, JsonNode state) {
        try {
            return steps(send(method, target, state.toString()).path("steps"));
        } catch (RequestException e) {
            throw new StartupException(e.reason(), e);
        }
    }

    private static List<Step> steps(JsonNode steps) {
        return steps.valueStream()
                .map(step -> new Step(
                        step.path("step").asText(), step.path("destroys_data").asBoolean()))
                .toList();
    }

    private JsonNode send(String method, String target, String body) {
        byte[] reply = gateway.send(method, StateRoutes.PATH + target, body.getBytes(StandardCharsets.UTF_8), TIMEOUT);
        return Json.parse(reply, 0, reply.length).node();
    }
}
