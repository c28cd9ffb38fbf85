package dev.logbridge.gateway.server;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * @param idleTime how long a connection is kept between requests
 * @param tls null serves plain HTTP
 */
public record HttpSettings(
        int maxConnections, Duration idleTime, @Nullable Tls tls) {
    public static final HttpSettings DEFAULT = new HttpSettings(10_000, Duration.ofHours(1), null);

    public String scheme() {
        return tls == null ? "http" : "https";
    }
}
