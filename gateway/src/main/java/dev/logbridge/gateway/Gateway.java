package dev.logbridge.gateway;

import dev.logbridge.gateway.config.Config;
import dev.logbridge.gateway.engine.EmbeddedEngine;
import dev.logbridge.gateway.http.Route;
import dev.logbridge.gateway.server.HttpServer;
import dev.logbridge.gateway.standby.Succession;
import dev.logbridge.gateway.upstream.Upstream;
import dev.logbridge.platform.PlatformSettings;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A running Logbridge. Its parts start from the store upwards and stop in the opposite order. */
public final class Gateway implements AutoCloseable {
    private final Resources resources;
    private final Supplier<Optional<Owner>> owner;
    private final URI url;

    private Gateway(Resources resources, Supplier<Optional<Owner>> owner, URI url) {
        this.resources = resources;
        this.owner = owner;
        this.url = url;
    }

    /** Returns once requests are being served. */
    public static Gateway start(Config config) {
        InetSocketAddress address = address(config);
        var resources = new Resources();
        try {
            PlatformSettings settings = platformSettings(config, resources);
            if (config.cluster().settings().address() == null) {
                Owner owner = resources.add(Owner.open(config, settings));
                HttpServer server = resources.add(new HttpServer(address, owner::dispatcher, config.http()));
                server.bindTo(owner.services().metrics().registry());
                return new Gateway(resources, () -> Optional.of(owner), url(config, address, server));
            }
            Succession succession = resources.add(new Succession(config, settings));
            HttpServer server = resources.add(new HttpServer(address, succession::dispatcher, config.http()));
            succession.start(server);
            return new Gateway(resources, succession::owner, url(config, address, server));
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
        if (!open && config.http().tls() == null && !config.access().allowPlainHttp()) {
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
        if (config.cluster().settings().address() != null
                || !config.cluster().settings().replicas().isEmpty()) {
            throw new StartupException("The settings under [cluster] need a ClickHouse server: set clickhouse.url.");
        }
        EmbeddedEngine engine = resources.add(EmbeddedEngine.start(
                config.data(), config.engine(), config.sqlViews().visitors()));
        return config.platformSettings(engine.url(), engine.user(), engine.password());
    }

    private static URI url(Config config, InetSocketAddress address, HttpServer server) {
        String host = address.getAddress().isAnyLocalAddress()
                ? "127.0.0.1"
                : address.getAddress().getHostAddress();
        return URI.create(
                config.http().scheme() + "://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + server.port());
    }

    List<Route> routes() {
        return owner.get().orElseThrow().dispatcher().routes();
    }

    public URI url() {
        return url;
    }

    public boolean isOwner() {
        return owner.get().isPresent();
    }

    /** Only a gateway that {@link #isOwner} has them. */
    public Services services() {
        return owner.get().orElseThrow().services();
    }

    @Override
    public void close() {
        resources.close();
    }
}
