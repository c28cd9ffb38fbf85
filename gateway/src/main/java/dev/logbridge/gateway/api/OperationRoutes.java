package dev.logbridge.gateway.api;

import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.Services;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.http.Rule;
import dev.logbridge.gateway.metrics.Metrics;
import dev.logbridge.gateway.metrics.StoreProbe;
import io.micrometer.core.instrument.Gauge;

/** Liveness, readiness and metrics. */
final class OperationRoutes {
    private final Metrics metrics;
    private final StoreProbe store;

    OperationRoutes(Services services) {
        metrics = services.metrics();
        store = new StoreProbe(services.platform());
    }

    void register(Router router) {
        Gauge.builder("logbridge.ready", () -> store.answers() ? 1 : 0).register(metrics.registry());
        router.on(Rule.PUBLIC, "GET,HEAD", "/_logbridge/live").handle(_ -> status(200, "live"));
        router.on(Rule.PUBLIC, "GET,HEAD", "/_logbridge/ready")
                .handle(_ -> store.answers() ? status(200, "ready") : status(503, "ClickHouse does not answer"));
        router.on(Rule.MONITOR, "GET", "/_logbridge/metrics")
                .handle(_ -> Response.text(metrics.scrape())
                        .withHeader("Content-Type", "text/plain; version=0.0.4; charset=utf-8"));
    }

    private static Response status(int code, String text) {
        return Response.json(
                code, (json, _) -> json.writeTree(Json.MAPPER.createObjectNode().put("status", text)));
    }
}
