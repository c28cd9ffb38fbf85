package dev.logbridge.gateway.region;

import dev.logbridge.gateway.Services;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.http.Rule;
import dev.logbridge.translator.region.RegionHost;

/** Where the gateways of other regions call. */
public final class RegionRoutes {
    private final RegionHost host;

    public RegionRoutes(Services services) {
        host = services.closeOnExit(new RegionHost(services.catalog(), services.clock()));
    }

    public void register(Router router) {
        router.on(Rule.READ, "POST", HttpLink.PATH).handle(request -> Response.of(host.answer(request.requiredBody())));
    }
}
