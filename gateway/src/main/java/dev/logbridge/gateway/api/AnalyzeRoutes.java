package dev.logbridge.gateway.api;

import dev.logbridge.gateway.Services;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.http.Rule;
import dev.logbridge.translator.analysis.TextAnalysis;

final class AnalyzeRoutes {
    private final Services services;

    AnalyzeRoutes(Services services) {
        this.services = services;
    }

    void register(Router router) {
        router.on(Rule.DESCRIBE, "GET,POST", "/_analyze", "/{index}/_analyze")
                .handle(request -> Response.of(TextAnalysis.of(
                        request.requiredJson(),
                        request.optionalPath("index")
                                .map(services.catalog()::single)
                                .orElse(null))));
    }
}
