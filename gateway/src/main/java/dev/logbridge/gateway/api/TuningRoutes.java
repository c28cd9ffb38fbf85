package dev.logbridge.gateway.api;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.Services;
import dev.logbridge.gateway.http.Request;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.http.Rule;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.Platform;
import dev.logbridge.platform.TuningReport;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Shows what the platform has built for speed, and lets an operator pin or forbid an item. */
final class TuningRoutes {
    private final Platform platform;

    TuningRoutes(Services services) {
        platform = services.platform();
    }

    void register(Router router) {
        router.on(Rule.MONITOR, "GET", "/_logbridge/tuning").handle(_ -> {
            TuningReport report = platform.tuning();
            return Response.of((json, _) -> write(json, report));
        });
        router.on(Rule.MANAGE, "PUT", "/_logbridge/tuning/{id}").handle(request -> {
            JsonObject body = request.requiredJson().object();
            TuningReport.Rule rule = body.require("rule").oneOf(TuningReport.Rule.class);
            body.finish();
            return setRule(request, rule);
        });
        router.on(Rule.MANAGE, "DELETE", "/_logbridge/tuning/{id}").handle(request -> setRule(request, null));
    }

    private Response setRule(Request request, TuningReport.@Nullable Rule rule) {
        String id = request.path("id");
        TuningReport report = platform.tuning();
        if (!report.rules().containsKey(id)
                && report.items().stream().noneMatch(item -> item.id().equals(id))) {
            throw new RequestException(404, "resource_not_found_exception", "no tuning item [" + id + "]");
        }
        platform.setTuningRule(id, rule);
        return Response.acknowledged();
    }

    private static void write(JsonGenerator json, TuningReport report) throws IOException {
        json.writeStartObject();
        json.writeNumberField("pending", report.pending());
        json.writeArrayFieldStart("items");
        for (TuningReport.Item item : report.items()) {
            json.writeStartObject();
            json.writeStringField("id", item.id());
            json.writeStringField("kind", lowerCase(item.kind()));
            writeTexts(
                    json,
                    "indices",
                    item.namespaces().stream().map(Namespace::name).sorted().toList());
            writeTexts(json, "fields", item.fields());
            json.writeStringField("state", lowerCase(item.state()));
            json.writeStringField("reason", item.reason());
            json.writeNumberField("bytes", item.bytes());
            json.writeNumberField("uses", item.uses());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeObjectFieldStart("rules");
        for (Map.Entry<String, TuningReport.Rule> rule : report.rules().entrySet()) {
            json.writeStringField(rule.getKey(), lowerCase(rule.getValue()));
        }
        json.writeEndObject();
        json.writeEndObject();
    }

    private static void writeTexts(JsonGenerator json, String name, List<String> texts) throws IOException {
        json.writeFieldName(name);
        json.writeArray(texts.toArray(String[]::new), 0, texts.size());
    }

    private static String lowerCase(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
