package dev.logbridge.gateway.standby;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.http.RawRequest;
import dev.logbridge.gateway.http.RawResponse;
import dev.logbridge.gateway.upstream.HttpEndpoint;
import dev.logbridge.gateway.upstream.UpstreamSettings;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Passes requests to the owner, and holds them while there is none. A write that may have arrived is never repeated. */
public final class Forwarder implements AutoCloseable {
    /** Marks a request that has been passed on, and holds the {@code Host} that its client called. */
    public static final String FORWARDED = "x-logbridge-forwarded";

    /** Marks the reply of a gateway that is not the owner, and has done nothing. */
    private static final String DECLINED = "x-logbridge-standby";

    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration PAUSE = Duration.ofMillis(100);

    /** The owner's own limits end a request. One that stalls is noticed by its silence in ClickHouse. */
    private static final Duration LONGEST_REQUEST = Duration.ofHours(1);

    private final @Nullable SSLContext trust;
    private volatile @Nullable Owner owner;
    private volatile String lastObstacle = "none has been elected";

    private record Owner(URI address, HttpEndpoint endpoint) {}

    Forwarder(@Nullable SSLContext trust) {
        this.trust = trust;
    }

    /** Also breaks off the requests that wait for the last owner. Returns whether this is another. */
    boolean follow(URI address) {
        Owner last = owner;
        if (last != null && last.address().equals(address)) {
            return false;
        }
        owner = new Owner(address, new HttpEndpoint(new UpstreamSettings(address, null, trust, LONGEST_REQUEST)));
        if (last != null) {
            last.endpoint().close();
        }
        return true;
    }

    RawResponse forward(RawRequest request) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            Optional<RawResponse> reply = tryOnce(request);
            if (reply.isPresent()) {
                return reply.get();
            }
            if (System.nanoTime() > deadline) {
                throw unavailable("no gateway that owns the database answers: " + lastObstacle);
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }

    /** Empty if the request has had no effect. */
    Optional<RawResponse> tryOnce(RawRequest request) {
        if (request.headers().contains(FORWARDED)) {
            HttpHeaders declined =
                    new DefaultHttpHeaders().set(DECLINED, "true").set("Content-Length", 0);
            return Optional.of(new RawResponse(503, declined, InputStream.nullInputStream()));
        }
        Owner current = owner;
        if (current == null) {
            return Optional.empty();
        }
        try {
            RawResponse reply =
                    current.endpoint().with(FORWARDED, request.headers().get("Host", "")).stream(request);
            if (!reply.headers().contains(DECLINED)) {
                return Optional.of(reply);
            }
            reply.body().close();
            lastObstacle = "it is still starting";
            return Optional.empty();
        } catch (RequestException e) {
            if (e.type().equals(HttpEndpoint.UNREACHABLE)) {
                lastObstacle = e.reason();
                return Optional.empty();
            }
            throw unavailable(
                    "the gateway that owns the database stopped answering; the request may have taken effect");
        } catch (IOException | IllegalStateException closedBeforeSending) {
            return Optional.empty();
        }
    }

    static RequestException unavailable(String reason) {
        return new RequestException(503, "master_not_discovered_exception", reason);
    }

    @Override
    public void close() {
        Owner last = owner;
        if (last != null) {
            last.endpoint().close();
        }
    }
}
