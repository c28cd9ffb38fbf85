package dev.logbridge.gateway.standby;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.api.OperationRoutes;
import dev.logbridge.gateway.config.Config;
import dev.logbridge.gateway.http.RawRequest;
import dev.logbridge.gateway.http.RawResponse;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.http.Rule;
import dev.logbridge.gateway.metrics.Metrics;
import dev.logbridge.gateway.server.Dispatcher;
import dev.logbridge.gateway.server.LocalCalls;
import dev.logbridge.gateway.server.Target;
import dev.logbridge.gateway.upstream.Upstream;
import dev.logbridge.gateway.upstream.UpstreamScreen;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a gateway serves while it is not the owner: its own health and metrics, and the owner's answer to all else. */
final class Standby implements AutoCloseable {
    private final Metrics metrics = new Metrics();
    private final Forwarder forwarder;
    private final Dispatcher dispatcher;
    private final @Nullable Upstream upstream;

    Standby(Config config, Forwarder forwarder) {
        this.forwarder = forwarder;
        var router = new Router();
        new OperationRoutes(metrics, this::isOwnerReady).register(router);
        dispatcher = new Dispatcher(
                router,
                config.dialect(),
                null,
                config.access().authenticator(),
                metrics.meteredTenants(config.tenants(), config.slowQueryTime()),
                metrics.requests());
        Config.Upstream behind = config.upstream();
        upstream = behind == null ? null : new Upstream(behind.settings());
        if (upstream != null) {
            dispatcher.screenWith(new UpstreamScreen(upstream.relay()));
        }
        var own = new LocalCalls(dispatcher);
        dispatcher.standBehind(request -> {
            // With an upstream, only the owner knows who may read metrics.
            boolean local = !request.headers().contains(Forwarder.FORWARDED)
                    && router.candidates(Target.parse(request.uri()).segments()).stream()
                            .anyMatch(route -> config.upstream() == null || route.rule() == Rule.PUBLIC);
            return local ? own.answer(request) : forwarder.forward(request);
        });
    }

    Dispatcher dispatcher() {
        return dispatcher;
    }

    Metrics metrics() {
        return metrics;
    }

    private boolean isOwnerReady() {
        try {
            Optional<RawResponse> reply = forwarder.tryOnce(
                    new RawRequest("HEAD", OperationRoutes.READY, new DefaultHttpHeaders(), new byte[0]));
            if (reply.isEmpty()) {
                return false;
            }
            try (InputStream _ = reply.get().body()) {
                return reply.get().status() == 200;
            }
        } catch (IOException | RequestException _) {
            return false;
        }
    }

    @Override
    public void close() {
        metrics.close();
        if (upstream != null) {
            upstream.close();
        }
    }
}
