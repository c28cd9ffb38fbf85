package dev.logbridge.gateway;

import dev.logbridge.gateway.api.Routes;
import dev.logbridge.gateway.config.Config;
import dev.logbridge.gateway.dialect.DocumentTypes;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.migration.Migration;
import dev.logbridge.gateway.server.Dispatcher;
import dev.logbridge.platform.ClickHousePlatform;
import dev.logbridge.platform.Platform;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.PlatformSettings;
import dev.logbridge.platform.cluster.Tenure;
import dev.logbridge.translator.index.IndexCatalog;
import java.time.Clock;

/** The parts of a gateway that exist while it owns the database: the store, the services and their routes. */
public final class Owner implements AutoCloseable {
    private final Resources resources;
    private final Services services;
    private final Dispatcher dispatcher;

    private Owner(Resources resources, Services services, Dispatcher dispatcher) {
        this.resources = resources;
        this.services = services;
        this.dispatcher = dispatcher;
    }

    public static Owner open(Config config, PlatformSettings settings) {
        var resources = new Resources();
        try {
            Platform platform = resources.add(openPlatform(config, settings));
            Services services = resources.add(new Services(config, platform, Clock.systemUTC()));
            var types = new DocumentTypes(platform.metadata(), services.catalog());
            Router router = Routes.all(services);
            var dispatcher = new Dispatcher(
                    router,
                    config.dialect(),
                    types,
                    config.access().authenticator(),
                    services.tenants(),
                    services.metrics().requests());
            Migration.install(services, router, dispatcher);
            return new Owner(resources, services, dispatcher);
        } catch (RuntimeException e) {
            resources.close();
            throw e;
        }
    }

    private static Platform openPlatform(Config config, PlatformSettings settings) {
        try {
            return ClickHousePlatform.open(
                    settings, config.cluster().settings(), IndexCatalog.recovery(), Clock.systemUTC());
        } catch (PlatformException e) {
            throw cannotOpen(settings, e);
        }
    }

    public static StartupException cannotOpen(PlatformSettings settings, PlatformException cause) {
        return new StartupException("Cannot open the store at " + settings.server() + ": " + cause.getMessage(), cause);
    }

    public Services services() {
        return services;
    }

    public Dispatcher dispatcher() {
        return dispatcher;
    }

    public Tenure tenure() {
        return services.platform().tenure();
    }

    @Override
    public void close() {
        resources.close();
    }
}
