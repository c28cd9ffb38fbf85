package dev.logbridge.gateway.api;

import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.Services;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.http.Rule;
import dev.logbridge.gateway.metrics.Metrics;
import dev.logbridge.gateway.metrics.StoreProbe;
import io.micrometer.core.instrument.Gauge;
import java.util.function.BooleanSupplier;

/** Liveness, readiness and metrics. */
public final class OperationRoutes {
    public static final String READY = "/_logbridge/ready";

    private final Metrics metrics;
    private final BooleanSupplier ready;

    OperationRoutes(Services services) {
        this(services.metrics(), new StoreProbe(services.platform())::answers);
    }

    public OperationRoutes(Metrics metrics, BooleanSupplier ready) {
        this.metrics = metrics;
        this.ready = ready;
    }

    public void register(Router router) {
        Gauge.builder("logbridge.ready", () -> ready.getAsBoolean() ? 1 : 0).register(metrics.registry());
        router.on(Rule.PUBLIC, "GET,HEAD", "/_logbridge/live").handle(_ -> status(200, "live"));
        router.on(Rule.PUBLIC, "GET,HEAD", READY)
                .handle(_ -> ready.getAsBoolean() ? status(200, "ready") : status(503, "ClickHouse does not answer"));
        router.on(Rule.MONITOR, "GET", "/_logbridge/metrics")
                .handle(_ -> Response.text(metrics.scrape())
                        .withHeader("Content-Type", "text/plain; version=0.0.4; charset=utf-8"));
    }

    private static Response status(int code, String text) {
        return Response.json(
                code, (json, _) -> json.writeTree(Json.MAPPER.createObjectNode().put("status", text)));
    }
}
