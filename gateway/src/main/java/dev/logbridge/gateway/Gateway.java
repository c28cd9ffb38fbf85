package dev.logbridge.gateway;

import dev.logbridge.gateway.api.Routes;
import dev.logbridge.gateway.config.Config;
import dev.logbridge.gateway.dialect.DocumentTypes;
import dev.logbridge.gateway.engine.EmbeddedEngine;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.migration.Migration;
import dev.logbridge.gateway.server.Dispatcher;
import dev.logbridge.gateway.upstream.Upstream;
import dev.logbridge.gateway.server.HttpServer;
import dev.logbridge.platform.ClickHousePlatform;
import dev.logbridge.platform.Platform;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.PlatformSettings;
import dev.logbridge.translator.index.IndexCatalog;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Clock;

/** A running Logbridge. Its parts start from the store upwards and stop in the opposite order. */
public final class Gateway implements AutoCloseable {
    private final Resources resources;
    private final Services services;
    private final URI url;

    private Gateway(Resources resources, Services services, URI url) {
        this.resources = resources;
        this.services = services;
        this.url = url;
    }

    /** Returns once requests are being served. */
    public static Gateway start(Config config) {
        InetSocketAddress address = address(config);
        var resources = new Resources();
        try {
            Platform platform = resources.add(openPlatform(platformSettings(config, resources)));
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
            HttpServer server = resources.add(new HttpServer(address, dispatcher, config.http()));
            server.bindTo(services.metrics().registry());
            return new Gateway(resources, services, url(config.http().scheme(), address, server.port()));
        } catch (RuntimeException e) {
            resources.close();
            throw e;
        }
    }

    private static InetSocketAddress address(Config config) {
        var address = new InetSocketAddress(config.host(), config.port());
        if (address.isUnresolved()) {
            throw new StartupException("Cannot resolve the host [" + config.host() + "]");
        }
        Config.Upstream upstream = config.upstream();
        if (upstream != null && !config.access().isOpen()) {
            throw new StartupException("With an upstream, its users and roles decide who may do what. Logbridge's own"
                    + " could not be enforced on what passes through: remove access.users and access.api_keys.");
        }
        if (address.getAddress().isLoopbackAddress()) {
            return address;
        }
        boolean open = upstream == null ? config.access().isOpen() : !Upstream.isSecured(upstream.settings());
        if (open && !config.allowAnonymous()) {
            throw new StartupException("Refusing to listen on " + config.host() + " with no authentication: anyone who"
                    + " can reach it could read and delete every log. Configure access.users, or, if the network is"
                    + " trusted, add --allow-anonymous.");
        }
        if (!open
                && config.http().tls() == null
                && !config.access().allowPlainHttp()) {
            throw new StartupException("Refusing to take passwords on " + config.host() + " without TLS. Configure tls,"
                    + " or set access.allow_plain_http if a proxy in front ends it.");
        }
        return address;
    }

    static PlatformSettings platformSettings(Config config, Resources resources) {
        Config.ClickHouse external = config.clickHouse();
        if (external.url() != null) {
            return config.platformSettings(external.url(), external.user(), external.password());
        }
        EmbeddedEngine engine = resources.add(EmbeddedEngine.start(config.data(), config.engine()));
        return config.platformSettings(engine.url(), engine.user(), engine.password());
    }

    private static Platform openPlatform(PlatformSettings settings) {
        try {
            return ClickHousePlatform.open(settings, IndexCatalog.recovery());
        } catch (PlatformException e) {
            throw new StartupException("Cannot open the store at " + settings.server() + ": " + e.getMessage(), e);
        }
    }

    private static URI url(String scheme, InetSocketAddress address, int port) {
        String host = address.getAddress().isAnyLocalAddress()
                ? "127.0.0.1"
                : address.getAddress().getHostAddress();
        return URI.create(scheme + "://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port);
    }

    public URI url() {
        return url;
    }

    public Services services() {
        return services;
    }

    @Override
    public void close() {
        resources.close();
    }
}
