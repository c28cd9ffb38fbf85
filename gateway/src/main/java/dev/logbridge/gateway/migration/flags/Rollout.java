package dev.logbridge.gateway.migration.flags;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import io.netty.handler.codec.http.HttpHeaders;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The callers whom a flag's reads apply to: those who meet any of its conditions. */
public record Rollout(
        double percent,
        List<String> users,
        @Nullable String header,
        @Nullable String value) {
    private static final int STEPS_PER_PERCENT = 100;

    public Rollout {
        users = List.copyOf(users);
    }

    static Rollout parse(JsonValue json) {
        JsonObject options = json.object();
        double percent = options.get("percent").map(JsonValue::number).orElse(0.0);
        if (!(percent >= 0 && percent <= 100)) {
            throw json.invalid("[percent] must be from 0 to 100");
        }
        Optional<JsonObject> header = options.get("header").map(JsonValue::object);
        var rollout = new Rollout(
                percent,
                options.get("users").map(JsonValue::texts).orElse(List.of()),
                header.map(match -> match.require("name").text()).orElse(null),
                header.map(match -> match.require("value").text()).orElse(null));
        header.ifPresent(JsonObject::finish);
        options.finish();
        if (json.node().isEmpty()) {
            throw json.invalid("expected [percent], [users] or [header]");
        }
        return rollout;
    }

    /** A user's place among all users never changes, so raising the percentage only adds users. */
    public boolean includes(Supplier<String> user, HttpHeaders headers) {
        if (header != null && headers.getAll(header).contains(value)) {
            return true;
        }
        if (percent == 0 && users.isEmpty()) {
            return false;
        }
        String name = user.get();
        long hash =
                UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8)).getLeastSignificantBits();
        return users.contains(name) || Math.floorMod(hash, 100 * STEPS_PER_PERCENT) < percent * STEPS_PER_PERCENT;
    }

    ObjectNode toJson() {
        ObjectNode json = Json.MAPPER.createObjectNode();
        if (percent > 0 || (users.isEmpty() && header == null)) {
            json.put(
                    "percent",
                    new BigDecimal(
                            BigDecimal.valueOf(percent).stripTrailingZeros().toPlainString()));
        }
        if (!users.isEmpty()) {
            users.forEach(json.putArray("users")::add);
        }
        if (header != null) {
            json.putObject("header").put("name", header).put("value", value);
        }
        return json;
    }
}
