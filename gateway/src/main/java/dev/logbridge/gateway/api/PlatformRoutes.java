package dev.logbridge.gateway.api;

import dev.logbridge.gateway.Services;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.http.Rule;
import dev.logbridge.translator.direct.DirectQueries;

/** Logbridge's own API to the platform's three queries. */
final class PlatformRoutes {
    private final DirectQueries queries;

    PlatformRoutes(Services services) {
        this.queries = new DirectQueries(services.regions(), services.config().maxBuckets());
    }

    void register(Router router) {
        router.on(Rule.READ, "POST", "/_logbridge/query")
                .handle(request -> Response.of(queries.run(request.requiredJson())));
    }
}
