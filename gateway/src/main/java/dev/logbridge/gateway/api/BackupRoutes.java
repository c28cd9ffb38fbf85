package dev.logbridge.gateway.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.Services;
import dev.logbridge.gateway.http.Request;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.http.Rule;
import dev.logbridge.platform.Platform;
import dev.logbridge.platform.PlatformException;

/** Makes a backup, for {@code logbridge backup}. */
final class BackupRoutes {
    private final Platform platform;

    BackupRoutes(Services services) {
        platform = services.platform();
    }

    void register(Router router) {
        router.on(Rule.MANAGE, "POST", "/_logbridge/backup").handle(this::backUp);
    }

    private Response backUp(Request request) {
        JsonObject body = request.requiredJson().object();
        String name = body.require("name").text();
        String base = body.get("base").map(JsonValue::text).orElse(null);
        body.finish();
        try {
            JsonNode summary = Json.MAPPER.valueToTree(platform.backUp(name, base));
            return Response.of((json, _) -> Json.MAPPER.writeTree(json, summary));
        } catch (PlatformException e) {
            throw e.kind() == PlatformException.Kind.STORE_REFUSED
                    ? new RequestException(400, "backup_exception", String.valueOf(e.getMessage()))
                    : e;
        }
    }
}
