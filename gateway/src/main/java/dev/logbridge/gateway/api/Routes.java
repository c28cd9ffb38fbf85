package dev.logbridge.gateway.api;

import dev.logbridge.gateway.Services;
import dev.logbridge.gateway.admin.StateRoutes;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.region.RegionRoutes;
import dev.logbridge.gateway.sql.SqlRoutes;

/** The list of every group of routes. */
public final class Routes {
    private Routes() {}

    public static Router all(Services services) {
        var router = new Router();
        new NodeRoutes(services).register(router);
        new ClusterRoutes(services).register(router);
        new OverviewRoutes(services).register(router);
        new DocumentRoutes(services).register(router);
        new IndexRoutes(services).register(router);
        new PlatformRoutes(services).register(router);
        new TemplateRoutes(services).register(router);
        new ByQueryRoutes(services).register(router);
        new CatIndexRoutes(services).register(router);
        new SearchRoutes(services).register(router);
        new ValidateRoutes(services).register(router);
        new AnalyzeRoutes(services).register(router);
        new HeldViewRoutes(services).register(router);
        new AsyncSearchRoutes(services).register(router);
        new FieldRoutes(services).register(router);
        new BackupRoutes(services).register(router);
        new DeliveryRoutes(services).register(router);
        new RegionRoutes(services).register(router);
        new SqlRoutes(services).register(router);
        new TuningRoutes(services).register(router);
        new StateRoutes(services.platform().administration()).register(router);
        new OperationRoutes(services).register(router);
        return router;
    }
}
