package dev.logbridge.gateway.cli;

import dev.logbridge.gateway.StartupException;
import dev.logbridge.gateway.access.Credentials;
import dev.logbridge.gateway.access.Trust;
import dev.logbridge.gateway.http.GatewayClient;
import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a command reaches a running gateway. */
final class GatewayOptions {
    @Option(names = "--url", paramLabel = "URL", description = "The gateway. Default: ${DEFAULT-VALUE}.")
    private URI url = URI.create("http://127.0.0.1:9200");

    @Option(names = "--ca-cert", paramLabel = "FILE", description = "The PEM certificate to trust for an https URL.")
    private @Nullable Path caCertificate;

    GatewayClient connect() {
        if (!String.valueOf(url.getScheme()).matches("https?") || url.getHost() == null || url.getUserInfo() != null) {
            throw new StartupException("--url must be an address such as http://localhost:9200. Credentials belong in"
                    + " LOGBRIDGE_API_KEY, or LOGBRIDGE_USER and LOGBRIDGE_PASSWORD");
        }
        try {
            return new GatewayClient(
                    url,
                    Credentials.fromEnvironment(System.getenv()).orElse(null),
                    caCertificate == null ? null : Trust.only(caCertificate));
        } catch (IllegalArgumentException e) {
            throw new StartupException(String.valueOf(e.getMessage()), e);
        }
    }
}
